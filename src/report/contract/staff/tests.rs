use proptest::collection::vec;
use proptest::prelude::*;

use super::template::{PlaybookTemplate, severity_label};
use crate::code::finding::{Finding, Gate, Override, Severity};
use crate::record::{
    Aspect, Assessment, Contract, FileRecord, GateStatus, Mark, Note, Playbook, Review, Status,
};
use crate::report::Format;
use crate::report::sample::{hostile_review, hostile_text};
use crate::report::validate::validate;
use crate::testing::seeded;

const STAFF_REPORT: &str = include_str!("fixtures/staff.md");
const SECURITY_REPORT: &str = include_str!("fixtures/security.md");

fn sample(contract: Contract) -> Review {
    let finding = |line, severity, title| Finding {
        impact: "Rows are lost.".into(),
        fix: "Raise it.".into(),
        ..Finding::for_test("a.py", line, severity, title)
    };
    let swallowed = Finding {
        gate: Some(Gate::G1),
        ..finding(4, Severity::High, "Swallowed error")
    };
    let mut review = Review::for_test(
        contract,
        vec![swallowed, finding(7, Severity::Medium, "No retry")],
    );
    review.summary = Some("Saves rows.".into());
    review.gates = Gate::ALL.map(|gate| (gate, GateStatus::Passed)).into();
    review.overrides.push(Override {
        gate: Some(Gate::G2),
        check: "shared-mutation".into(),
        path: "a.py".into(),
        line: 2,
        text: "OVERRIDE: code-philosophy/4 -- clearly one thread".into(),
        honoured: true,
        added: false,
    });
    review.assessment = Some(Assessment {
        reference_docs: vec!["docs/spec/rows.md".into()],
        sensitive_paths: vec!["a.py".into()],
        dimensions: [
            ("Testing".into(), Mark::Pass),
            ("Cryptography".into(), Mark::Unaffected),
        ]
        .into(),
        praise: vec!["Small functions.".into()],
        risk: [
            (Aspect::Rollback, "trivial".into()),
            (Aspect::Adversary, "a tenant".into()),
        ]
        .into(),
        ..Assessment::default()
    });
    review
}

fn broken_rules(report: &str) -> Vec<&'static str> {
    let mut rules: Vec<_> = validate(report)
        .violations
        .iter()
        .map(|violation| violation.rule)
        .collect();
    rules.dedup();
    rules
}

/// Asserts that each edit, of an old text into a new one, breaks only its rule. An empty rule stands
/// for an edit that breaks none.
#[track_caller]
fn assert_each_breaks(report: &str, edits: &[(&str, &str, &str)]) {
    for &(old, new, rule) in edits {
        assert!(report.contains(old), "{old}");
        let expected = if rule.is_empty() { vec![] } else { vec![rule] };
        assert_eq!(
            broken_rules(&report.replacen(old, new, 1)),
            expected,
            "{old} → {new}"
        );
    }
}

#[test]
fn a_hard_gate_reads_critical_under_security() {
    let plain = Finding::for_test("a.py", 1, Severity::High, "t");
    let gated = Finding {
        gate: Some(Gate::G1),
        ..plain.clone()
    };
    assert_eq!(severity_label(Playbook::Security, &plain), "High");
    assert_eq!(severity_label(Playbook::Security, &gated), "Critical");
    assert_eq!(severity_label(Playbook::Staff, &gated), "Blocker");
}

#[test]
fn both_templates_are_filled_exactly() {
    for (contract, report) in [
        (Contract::Staff, STAFF_REPORT),
        (Contract::Security, SECURITY_REPORT),
    ] {
        assert_eq!(sample(contract).render(Format::Markdown), report);
        let validation = validate(report);
        assert_eq!(
            (validation.contract, validation.violations),
            (Some(&*contract.to_string()), vec![])
        );
        let cited = validation
            .citations
            .iter()
            .map(|place| (&*place.path, place.lines.unwrap().first));
        assert_eq!(cited.collect::<Vec<_>>(), [("a.py", 4), ("a.py", 7)]);
    }
}

