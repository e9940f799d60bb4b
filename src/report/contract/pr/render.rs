//! The three-section report.

use super::template::{self, HEADINGS, PLAN_OPENING, ROWS, SUMMARY, VERIFIED_IN_PART, said};
use crate::code::text::{code, code_block, visible};
use crate::record::{AcceptedFinding, Review, Status};
use crate::report::{sentences, summary};

pub fn render(review: &Review) -> String {
    if review.status == Status::Empty {
        return sentences::nothing_to_review(review);
    }
    let contents = [
        format!("{SUMMARY} {}", template::summary(review)),
        review
            .findings
            .iter()
            .map(finding)
            .collect::<Vec<_>>()
            .join("\n\n"),
        template::criteria(review).collect::<Vec<_>>().join("\n"),
        verified(review).join("\n"),
        template::rejected(review).collect::<Vec<_>>().join("\n"),
        plan(review),
    ];
    let section = |(heading, content): (&str, String)| {
        format!(
            "\n{heading}\n\n{}\n",
            if content.is_empty() { "none" } else { &content }
        )
    };
    let mut headings = HEADINGS;
    if review.status == Status::Incomplete {
        headings[3] = VERIFIED_IN_PART;
    }
    verdict(review)
        + &headings
            .into_iter()
            .zip(contents)
            .map(section)
            .collect::<String>()
}

fn verdict(review: &Review) -> String {
    let (verdict, score) = (review.tally.verdict(), review.tally.score());
    let status = template::status(review).map_or(String::new(), |line| line + "\n\n");
    let row = |((name, emoji), count)| format!("| {emoji} {name} | {count} |\n");
    let heading = summary::incomplete_heading(review).unwrap_or_else(|| {
        format!(
            "## {} Verdict: `{verdict}` · Confidence {score}%",
            template::verdict_emoji(verdict)
        )
    });
    format!(
        "{heading}\n\n{status}| Findings | Count |\n| --- | --- |\n{}",
        ROWS.into_iter()
            .zip(review.tally.counts())
            .map(row)
            .collect::<String>(),
    )
}

fn finding(accepted: &AcceptedFinding) -> String {
    let emoji = template::class_emoji(accepted.severity().into());
    format!(
        "#### {emoji} {}\n\n{}",
        said(accepted.title()),
        template::fields(accepted).join("\n")
    )
}

fn verified(review: &Review) -> Vec<String> {
    let mut lines = template::checked(review);
    lines.extend(
        template::notes(review)
            .iter()
            .map(|note| format!("- Note → {note}")),
    );
    lines.extend(
        review
            .unverified
            .iter()
            .map(|item| format!("- ❓ {}", said(&item.text))),
    );
    lines
}

fn plan(review: &Review) -> String {
    let step = |(number, AcceptedFinding { id, finding, .. }): (usize, &AcceptedFinding)| {
        let place = code(&finding.location.to_string());
        format!(
            "{number}. {} at {place}: {}\n",
            visible(id),
            said(&finding.fix)
        )
    };
    let steps: String = (1..).zip(&review.findings).map(step).collect();
    if steps.is_empty() {
        return steps;
    }
    let block = code_block(
        "md",
        &format!("{steps}\nThen run the tests, and review again."),
    );
    format!("{PLAN_OPENING}\n<br>\n\n{block}\n\n</details>")
}
