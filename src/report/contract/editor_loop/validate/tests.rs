//! A loop's report, broken in one way at a time.

use crate::report::validate::validate;

const REPORT: &str = "---\ncreated: 2030-01-31\nreview_cycles: 2\n---\n\n# Retry plan\n\nTopic: Backoff\n\n\
    > **E1:** Retries at once.\n>\n> **R1:**\n> - It floods.\n> - No cap.\n>\n> **E2:** Added both.\n>\n> **R2:** Good.\n\n\
    **Conclusion:** Capped backoff,\nwith jitter.\n\n---\n\n**Final decision:** `APPROVED`\n\n**Outcome:** Ready.\n\n**Remaining:** none\n";

#[test]
fn each_break_is_named() {
    assert_eq!(validate(REPORT).violations, []);
    for (old, new, rule) in [
        ("2030-01-31", "2030-02-31", "front-matter"),
        ("review_cycles: 2\n", "", "front-matter"),
        (
            "review_cycles: 2",
            "review_cycles: 2\nreviewer: me",
            "front-matter",
        ),
        ("review_cycles: 2", "review_cycles: 1", "turns"),
        ("# Retry plan\n", "", "title"),
        ("Topic: Backoff", "Topic: <question>", "topic"),
        ("**Conclusion:**", "So:", "topic"),
        ("**E2:**", "**E1:**", "turns"),
        ("both.\n>\n", "both.\n", "turns"),
        ("both.\n>\n", "both.\n\n", "turns"),
        ("Good.", "F1 is fixed.", "banned"),
        ("Good.", "Good ✅", "banned"),
        ("> - No cap.", "> | a | b |", "banned"),
        ("jitter.\n\n---", "jitter.\n", "order"),
        ("`APPROVED`", "`DONE`", "decision"),
        ("`APPROVED`", "`BLOCKED`", "decision"),
        ("none\n", "one test\n", "decision"),
        ("none\n", "none\n\n## Appendix\n", "order"),
    ] {
        let found = validate(&REPORT.replace(old, new)).violations;
        assert!(
            found.iter().any(|violation| violation.rule == rule),
            "{new}: {found:?}"
        );
    }
}