#[test]
#[rustfmt::skip]
fn each_rule_of_the_staff_report_is_enforced() {
    let gate = "a.py:4 — Swallowed error. Rows are lost. — Raise it.";
    assert_each_breaks(STAFF_REPORT, &[
        ("(general — @staff-engineer)", "(general)", "heading"),
        ("## Review", "Here you are.\n\n## Review", "heading"),
        ("### Summary\nSaves rows.\n", "", "missing"),
        ("Saves rows.\n", "", "missing"),
        ("Saves rows.", "Saves rows. Loads rows. Sorts rows. Drops rows.", "length"),
        ("### Next Steps", "### Extras\nMore.\n### Next Steps", "structure"),
        ("### Next Steps", "### Next Steps\nGo.\n### Next Steps", "order"),
        ("- Blast radius: not assessed\n- Rollback complexity: trivial", "- Rollback complexity: trivial\n- Blast radius: all", "order"),
        ("- Reference docs: `docs/spec/rows.md`\n", "", "missing"),
        ("complexity: trivial", "complexity: easy", "vocabulary"),
        ("medium — judged by coverage alone (1 file, +9 -1: 1 read)", "medium", "missing"),
        ("**Praise**:", "**Low** (0):\n- None\n\n**Praise**:", "vocabulary"),
        ("- a.py:7", "- [High] a.py:7", "vocabulary"),
        ("**Suggestions** (0):\n- None", "**Suggestions** (0):", "missing"),
        ("**Suggestions** (0):\n- None", "", "missing"),
        ("**Concerns** (1)", "**Concerns** (2)", "arithmetic"),
        ("**Concerns** (1)", "**Concerns**", "literal"),
        ("**Concerns** (1)", "**Concerns** ({count})", "placeholder"),
        ("Saves rows.", "TBD", "placeholder"),
        ("Saves rows.", "{1-3 sentences on the change}", "placeholder"),
        ("confidence) — Raise it.", "confidence)", "structure"),
        (gate, "None", "gate"),
        (gate, "a.py:4 — Swallowed error", "gate"),
        (gate, "a.py:9 — Swallowed error — Raise it.", "gate"),
        ("input):** None", "input):** a.py:8 — Raw body — Parse it.", "gate"),
        ("- **G5 (unexecuted AC regex):** None\n", "", "missing"),
        ("code-philosophy/4", "code-philosophy/6", "override"),
        ("a.py:2 — gate G2 — `OVERRIDE: code-philosophy/4", "a.py:4 — gate G1 — `OVERRIDE: code-philosophy/6", "override"),
        ("| Testing | pass |", "| Testing | fine |", "vocabulary"),
        ("| Testing | pass |", "| Testing | pass / concern / fail / N/A |", "vocabulary"),
        ("| Testing | pass |\n", "", "missing"),
        ("| Dimension | Status |", "| Area | Status |", "literal"),
        ("**Block**", "**Block (security)**", "vocabulary"),
        ("**Block**", "One of: **Approve** / **Block**", "vocabulary"),
        ("emitted (Block).", "emitted (Approve).", "closing"),
        ("emitted (Block).", "emitted (Block).\nThanks!", "closing"),
        ("No retry", "Obviously no retry", "phrase"),
        ("Small functions.", "100% tested.", "phrase"),
        ("**Block**", "**Block** — I'm sure.", "phrase"),
        ("- a.py:7", "- b.py:7", "citation"),
        ("1 (1 file changed,", "1 (b.py,", "citation"),
        ("changed: 1 (", "changed: one (", "literal"),
    ]);
    let approved = STAFF_REPORT.replace("**Block**", "**Approve**").replace("(Block)", "(Approve)");
    assert_eq!(broken_rules(&approved), ["arithmetic"]);
}

