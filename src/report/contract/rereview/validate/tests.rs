//! A compact report, broken in one way at a time; and our own, with hostile text in it.

use proptest::prelude::*;

use crate::record::{Contract, Disposition, Earlier, Round};
use crate::report::contract::rereview::render::render;
use crate::report::sample::{hostile_review, hostile_text};
use crate::report::validate::validate;
use crate::testing::seeded;

const VALID: &str = "## Re-Review Round-2 (staff-engineer)\n\n### Prior Findings Disposition\n\
    - Blocker a.py:3 → outstanding: still empty\n\n### New Findings (delta only)\nNone\n\n\
    ### Recommendation\n**Block**\n\nCode review emitted (Block).\n";

#[test]
fn each_rule_catches_a_report_that_breaks_only_it() {
    assert_eq!(validate(VALID).violations, []);
    for (rule, from, to) in [
        ("literal", "Round-2", "Round-1"),
        ("section", "### Recommendation\n", ""),
        ("order", "### Prior", "### Recommendation\n### Prior"),
        ("empty", "None\n", ""),
        ("vocabulary", "outstanding", "open"),
        ("evidence", ": still empty", ""),
        ("ladder", "None", "- **Medium** a.py:1 — slow"),
        ("template", "None", "- **Blocker** a.py:1 — wrong"),
        ("vocabulary", "**Block**", "**Reject**"),
        (
            "arithmetic",
            "Block**\n\nCode review emitted (Block)",
            "Approve**\n\nCode review emitted (Approve)",
        ),
        ("closing", "(Block).", "(Approve)."),
    ] {
        let rules: Vec<_> = validate(&VALID.replace(from, to))
            .violations
            .iter()
            .map(|violation| violation.rule)
            .collect();
        assert_eq!(rules, [rule], "{to}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn hostile_text_leaves_it_valid(review in hostile_review(Contract::Pr), evidence in hostile_text()) {
        prop_assume!(review.verdict.is_some() && review.status != crate::record::Status::Incomplete);
        let outstanding = |finding: &crate::record::AcceptedFinding| Earlier {
            disposition: Disposition::Outstanding,
            evidence: format!("at {evidence}"),
            now: Some(finding.id.clone()),
            moved_to: None,
            finding: finding.clone(),
        };
        let earlier = review.findings.iter().map(outstanding).collect();
        let report = render(&review, &Round { number: 2, earlier, new: vec![], deferred: vec![], g5_unchanged_since: None });
        let validation = validate(&report);
        prop_assert_eq!((validation.contract, validation.violations), (Some("round"), vec![]), "{}", report);
        prop_assert_eq!(report.lines().filter(|line| line.starts_with('#')).count(), 4);
    }
}
