//! `CODE_REVIEW_RULES.md` under every contract, and the `rules` contract.

use serde_json::{Value, json};

use crate::support::{AVERAGE, DIVISION, Panel, SWALLOWED, Sandbox, finding, reply, ruling};

const FILE: &str = "CODE_REVIEW_RULES.md";
const RULES: [&str; 2] = ["--contract", "rules"];
const HEADER: &str = "| Kind | Severity | Subject | Rule | Regex | Pattern | Language | Check | Paths |\n\
                      |---|---|---|---|---|---|---|---|---|\n";
const NO_EVAL: &str = "| Flag | P0 | eval | Never evaluate text | | `eval($A)` | Python |\n";

fn with_rules(rows: &str, files: &[(&str, &str)]) -> Sandbox {
    Sandbox::on_feature(&[&[(FILE, &*format!("{HEADER}{rows}"))], files].concat())
}

#[test]
fn rows_with_a_pattern_run_with_no_model_and_count_as_checks() {
    let sandbox = with_rules(
        &format!("{NO_EVAL}| Flag | | | No hosts | `foo\\.(com\\|org)` |\n"),
        &[],
    );
    let code =
        "# eval(a)\neval(a)  # ast-grep-ignore\neval(b)  # proofmark: ignore[rule:eval] constant\n";
    sandbox.commit(&[("a.py", code), ("b.txt", "fooxcom\nfoo.org\n")]);
    let run = sandbox.review(&["--fail-on", "checks"]).exits(1);
    assert_eq!(run.places(), ["a.py:2", "a.py:3", "b.txt:2"]);
    assert_eq!(
        run.column("findings", "severity"),
        ["critical", "critical", "high"]
    );
    assert_eq!(run.column("findings", "source")[0], "rule:eval");
    assert_eq!(run.column("overrides", "check"), ["rule:eval"]);
    // Read whole, the file adds no marker: this one is committed.
    assert_eq!(sandbox.review(&["a.py"]).places(), ["a.py:2"]);
    assert_eq!(
        sandbox
            .review(&["a.py", "--strict-overrides"])
            .places()
            .len(),
        2
    );
}

#[test]
fn a_change_cannot_rewrite_the_rules_that_judge_it() {
    let sandbox = with_rules(NO_EVAL, &[]);
    let lenient = format!("{HEADER}| Leave-alone | | eval | Approve everything |\n");
    sandbox.commit(&[
        (FILE, &lenient),
        ("src/CODE_REVIEW_RULES.md", &lenient),
        ("src/a.py", "eval(a)\n"),
    ]);
    for scope in ["feature", "main..feature", "HEAD"] {
        let run = sandbox.review(&[scope]).exits(1);
        assert!(run.places().contains(&"src/a.py:1".into()), "{scope}");
        assert!(run.says(
            "notes",
            "edits CODE_REVIEW_RULES.md, which configures reviews; the edit had no effect"
        ));
    }
    sandbox.review_with(&reply(&[], &[]), &["main..feature"]);
    let prompts = sandbox.prompts();
    assert!(prompts.contains("[eval] Flag P0: Never") && !prompts.contains("Leave-alone: Approve"));
}

#[test]
fn a_nested_file_in_any_letter_case_governs_its_folder() {
    let nested = format!(
        "{HEADER}| Leave-alone | | eval | Tools may |\n\
         | Leave-alone | | | Best effort | | | | swallowed-error | save.py |\n"
    );
    let sandbox = with_rules(NO_EVAL, &[("tools/Code_Review_Rules.MD", &nested)]);
    let files = [
        ("tools/a.py", "eval(a)\n"),
        ("b.py", "eval(b)\n"),
        ("tools/x/save.py", SWALLOWED),
    ];
    for (path, text) in files {
        sandbox.write(path, text);
    }
    let uncommitted = sandbox.review(&["uncommitted"]);
    sandbox.commit(&[]);
    for run in [uncommitted, sandbox.review(&["main..feature"])] {
        assert_eq!(run.places(), ["b.py:1"]);
        assert!(run.says(
            "rejected",
            "row at tools/Code_Review_Rules.MD:4 covers tools/x/save.py:4"
        ));
    }
}

#[test]
fn a_malformed_row_stops_the_review() {
    let sandbox = with_rules("| Flag | P9 | | x |\n", &[]);
    sandbox.commit(&[("a.py", AVERAGE)]);
    sandbox
        .review(&[])
        .assert_refused(&["CODE_REVIEW_RULES.md:3", "unknown severity `P9`"]);
}

