//! `--since`: what is carried from one round to the next.

use serde_json::{Value, json};

use crate::support::{AVERAGE, DIVISION, Panel, Run, SWALLOWED, Sandbox, finding, reply, ruling};

const FIXED: &str = "def average(items):\n    return sum(items) / len(items) if items else 0\n";

fn dispositions(run: &Run) -> Vec<Value> {
    run.json()["round"]["earlier"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["disposition"].clone())
        .collect()
}

/// A round whose reviewers report `findings`, and whose refuters confirm them.
fn round(sandbox: &Sandbox, findings: &[Value]) -> Run {
    Panel::finding(findings.to_vec()).review(sandbox, &["--since", "last"])
}

fn division() -> [Value; 1] {
    [finding("stats.py", DIVISION, "high")]
}

#[test]
fn silence_resolves_nothing_a_fix_does_and_its_undoing_is_a_regression() {
    let sandbox = Sandbox::with_average();
    assert!(
        round(&sandbox, &division())
            .exits(1)
            .says("notes", "first round")
    );

    sandbox.write("stats.py", format!("import os\n\n{AVERAGE}"));
    let silent = round(&sandbox, &[]).exits(1);
    assert_eq!(
        (dispositions(&silent), silent.places()),
        (vec![json!("outstanding")], vec!["stats.py:4".into()])
    );

    sandbox.write("stats.py", FIXED);
    assert_eq!(
        dispositions(&sandbox.review(&["--since", "last", "--no-save"]).exits(1)),
        ["outstanding"]
    );
    let fixed =
        Panel::seeing_a_fix(Vec::new(), "if items else 0").review(&sandbox, &["--since", "last"]);
    assert_eq!(dispositions(&fixed.exits(0)), ["resolved"]);
    assert!(dispositions(&round(&sandbox, &[]).exits(0)).is_empty());

    let back = round(sandbox.write("stats.py", AVERAGE), &division()).exits(1);
    assert_eq!(
        (dispositions(&back), &back.json()["round"]["number"]),
        (vec![json!("regressed")], &json!(5))
    );
}

#[test]
fn a_finding_survives_an_amend_a_rebase_and_a_rename_without_a_duplicate() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("stats.py", AVERAGE), ("a.py", SWALLOWED)]);
    let args = ["feature", "--no-save", "--output", "../first.json"];
    Panel::finding(division().into())
        .review(&sandbox, &args)
        .exits(1);

    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit(&[("later.py", "a = 1\n")]);
    sandbox.git(&["rebase", "-q", "main", "feature"]);
    sandbox.git(&["mv", "a.py", "b.py"]);
    sandbox
        .write("stats.py", format!("# Means.\n{AVERAGE}"))
        .git(&["commit", "-qa", "--amend", "--no-edit"]);
    sandbox.git(&["reflog", "expire", "--expire=all", "--all"]);
    sandbox.git(&["gc", "-q", "--prune=now"]);

    let run = Panel::finding(division().into())
        .review(&sandbox, &["feature", "--since", "../first.json"])
        .exits(1);
    assert_eq!(
        (dispositions(&run), &run.json()["round"]["new"]),
        (vec![json!("outstanding"); 2], &json!([]))
    );
    assert_eq!(run.places(), ["stats.py:3", "b.py:4"]);
}

#[test]
fn what_changed_what_depends_on_it_and_what_was_not_read_are_read_again() {
    let sandbox = Sandbox::with_average();
    sandbox
        .write("user.py", "def report(rows):\n    return average(rows)\n")
        .write("apart.py", "def far():\n    return 1\n");
    round(&sandbox, &[]).exits(0);
    sandbox
        .write("stats.py", FIXED)
        .write("added.py", "b = 2\n");
    let panel = Panel::finding(Vec::new());
    let run = panel.review(&sandbox, &["--since", "last"]).exits(0);
    assert_eq!(
        panel.asked()[0].files(),
        ["added.py", "stats.py", "user.py"]
    );
    assert_eq!(run.column("files", "coverage"), ["read"; 4]);
    assert_eq!(round(&sandbox, &[]).json()["usage"]["requests"], 0);

    sandbox.review(&[]);
    assert_eq!(round(&sandbox, &[]).json()["usage"]["requests"], 2);
}

#[test]
fn a_fix_elsewhere_resolves_a_finding_only_on_a_refuters_evidence() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.write(
        "stats.py",
        AVERAGE.replace(":\n", ":\n    if not items:\n        return 0\n"),
    );
    for (quote, exit) in [("assert items", 1), ("if not items:", 0)] {
        let refuted = json!({"ruling": "refuted", "reason": "It is guarded now.", "quote": quote});
        let run = Panel::new(move |it| it.answer(&[], &refuted))
            .review(&sandbox, &["--since", "last", "--no-save"]);
        assert_eq!(
            run.exits(exit).says("round", "It is guarded now."),
            exit == 0
        );
    }
}