#[test]
#[rustfmt::skip]
fn each_rule_of_the_security_report_is_enforced() {
    assert_each_breaks(SECURITY_REPORT, &[
        ("security — @security-engineer", "general — @staff-engineer", "heading"),
        ("- Adversary: a tenant\n", "", "missing"),
        ("sensitivity: not assessed", "sensitivity: secret", "vocabulary"),
        ("**Info**", "**Blockers** (0):\n- None\n\n**Info**", "vocabulary"),
        (" — Rows are lost. — Raise it.", " — Raise it.", "structure"),
        ("1. a.py:4 — Raise it.", "- None", "missing"),
        ("**Block (security)**", "**Request changes**", "vocabulary"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_the_contract_leaves_open_is_accepted() {
    assert_each_breaks(STAFF_REPORT, &[
        ("## Review", "Reviewed local working tree at this point in time — 1 files present\n\n## Review", ""),
        ("- a.py:4 — G1: Swallowed error.", "- `a.py:3-5` - Swallowed error (G1).\n  It goes on:", ""),
        ("**Suggestions** (0):\n- None", "**Suggestions** (0): None", ""),
        ("**Suggestions** (0):\n- None", "**Suggestions** (0):\nNone — nothing to add.", ""),
        ("input):** None", "input):** None (parsed at a.py:1)", ""),
        ("regex):** None", "regex):** G5 PASS — unchanged since round 1", ""),
        ("| Testing | pass |", "| Testing | **pass** (two new cases) |", ""),
        ("**Block**", "Block — one Blocker stands.", ""),
        ("Saves rows.", "Clearly saves `TODO` rows.\n```\n{count} TBD\n```", ""),
    ]);
}

#[test]
fn lgtm_stands_only_for_a_report_with_nothing_in_it() {
    let trivial = |contract| {
        let assessment = Some(Assessment {
            trivial: true,
            ..Assessment::default()
        });
        Review {
            assessment,
            summary: Some("Mends a typo.".into()),
            ..Review::for_test(contract, vec![])
        }
    };
    let reports = [Contract::Staff, Contract::Security]
        .map(|contract| trivial(contract).render(Format::Markdown));
    assert_eq!(
        reports[0],
        "LGTM - Mends a typo.\n\nCode review emitted (Approve).\n"
    );
    assert!(reports[1].starts_with("LGTM (security) - no security-relevant changes\n"));
    assert_each_breaks(
        &reports[0],
        &[
            ("\nCode review emitted (Approve).", "", ""),
            ("LGTM - ", "LGTM: ", "literal"),
            ("(Approve)", "(Block)", "structure"),
        ],
    );
    let spoilers: [fn(&mut Review); 5] = [
        |review| review.status = Status::ChecksOnly,
        |review| review.overrides = sample(Contract::Staff).overrides,
        |review| review.findings = sample(Contract::Staff).findings,
        |review| {
            review
                .notes
                .push(Note::new("The change edits proofmark.toml."))
        },
        |review| review.assessment = None,
    ];
    for spoil in spoilers {
        let mut review = trivial(Contract::Staff);
        spoil(&mut review);
        assert!(review.render(Format::Markdown).starts_with("## Review"));
    }
}

#[test]
fn nothing_passes_in_a_review_that_is_not_complete() {
    let mut review = Review {
        status: Status::Incomplete,
        findings: vec![],
        ..sample(Contract::Staff)
    };
    review.gates.insert(Gate::G4, GateStatus::NotExamined);
    let report = review.render(Format::Markdown);
    assert!(report.starts_with("## incomplete · no verdict\n") && !report.contains("Approve"));
    assert!(report.contains("patch):** Not examined") && !report.contains("| pass |"));
    assert_eq!(broken_rules(&report), [""; 0]);
    let approved = report
        .replace("**incomplete**", "**Approve**")
        .replace("(incomplete)", "(Approve)");
    assert_eq!(broken_rules(&approved), ["arithmetic"]);
}

#[test]
fn an_unmet_criterion_counts_as_a_finding_does() {
    let unmet = serde_json::json!([{"id": "AC1", "source": "spec.md", "text": "Rows are kept",
        "status": "unmet", "unsafe": true, "reason": "They are dropped."}]);
    for contract in [Contract::Staff, Contract::Security] {
        let mut review = Review::for_test(contract, vec![]);
        review.criteria = serde_json::from_value(unmet.clone()).unwrap();
        let report = review.render(Format::Markdown);
        assert!(report.contains("(1):\n- `AC1` — Unmet") && report.contains("emitted (Block"));
        assert_eq!(broken_rules(&report), [""; 0]);
        assert!(
            review
                .render(Format::Vote)
                .contains("\"blockers\": [\n    \"AC1")
        );
    }
}

prop_compose! {
    fn hostile_assessment()(
        texts in vec(hostile_text(), 0..3),
        risk in hostile_text(),
        trivial in any::<bool>(),
        degraded in any::<bool>(),
        too_large_across_domains in any::<bool>(),
    ) -> Assessment {
        let risks = [
            (Aspect::Adversary, risk.clone()),
            (Aspect::BlastRadius, risk.clone()),
            (Aspect::Rollback, risk.clone()),
            (Aspect::Confidence, format!("low {risk}")),
        ];
        Assessment {
            trivial,
            degraded,
            too_large_across_domains,
            risk: risks.into(),
            reference_docs: texts.clone(),
            questions: texts.clone(),
            praise: texts.clone(),
            info: texts.clone(),
            panel: texts.clone(),
            contradictions: texts,
            ..Assessment::default()
        }
    }
}

fn hostile(contract: Contract) -> impl Strategy<Value = Review> {
    let parts = (
        hostile_review(contract),
        proptest::option::of(hostile_assessment()),
    );
    parts.prop_map(|(mut review, mut assessment)| {
        // The engine accepts no finding outside the change.
        for accepted in &review.findings {
            let path = accepted.path().into();
            review.files.push(FileRecord {
                path,
                ..review.files[0].clone()
            });
        }
        if let Some(assessment) = &mut assessment {
            let paths = review.files.iter().map(|file| file.path.clone());
            assessment.sensitive_paths = paths.collect();
        }
        Review {
            assessment,
            ..review
        }
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_alters_a_report(review in prop_oneof![hostile(Contract::Staff), hostile(Contract::Security)]) {
        let report = review.render(Format::Markdown);
        let validation = validate(&report);
        prop_assert_eq!(validation.violations, [], "{}", report);
        if review.status != Status::Empty {
            prop_assert_eq!(validation.contract, Some(&*review.contract.to_string()));
            let template = PlaybookTemplate::of(Playbook::of(review.contract).unwrap());
            let headings = report.lines().filter(|line| line.starts_with('#')).count();
            let above = 1 + usize::from(review.status == Status::Incomplete);
            prop_assert!(headings == above + template.sections.len() || report.starts_with("LGTM"));
        }
    }

    #[test]
    fn no_damage_makes_the_validator_panic(text in hostile_text(), at in 0..70usize) {
        for report in [STAFF_REPORT, SECURITY_REPORT] {
            let mut lines: Vec<&str> = report.lines().collect();
            let at = at % lines.len();
            lines[at] = &text;
            let violations = validate(&lines.join("\n")).violations;
            prop_assert!(violations.iter().all(|violation| violation.line > 0));
        }
    }
}