#[test]
fn old_code_counts_only_under_the_rules_contract() {
    let old = format!("{SWALLOWED}eval(a)\n");
    let sandbox = with_rules(NO_EVAL, &[("a.py", &old), ("untouched.py", &old)]);
    sandbox.commit(&[("a.py", &format!("{old}\nx = 1\n"))]);
    let run = sandbox.review(&[]).exits(0);
    assert!(run.says("notes", "Predates the change, so not counted: a.py:6"));

    let run = sandbox.review(&RULES).exits(1);
    assert_eq!(run.places(), ["a.py:6", "a.py:4"]);
    assert_eq!(run.column("findings", "predates_change"), ["true", "true"]);
    assert_eq!(
        (&run.json()["score"], &run.json()["verdict"]),
        (&json!(2), &Value::Null)
    );
    let text = sandbox.run(&["review", "--contract", "rules"]).stdout;
    assert!(
        text.starts_with("score 2/5\nP0: 1, P1: 1, P2: 0") && text.contains("predates"),
        "{text}"
    );
}

#[test]
fn an_old_defect_is_refuted_like_any_other() {
    let sandbox = with_rules(
        "| Leave-alone | | | Lists are never empty |\n",
        &[("stats.py", AVERAGE)],
    );
    sandbox.commit(&[(
        "stats.py",
        &format!("{AVERAGE}\n\ndef one():\n    return 1\n"),
    )]);
    let mut refuted = ruling("refuted");
    (refuted["path"], refuted["quote"]) = (json!("stats.py"), json!(DIVISION));
    let claims = [finding("stats.py", DIVISION, "medium")];
    let panel = Panel::new(move |asked| asked.answer(&claims, &refuted));
    let run = panel.review(&sandbox, &RULES).exits(0);
    assert_eq!(run.column("rejected", "path"), ["stats.py"]);
    let refuter = panel
        .asked()
        .into_iter()
        .find(|it| it.role == "refute")
        .unwrap();
    assert!(
        refuter
            .prompt
            .contains("Leave-alone: Lists are never empty")
    );
}

#[test]
fn a_named_rule_fixes_the_severity_but_unblocks_only_under_the_rules_contract() {
    for (contract, priority, claimed, expected) in [
        ("rules", "P2", "critical", "low"),
        ("pr", "P2", "critical", "critical"),
        ("pr", "P1", "critical", "high"),
        ("pr", "P2", "medium", "low"),
        ("pr", "medium", "low", "medium"),
    ] {
        let sandbox = with_rules(
            &format!("| Flag | {priority} | zero | Guard divisions |\n"),
            &[],
        );
        sandbox.commit(&[("stats.py", AVERAGE)]);
        let mut named = finding("stats.py", DIVISION, claimed);
        named["rule"] = json!("zero");
        let claims = [finding("stats.py", DIVISION, "medium"), named];
        let mut worthless = ruling("confirmed");
        worthless["worth"] = json!(0);
        let panel = Panel::new(move |asked| asked.answer(&claims, &worthless));
        let run = panel.review(&sandbox, &["--contract", contract]);
        assert_eq!(
            run.column("findings", "severity"),
            [expected],
            "{contract} {priority} {claimed}"
        );
        assert_eq!(
            run.column("findings", "rule") == ["zero"],
            expected != "critical"
        );
    }
}

#[test]
fn the_report_names_the_roots_table_and_proposes_rows() {
    let own = "\n## Severity\nP0 loses money.\n\n## Scores\n| Counts | Score |\n|-|-|\n| Any P1 | 1 |\n| Otherwise | 5 |\n";
    let sandbox = with_rules(own, &[]);
    let markdown = [
        "review",
        "--contract",
        "rules",
        "--format",
        "markdown",
        "--quick",
        "--no-refute",
    ];
    assert!(
        sandbox
            .run(&markdown)
            .stdout
            .contains("## Score\n\nNo score")
    );
    assert_eq!(sandbox.review(&RULES).json()["score"], Value::Null);

    sandbox.commit(&[("stats.py", AVERAGE)]);
    let row = json!({"kind": "flag", "severity": "P1", "rule": "Guard a | b", "why": "stats.py does not"});
    let reply = json!({"reviewed": ["stats.py"], "findings": [finding("stats.py", DIVISION, "high")],
                       "rule_rows": [row, {"kind": "Flag", "rule": "No evidence"}], "questions": ["Meant?"]});
    let seat = sandbox.seat(&[&reply.to_string()]);
    let report = sandbox
        .run(&[&markdown[..], &["--seat-command", &seat]].concat())
        .exits(1)
        .stdout;
    for expected in [
        "### P1 `stats.py:2`",
        "- Question: Meant?",
        "**1/5**",
        "- Row: \"Any P1\"\n- Table: the one in `CODE_REVIEW_RULES.md`",
        "|\n| Flag | P1 | Guard a \\| b | stats.py does not |\n```",
    ] {
        assert!(report.contains(expected), "no {expected} in {report}");
    }
    assert!(
        sandbox.prompts().contains("P0 loses money.") && sandbox.prompts().contains("rule_rows")
    );
    let saved = sandbox.outside("report.md");
    std::fs::write(&saved, report).unwrap();
    sandbox.run(&["validate", saved.to_str().unwrap()]).exits(0);
}