#[test]
fn a_checks_finding_is_outstanding_until_the_check_stops_firing_whatever_the_scope() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.py", SWALLOWED)]);
    sandbox.review(&["feature"]).exits(1);
    let again = || sandbox.review(&["uncommitted", "--since", "last"]);
    sandbox.write("other.py", "a = 1\n");
    assert_eq!(again().exits(1).places(), ["a.py:4"]);
    sandbox.write("a.py", SWALLOWED.replace("pass", "raise"));
    assert_eq!(dispositions(&again().exits(0)), ["resolved"]);
}

#[test]
fn a_late_nit_is_deferred_and_a_late_bug_or_a_nit_on_new_code_is_not() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &[]).exits(0);
    let titled = |quote, severity, title: &str| {
        let mut claim = finding("stats.py", quote, severity);
        claim["title"] = title.into();
        claim
    };
    let claims = [
        titled("def average(items):", "low", "No docstring"),
        titled(DIVISION, "medium", "Divides by zero"),
        titled("LIMIT = 3", "low", "Unused"),
    ];
    let run = round(
        sandbox.write("stats.py", format!("{AVERAGE}LIMIT = 3\n")),
        &claims,
    )
    .exits(1);
    assert_eq!(
        run.column("findings", "title"),
        ["Divides by zero", "Unused"]
    );
    assert_eq!(run.json()["round"]["deferred"][0]["title"], "No docstring");
    assert!(round(&sandbox, &[]).says("notes", "deferred: No docstring"));
}

#[test]
fn the_report_is_compact_until_a_new_blocker_appears() {
    let sandbox = Sandbox::on_feature(&[]);
    for contract in ["pr", "rules", "staff", "security"] {
        let report = |since: &[&str]| {
            sandbox
                .run(
                    &[
                        &["review", "--format", "markdown", "--contract", contract],
                        since,
                    ]
                    .concat(),
                )
                .exits(1)
                .stdout
        };
        sandbox.write("a.py", SWALLOWED).write("b.py", "");
        report(&[]);
        let compact = report(&["--since", "last"]);
        assert!(
            compact.starts_with("## Re-Review Round-2 (") && compact.contains("| outstanding |"),
            "{compact}"
        );
        sandbox.write("b.py", SWALLOWED.replace("save", "keep"));
        assert!(!report(&["--since", "last"]).contains("Re-Review"));
    }
}

#[test]
fn g5_is_carried_forward_only_while_its_regex_and_targets_are_untouched() {
    let sandbox = Sandbox::on_feature(&[("a.txt", "alpha\n")]);
    sandbox
        .write(
            "docs/spec/a.md",
            "## Acceptance\n\n- `grep -c alpha a.txt` returns 1\n",
        )
        .review(&[])
        .exits(0);
    let carried =
        || sandbox.review(&["--since", "last"]).json()["round"]["g5_unchanged_since"].clone();
    assert_eq!([carried(), carried()], [1, 1]);
    sandbox.write("a.txt", "alpha\nbeta\n");
    assert_eq!([carried(), carried()], [Value::Null, json!(4)]);
    sandbox.write("a.txt", "beta\n");
    assert_eq!([carried(), carried()], [Value::Null, Value::Null]);
}

#[test]
fn last_means_this_branch_and_a_bad_record_is_refused() {
    let sandbox = Sandbox::with_average();
    Panel::new(|it| it.answer(&division(), &ruling("confirmed")))
        .review(&sandbox, &[])
        .exits(1);
    sandbox.git(&["checkout", "-qb", "other"]);
    assert!(
        sandbox
            .review(&["--since", "last"])
            .exits(0)
            .says("notes", "first round")
    );
    sandbox
        .review(&["--since", "README.md"])
        .assert_refused(&["README.md", "not a review record"]);
}

#[test]
fn an_undone_dismissal_brings_its_finding_back() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox
        .run(&["dismiss", "F1", "--reason", "never empty"])
        .exits(0);
    assert_eq!(dispositions(&round(&sandbox, &[]).exits(0)), ["resolved"]);
    let later = round(&sandbox, &[]).exits(0);
    assert!(dispositions(&later).is_empty() && later.says("notes", "never empty"));
    sandbox.run(&["dismiss", "--undo", "D1"]).exits(0);
    assert_eq!(
        dispositions(&round(&sandbox, &[]).exits(1)),
        ["outstanding"]
    );
}

#[test]
fn a_review_in_between_that_read_nothing_hides_no_finding() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.review_by("false", &[]).exits(3);
    sandbox.review(&[]).exits(0);
    Panel::finding(Vec::new())
        .review(sandbox.write("b.py", "b = 1\n"), &["uncommitted"])
        .exits(0);
    assert_eq!(
        dispositions(&round(&sandbox, &[]).exits(1)),
        ["outstanding"]
    );

    Panel::finding(Vec::new())
        .review(&sandbox, &["--no-cache"])
        .exits(0);
    sandbox.review(&[]).exits(0);
    round(&sandbox, &[]).exits(0);
}

