//! A review and its findings in a few words, for the formats that all contracts share.

use super::contract::staff;
use super::sentences;
use crate::code::change::Side;
use crate::code::finding::Finding;
use crate::code::text::{printable, shortened};
use crate::record::{Contract, Playbook, Review, Status, incomplete_line};

/// How many characters of one field are shown where space is short.
const FIELD: usize = 1000;

/// The contract's verdict and score, and the counts behind them.
pub(super) fn headline(review: &Review) -> [String; 2] {
    let [verdict, counts] = match Playbook::of(review.contract) {
        Some(playbook) => staff::headline(playbook, review),
        None if review.contract == Contract::Pr => review.tally.headline(),
        None => review
            .rules_score()
            .map(|it| {
                let table = it.table.as_deref().unwrap_or("the default table");
                let source = format!("{} (\"{}\" in {table})", it.counts, it.row.counts);
                [format!("score {}/5", it.row.score), printable(&source)]
            })
            .unwrap_or_default(),
    };
    match review.status {
        Status::Incomplete if review.contract == Contract::Rules => {
            [incomplete_line(None), review.priority_counts().to_string()]
        }
        Status::Incomplete => [incomplete_line(review.computed_verdict()), counts],
        Status::Empty => [
            format!("nothing to review: {}", sentences::why_empty(review)),
            counts,
        ],
        Status::Complete | Status::ChecksOnly => [verdict, counts],
    }
}

/// The heading above every contract's Markdown, if the review is incomplete.
pub(super) fn incomplete_heading(review: &Review) -> Option<String> {
    let [line, _] = headline(review);
    (review.status == Status::Incomplete).then(|| format!("## {line}"))
}

/// The contract's verdict, behind whatever keeps it from being a pass.
pub(super) fn verdict(review: &Review) -> String {
    let [verdict, _] = headline(review);
    printable(&match review.status {
        Status::Complete | Status::Empty => verdict,
        Status::ChecksOnly => format!("{verdict} (checks only: no model read the change)"),
        Status::Incomplete => {
            format!("{verdict} (part of the review did not happen, so it is not a pass)")
        }
    })
}

/// A finding's title, impact and fix, as paragraphs of plain text.
pub(super) fn message(finding: &Finding) -> String {
    let removed = match finding.location.lines() {
        Some(_) if finding.location.side == Side::Base => finding.location.to_string(),
        _ => String::new(),
    };
    let title = if brief(&finding.title).is_empty() {
        "Untitled finding"
    } else {
        &finding.title
    };
    let parts = [
        ("", title),
        ("", &finding.impact),
        ("Fix: ", &finding.fix),
        ("About lines that the change removes: ", &removed),
    ];
    let paragraph = |(label, text): (&str, &str)| {
        Some(brief(text))
            .filter(|text| !text.is_empty())
            .map(|text| format!("{label}{text}"))
    };
    parts
        .into_iter()
        .filter_map(paragraph)
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// One printable line of bounded length.
pub(super) fn brief(text: &str) -> String {
    shortened(&printable(text), FIELD)
}

#[cfg(test)]
mod tests {

    use clap::ValueEnum;
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;
    use crate::report::Format;
    use crate::report::sample::hostile_review;
    use crate::testing::seeded;

    const TAGS: &str = "!doctype html head meta title style body header div p h1 h2 h3 h4 dl dt dd \
        span nav a form fieldset label input output main section ul ol li code small svg rect ins \
        del details summary article b i footer figure figcaption pre br script";

    fn any_review() -> impl Strategy<Value = Review> {
        prop::sample::select(Contract::value_variants()).prop_flat_map(hostile_review)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_format_lets_text_act_or_hides_a_failure(review in any_review()) {
            let formats = [Format::Sarif, Format::Github, Format::Patch, Format::Html];
            let [sarif, github, patch, html] = formats.map(|format| review.render(format));
            let warning = match review.status {
                Status::Complete => "",
                Status::ChecksOnly => "checks only",
                Status::Incomplete => "not a pass",
                Status::Empty => "nothing to review",
            };
            for report in [&sarif, &github, &patch, &html] {
                prop_assert!(report.contains(warning) && !report.contains("##["));
                prop_assert_eq!(report.find(['\r', '\u{1b}', '\u{202e}']), None);
            }

            let run = serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0].take();
            let has_failed = matches!(review.status, Status::Incomplete | Status::Empty);
            prop_assert_eq!(&run["invocations"][0]["executionSuccessful"], !has_failed);
            let markers = review.overrides.iter().filter(|marker| marker.honoured).count();
            prop_assert_eq!(run["results"].as_array().unwrap().len(), review.findings.len() + markers);
            prop_assert_eq!(github.lines().count(), review.findings.len() + markers + 1);
            prop_assert!(patch.lines().all(|line| line.starts_with("# ")));

            let body = html.split_once("</style>").unwrap().1.rsplit_once("<script>").unwrap().0;
            for tag in body.split('<').skip(1) {
                let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
                prop_assert!(name != "script" && TAGS.split(' ').any(|it| it == name), "{}", tag);
            }
            prop_assert_eq!(body.matches("<article ").count(), review.findings.len());
            prop_assert!(!html.lines().any(|line| line.trim_start().starts_with("::")));
        }
    }
}
