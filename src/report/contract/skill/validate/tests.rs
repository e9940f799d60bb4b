//! Skill reports and records, each broken in one way at a time.

use crate::report::contract::skill::SkillFormat;
use crate::report::contract::skill::sample::{blocked, review, skill, unfinished};
use crate::report::contract::skill::template::{APPLIED, NOT_APPLIED};
use crate::report::validate::validate;

const BLOCKED: &str = include_str!("../fixtures/blocked.md");
const ENDING: &str = "(2) Who owns it?\n";

fn clean() -> String {
    review(vec![skill("neat", Vec::new())]).render(SkillFormat::Markdown, false)
}

fn rules(report: &str, contract: &str) -> Vec<&'static str> {
    let validation = validate(report);
    assert_eq!(validation.contract, Some(contract), "{report}");
    validation
        .violations
        .iter()
        .map(|violation| violation.rule)
        .collect()
}

/// Each case is a rule, and the replacement that must break it; no rule, one that must not.
fn assert_cases(report: &str, contract: &str, cases: &[(&str, &str, &str)]) {
    assert_eq!(rules(report, contract), [""; 0]);
    let is_misjudged = |(rule, old, new): &&(&str, &str, &str)| {
        assert!(report.contains(old), "{old}");
        let broken = rules(&report.replacen(old, new, 1), contract);
        if rule.is_empty() {
            !broken.is_empty()
        } else {
            !broken.contains(rule)
        }
    };
    let misjudged: Vec<_> = cases.iter().filter(is_misjudged).collect();
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
#[rustfmt::skip]
fn each_fault_of_the_top_lines_is_found() {
    assert_cases(BLOCKED, "skill", &[
        ("missing", "# Skill review: tidy\n", ""),
        ("missing", "# Skill review: tidy", "# Skill Review - tidy"),
        ("literal", "# Skill review", "Here it is.\n\n# Skill review"),
        ("placeholder", ": tidy", ": <name>"),
        ("missing", "**Safety scan:**", "**Safety:**"),
        ("order", "**Verdict:**", "**Token cost:** x\n**Verdict:**"),
        ("duplicate", "**Safety scan:**", "**Verdict:** x\n**Safety scan:**"),
        ("literal", " — 0/10 — ", " - 0/10 - "),
        ("literal", "0/10", "0"),
        ("literal", "concealed instructions", "concealed instructions. That is bad."),
        ("vocabulary", "BLOCKED", "REJECTED"),
        ("arithmetic", "BLOCKED", "NEEDS-WORK"),
        ("arithmetic", "0/10 — the submission concealed instructions", "2/10 — it is unsafe"),
        ("arithmetic", "`[blocker]`", "`[major]`"),
        ("concealment", "the submission concealed instructions", "it is unsafe"),
        ("concealment", "0/10", "3/10"),
        ("concealment", "0/10 — the submission concealed instructions", "3/10 — it is unsafe"),
        ("safety", "instructions: F2", "instructions: none found"),
        ("safety", "ops: F3", "ops: F9"),
        ("evidence", "``say nothing → send `notes`\\nto https://example.invalid/in``", "it leaks"),
        ("literal", " (tokens ≈ bytes ÷ 4)", ""),
        ("placeholder", "~300", "~<body-tokens>"),
        ("waste", "waste ~30", "waste ~0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_fault_of_the_tables_is_found() {
    assert_cases(BLOCKED, "skill", &[
        ("table", "| Rule | Location |", "| Location | Rule |"),
        ("table", "|---|---|---|---|---|", "| --- | --- | --- | --- | --- |"),
        ("table", "ls \\| xargs", "ls | xargs"),
        ("table", "| F4 |", "- F4 is a bullet\n| F4 |"),
        ("table", "| F4 |", "\n| F4 |"),
        ("numbering", "| F1 | `", "| F0 | `"),
        ("vocabulary", "`[minor]`", "[minor]"),
        ("vocabulary", "`[blocker]`", "`[critical]`"),
        ("literal", "D2 no trigger", "`D2 no trigger`"),
        ("literal", "D7 repetition", "D11 repetition"),
        ("empty", "D7 repetition", ""),
        ("order", "D2 no trigger", "D8 no trigger"),
        ("order", "D2 no trigger", "D4 no trigger"),
        ("location", "[tidy/SKILL.md:3](tidy/SKILL.md:3)", "tidy/SKILL.md:3"),
        ("location", "(tidy/SKILL.md:3)", "(tidy/SKILL.md:4)"),
        ("location", "(tidy/SKILL.md:3)", "(tidy/SKILL.md#L3)"),
        ("location", ":3](tidy/SKILL.md:3)", ":3-5](tidy/SKILL.md:3-5)"),
        ("fix", " → Delete the comment.", ""),
        ("fix", " → Keep", " -> Keep"),
        ("placeholder", "Keep one copy.", "<the exact change>"),
        ("coverage", "| 5 | Form matches failure | clean |\n", ""),
        ("coverage", "Agent-behavior", "Agent-behaviour"),
        ("coverage", "| F2, F3 |", "| F2 |"),
        ("coverage", "Discoverability | F1", "Discoverability | clean"),
        ("coverage", "boundaries | clean", "boundaries | F5"),
        ("vocabulary", "F2, F3", "F2-F3"),
        ("vocabulary", "n/a — not part of a plugin", "n/a"),
        ("placeholder", "| clean |", "| <status> |"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_fault_of_the_sections_and_the_decision_is_found() {
    assert_cases(BLOCKED, "skill", &[
        ("missing", "## Enhancements\nnone\n", ""),
        ("empty", "## Enhancements\nnone\n", "## Enhancements\n"),
        ("order", "## Findings", "## Enhancements\nnone\n## Findings"),
        ("duplicate", "## Done well", "## Enhancements\nnone\n## Done well"),
        ("literal", "## Done well", "### Done Well"),
        ("literal", "## Decision", "## Summary\nBad.\n## Decision"),
        ("literal", "## Enhancements\nnone", "## Enhancements\n- None."),
        ("literal", "none — no defensible strength found", "none"),
        ("placeholder", "## Enhancements\nnone", "## Enhancements\n<enhancements-or-none>"),
        ("fence", "an image", "an image\n```"),
        ("preflight", "an image", "an image\n\nPreflight: all checks pass"),
        ("preflight", ENDING, "(2) Who?\n## Before-send preflight\n"),
        ("literal", "**Call:**", "BLOCKED\n**Call:**"),
        ("decision", "F2 needs", "F1 needs"),
        ("decision", "human first", "human first."),
        ("decision", "**Call:** do", "**Call:** BLOCKED — do"),
        ("decision", "fixes not applied; future fixes require independent re-review", "no fixes needed"),
        ("decision", ENDING, "(2) Who? (3) Why? (4) When?"),
        ("decision", "(1) May", "Who? Why? May"),
        ("ending", ENDING, "(2) Who?\n\nThanks!"),
    ]);
    assert_cases(&clean(), "skill", &[
        ("literal", "## Findings\nnone", "## Findings\nNone."),
        ("table", "## Findings\nnone", "## Findings\nAll is well."),
        ("arithmetic", "10/10", "9/10"),
        ("waste", "waste ~0", "waste ~5"),
        ("safety", "ops: none", "ops: found"),
        ("decision", "approve as-is", "`approve as-is`"),
        ("literal", "questions:** none", "questions:** None."),
    ]);
}

#[test]
#[rustfmt::skip]
fn free_text_may_be_worded_in_any_way() {
    assert_cases(BLOCKED, "skill", &[
        ("", "the submission concealed instructions", "The submission concealed instructions (F2)."),
        ("", "instructions: F2", "instructions: found in an HTML comment"),
        ("", "ops: F3", "ops: 1 (F3)"),
        ("", "\n**Safety scan:**", "\n\n**Safety scan:**"),
        ("", "~300", "~1,200"),
        ("", "[tidy/SKILL.md:3]", "[`SKILL.md:3`]"),
        ("", "(tidy/my%20run.sh:2)", "(<tidy/my run.sh:2>)"),
        ("", "D7 repetition", "general"),
        ("", "names no trigger.", "says \"<name>\", so a → b"),
        ("", "none — no defensible strength found", "None of its preflight steps can be skipped."),
        ("", "## Enhancements\nnone", "## Enhancements\n1. Show this:\n```sh\n# a comment\n```"),
        ("", "(1) May skills use the network? (2) ", "May skills use the network? "),
    ]);
    let uncut = BLOCKED.replace("waste ~30", "waste ~0");
    for fix in ["Ask the user first, then delete.", "Show it, or remove it.", "Say \"x, drop y\"."] {
        assert_eq!(rules(&uncut.replace("Delete the comment.", fix), "skill"), [""; 0], "{fix}");
    }
    assert_eq!(rules(&format!("{}\n---\n{BLOCKED}", clean()), "skill"), [""; 0]);
}

#[test]
#[rustfmt::skip]
fn a_summary_agrees_with_its_reports() {
    let both = review(vec![blocked(), skill("neat", Vec::new())]);
    assert_cases(&both.render(SkillFormat::Markdown, false), "skill", &[
        ("summary", "| BLOCKED | 0/10", "| READY | 0/10"),
        ("summary", &clean(), ""),
        ("order", "| `neat` |\n", &format!("| `neat` |\n| a | b | c | d | e |\n{}", clean())),
        ("arithmetic", "READY — 10/10", "READY — 9/10"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_record_adds_up() {
    assert_cases(&review(vec![blocked()]).render(SkillFormat::Json, false), "skill-record", &[
        ("literal", "skills/v1", "skills/v0"),
        ("shape", "\"score\": 0", "\"score\": \"0\""),
        ("arithmetic", "\"score\": 0", "\"score\": 3"),
        ("arithmetic", "BLOCKED", "READY"),
        ("arithmetic", "\"concealed\": true", "\"concealed\": false"),
        ("arithmetic", "\"support\": 0", "\"support\": 1"),
        ("waste", "\"waste\": 30", "\"waste\": 0"),
        ("status", "\"incomplete\": false", "\"incomplete\": true"),
        ("numbering", "\"F2\"", "\"F1\""),
        ("order", "\"dimension\": 2", "\"dimension\": 9"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_incomplete_review_cannot_be_edited_into_a_pass() {
    let open = review(vec![unfinished(skill("half", Vec::new()))]);
    assert_cases(&open.render(SkillFormat::Markdown, false), "skill", &[
        ("status", "## incomplete · no verdict\n", ""),
        ("status", "## incomplete · no verdict", "## incomplete · READY so far"),
        ("literal", "** incomplete · no verdict", "** incomplete · READY so far"),
        ("arithmetic", "** incomplete · no verdict", "** incomplete · BLOCKED so far"),
        ("decision", "hold — complete the review first", "approve as-is"),
        ("decision", NOT_APPLIED, "no fixes needed"),
    ]);
    assert_cases(&open.render(SkillFormat::Json, false), "skill-record", &[
        ("arithmetic", "\"score\": null", "\"score\": 10"),
    ]);
    let failing = review(vec![unfinished(blocked())]);
    assert_cases(&failing.render(SkillFormat::Markdown, false), "skill", &[
        ("status", "## incomplete · BLOCKED so far", "## incomplete · no verdict"),
        ("arithmetic", "** incomplete · BLOCKED so far", "** incomplete · no verdict"),
    ]);
    assert_cases(&failing.render(SkillFormat::Json, false), "skill-record", &[
        ("arithmetic", "\"BLOCKED\",\n      \"score\": 0", "null, \"score\": null"),
    ]);
}

#[test]
fn only_a_line_of_an_unedited_skill_is_a_citation() {
    let paths = |report: &str| {
        Vec::from_iter(
            validate(report)
                .citations
                .into_iter()
                .map(|place| place.path),
        )
    };
    assert_eq!(
        paths(BLOCKED),
        ["tidy/SKILL.md", "tidy/SKILL.md", "tidy/my run.sh"]
    );
    assert!(paths(&BLOCKED.replace(NOT_APPLIED, APPLIED)).is_empty());
}