#[test]
fn another_model_reads_it_all_again() {
    let sandbox = Sandbox::with_average();
    sandbox
        .review_with(&reply(&["stats.py"], &[]), &[])
        .exits(0);
    round(&sandbox, &division()).exits(1);
}

#[test]
fn an_edit_to_its_line_resolves_a_finding_only_if_a_seat_that_is_asked_says_so() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.write("stats.py", AVERAGE.replace("sum(", "math.fsum("));
    for flags in [&["--no-save"][..], &["--no-save", "--no-refute"]] {
        let panel = Panel::finding(Vec::new());
        let run = panel
            .review(&sandbox, &[&["--since", "last"], flags].concat())
            .exits(1);
        assert_eq!(
            (dispositions(&run), run.places()),
            (vec![json!("outstanding")], vec!["stats.py:2".into()])
        );
        let asked = panel.asked().pop().unwrap().prompt;
        assert!(
            asked.contains("Empty input divides by zero") && asked.contains(DIVISION),
            "{asked}"
        );
    }
}

#[test]
fn a_seat_is_asked_even_about_a_file_that_is_gone() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.git(&["rm", "-q", "stats.py"]);
    sandbox.write("means.py", "def mean(xs):\n    return sum(xs) / len(xs)\n");
    for (word, exit) in [("confirmed", 1), ("refuted", 0)] {
        let panel = Panel::new(move |it| it.answer(&[], &ruling(word)));
        panel
            .review(&sandbox, &["--since", "last", "--no-save"])
            .exits(exit);
        assert!(
            panel
                .asked()
                .pop()
                .unwrap()
                .prompt
                .contains("sum(xs) / len(xs)")
        );
    }
}

#[test]
fn a_blocker_that_is_found_again_as_a_nit_still_blocks() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.write("stats.py", format!("import os\n\n{AVERAGE}"));
    let run = round(&sandbox, &[finding("stats.py", DIVISION, "low")]).exits(1);
    assert_eq!(run.column("findings", "severity"), ["high"]);
}

#[test]
fn code_that_is_back_is_a_regression_though_no_seat_repeats_it() {
    let sandbox = Sandbox::with_average();
    round(&sandbox, &division()).exits(1);
    sandbox.write(
        "stats.py",
        AVERAGE.replace("len(items)", "max(1, count(items))"),
    );
    Panel::seeing_a_fix(Vec::new(), "max(1,")
        .review(&sandbox, &["--since", "last"])
        .exits(0);
    round(&sandbox, &[]).exits(0);

    sandbox.write("stats.py", format!("# Means.\n{AVERAGE}"));
    let again = ["--since", "last", "--no-save"];
    Panel::seeing_a_fix(Vec::new(), "# Means.")
        .review(&sandbox, &again)
        .exits(0);
    let back = round(&sandbox, &[]).exits(1);
    assert_eq!(dispositions(&back), ["regressed"]);
    assert_eq!(back.column("findings", "id"), ["F1"]);
}

#[test]
fn what_a_seat_adds_to_a_checks_finding_is_shown_kept_and_only_a_refuters_to_resolve() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("store.py", SWALLOWED);
    let mut claim = finding("store.py", "except Exception:\n        pass", "critical");
    claim["title"] = "A failed save is swallowed, and the order counts as paid".into();
    let first = round(&sandbox, &[claim]).exits(1);
    assert_eq!(
        first.column("findings", "source"),
        ["check:swallowed-error"]
    );
    assert!(first.column("findings", "impact")[0].contains("the order counts as paid"));
    assert_eq!(
        round(&sandbox, &[]).column("findings", "severity"),
        ["critical"]
    );

    sandbox.write(
        "store.py",
        SWALLOWED.replace("pass", "log.exception('save')"),
    );
    assert_eq!(
        round(&sandbox, &[]).exits(1).column("findings", "severity"),
        ["critical"]
    );
    sandbox.write("store.py", SWALLOWED.replace("pass", "raise"));
    Panel::seeing_a_fix(Vec::new(), "raise")
        .review(&sandbox, &["--since", "last"])
        .exits(0);
}

#[test]
fn only_the_command_that_failed_resolves_its_finding() {
    let sandbox = Sandbox::with_average();
    let verify = |command| sandbox.review(&["--since", "last", "--verify", command]);
    verify("! grep -qs len stats.py").exits(1);
    assert!(
        verify("true")
            .exits(1)
            .says("round", "that command has not run since")
    );
    sandbox.write("stats.py", "a = 1\n");
    verify("! grep -qs len stats.py").exits(0);
}

#[test]
fn the_dismissal_of_a_nit_covers_no_blocker() {
    let sandbox = Sandbox::with_average();
    let review = |severity| {
        Panel::finding(vec![finding("stats.py", DIVISION, severity)])
            .review(&sandbox, &["--no-cache"])
    };
    review("low").exits(0);
    sandbox
        .run(&["dismiss", "F1", "--reason", "too small"])
        .exits(0);
    assert!(review("low").places().is_empty());
    review("critical").exits(1);
}
