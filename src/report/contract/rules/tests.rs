use proptest::collection::vec;
use proptest::prelude::*;

use super::validate;
use crate::checks::{FILE_NAME, RulesFile};
use crate::checks::{Priority, RuleProposal};
use crate::code::finding::{Finding, Severity};
use crate::code::text::Text;
use crate::record::{Contract, Review, RulesRecord, Status};
use crate::report::Format;
use crate::report::sample::{hostile_review, hostile_text};
use crate::report::validate::validate;
use crate::testing::seeded;

fn record() -> RulesRecord {
    let delta = vec![RuleProposal {
        flag: Some(Priority::P1),
        rule: "Guard it".into(),
        why: "Seen".into(),
    }];
    let files = vec![FILE_NAME.into()];
    RulesRecord {
        reviewed_under: Contract::Rules,
        files,
        score_table: None,
        delta,
        questions: vec![],
    }
}

fn report(severities: &[Severity]) -> String {
    let finding = |(line, &severity)| Finding {
        impact: "It raises.".into(),
        fix: "Guard it.".into(),
        ..Finding::for_test("a.py", line, severity, "Divides by zero")
    };
    let mut review = Review::for_test(
        Contract::Rules,
        (1..).zip(severities).map(finding).collect(),
    );
    review.rules = Some(record());
    review.render(Format::Markdown)
}

fn broken_rules(text: &str) -> Vec<&'static str> {
    let validation = validate(text);
    assert_eq!(validation.contract, Some("rules"), "{text}");
    validation
        .violations
        .iter()
        .map(|violation| violation.rule)
        .collect()
}

#[test]
fn each_rule_catches_a_report_that_breaks_only_it() {
    let sound = report(&[Severity::High, Severity::Low]);
    assert_eq!(broken_rules(&sound), [""; 0]);
    let head = "b".repeat(40);
    let base = "a".repeat(40);
    let swapped = sound
        .replace("### P1", "### Px")
        .replace("### P2", "### P1")
        .replace("### Px", "### P2");
    let (before, delta) = sound.split_at(sound.find("## Rules delta").unwrap());
    for (rule, text) in [
        ("section", before.to_owned()),
        ("order", format!("{delta}\n{before}")),
        ("order", swapped),
        (
            "commit",
            sound.replace(&head, "HEAD").replace(&base, "main"),
        ),
        (
            "rules-files",
            sound.replace(
                "Applied on top of the baseline: `CODE_REVIEW_RULES.md`",
                "Some",
            ),
        ),
        ("no-findings", report(&[]).replace("No findings.", "Fine.")),
        ("vocabulary", sound.replace("### P2", "### P3")),
        ("vocabulary", sound.replace("### P2", "### Low")),
        ("location", sound.replace("`a.py:1`", "in `a.py`")),
        (
            "field",
            sound.replacen("- Smallest fix: Guard it.\n", "", 1),
        ),
        (
            "placeholder",
            sound.replacen("It raises.", "{consequence}", 1),
        ),
        ("score", sound.replace("**4/5**", "")),
        ("score", sound.replace("P0: 0, P1: 1, P2: 1", "few")),
        ("score", sound.replace("One or two P1", "the fourth")),
        ("arithmetic", sound.replace("**4/5**", "**5/5**")),
        ("arithmetic", sound.replace("P2: 1", "P2: 2")),
        ("arithmetic", sound.replace("One or two P1", "Otherwise")),
        (
            "arithmetic",
            sound
                .replace("One or two P1", "Any P0")
                .replace("the default table", FILE_NAME),
        ),
        (
            "empty-scope",
            report(&[]).replace("## Scope\n", "## Scope\nThe scope is empty."),
        ),
        ("delta", sound.replace("| Flag |", "| Maybe |")),
        ("delta", format!("{before}## Rules delta\n")),
    ] {
        assert_eq!(broken_rules(&text), [rule], "{text}");
    }
}

#[test]
fn reports_in_other_layouts_are_accepted() {
    let frame = |findings: &str, score: &str| {
        format!(
            "**Scope:** branch `x` at 0123abc; nothing unread.\n\n**Rules:** the baseline ran alone.\n\n\
             **Findings**\n\n{findings}\n\n**Score:** {score}\n\n**Rules delta:**\n\
             | Leave-alone | — | Sleeps in tests | They wait on a signal |\n"
        )
    };
    let findings = [
        "1. **P1** `src/a.py:3` — zero also means unset, so it is skipped. Use None.\n2. **P2** b.py:9: a poor name; rename it.",
        "| Severity | Where | What | Fix |\n|-|-|-|-|\n| P1 | `a.py:3` | Zero is skipped | Use None |\n| P2 | `b.py:9` | Poor name | Rename |",
        "### P0\nNone.\n### P1\n- `a.py:3` skips zero.\n  Fix: use None, as `c.py:1` does.\n### P2 (1)\n- `b.py:9` is badly named.",
        "#### F1 [P1] Zero is skipped\n`a.py:3`\nFix: use None.\n#### F2 [P2] Poor name\nAt `b.py:9`; rename it.",
    ];
    let scores = [
        "4/5 (0 P0, 1 P1, 1 P2), by the row \"One or two P1\".",
        "4. P0=0 P1=1 P2=1; row: one or two P1 of the default table.",
        "**4 out of 5**\n| P0 | P1 | P2 |\n|-|-|-|\n| 0 | 1 | 1 |\nOne or two P1.",
        "2/5, with no P0, one P1 and one P2: row `Any P1` of the root CODE_REVIEW_RULES.md.",
    ];
    for (findings, score) in findings.iter().zip(scores) {
        let text = frame(findings, score);
        assert_eq!(broken_rules(&text), [""; 0], "{text}");
        assert_eq!(validate(&text).citations.len(), 2, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_record_renders_to_a_valid_report_whose_delta_parses_back(
        mut review in hostile_review(Contract::Rules),
        rows in vec((hostile_text(), hostile_text()), 0..3),
        texts in proptest::option::of(vec(hostile_text(), 0..3)),
    ) {
        let delta = rows.into_iter().map(|(rule, why)| RuleProposal { flag: None, rule, why }).collect();
        review.rules = texts.map(|questions| RulesRecord { delta, questions, ..record() });
        let text = review.render(Format::Markdown);
        let validation = validate(&text);
        prop_assert_eq!((validation.contract, validation.violations), (Some("rules"), vec![]), "{}", text);
        prop_assert_eq!(validation.citations.len(), review.findings.len());
        let headings: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("## ")).collect();
        let above = usize::from(review.status == Status::Incomplete);
        prop_assert_eq!(&headings[above..], validate::NAMES);

        let pasted: String = text.split_inclusive('\n').filter(|line| line.starts_with('|')).collect();
        let file = RulesFile::parse(FILE_NAME, &Text::new(pasted), &|_| false).unwrap();
        prop_assert_eq!(file.rules.len(), review.rules.map_or(0, |rules| rules.delta.len()));
    }
}
