use proptest::prelude::*;
use serde_json::Value;
use strum::VariantArray;

use super::Format;
use crate::record::{Contract, Review, Status};
use crate::report::sample::hostile_review;
use crate::testing::seeded;

/// The only elements that a page may hold.
const TAGS: &str = "!doctype html head meta title style body header div p h1 h2 h3 h4 dl dt dd \
    span nav a form fieldset label input output main section ul ol li code small svg rect ins \
    del details summary article b i footer figure figcaption pre br script";

fn any_review() -> impl Strategy<Value = Review> {
    prop::sample::select(Contract::VARIANTS).prop_flat_map(hostile_review)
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
            prop_assert!(name != "script" && TAGS.split(' ').any(|allowed| allowed == name), "{}", tag);
        }
        prop_assert_eq!(body.matches("<article ").count(), review.findings.len());
        prop_assert!(!html.lines().any(|line| line.trim_start().starts_with("::")));
    }
}
