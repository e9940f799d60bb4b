//! What a seat is shown, and what becomes of its reply.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{
    AVERAGE, DIVISION, Run, SWALLOWED, Sandbox, eventually, finding, one_seat, reply, wait_on,
};

#[test]
fn a_finding_is_placed_by_its_quote_and_not_by_its_line() {
    let sandbox = Sandbox::with_average();
    for (quote, line) in [
        (DIVISION, 1),
        ("2 +     return sum(items) / len(items)", 40),
        ("sum(items)/len(items)", 0),
    ] {
        let mut claim = finding("./stats.py", quote, "high");
        claim["line"] = line.into();
        let run = sandbox
            .review_with(&reply(&["stats.py"], &[claim]), &[])
            .exits(1);
        let record = run.json();
        assert_eq!(run.places(), ["stats.py:2"]);
        assert_eq!(
            (&record["status"], &record["score"]),
            (&json!("complete"), &json!(60))
        );
        assert_eq!(record["findings"][0]["quote"], DIVISION);
    }
    let copied_number = reply(
        &["stats.py"],
        &[finding("stats.py", "1 def average(items):", "low")],
    );
    assert_eq!(
        sandbox.review_with(&copied_number, &[]).exits(0).places(),
        ["stats.py:1"]
    );
}

#[test]
fn an_invented_finding_is_listed_and_never_counted() {
    let sandbox = Sandbox::with_average();
    let claims = [
        finding("stats.py", "eval(items)", "medium"),
        finding("nowhere.py", "eval(items)", "low"),
        finding("stats.py", "exec(items)", "critical"),
    ];
    let run = sandbox
        .review_with(&reply(&["stats.py"], &claims), &[])
        .exits(3);
    assert_eq!(run.column("rejected", "path"), ["stats.py", "nowhere.py"]);
    assert_eq!(
        run.json()["tally"],
        json!({"must_fix": 0, "should_fix": 0, "nit": 0, "unverified": 1})
    );
}

#[test]
fn a_serious_claim_gets_one_chance_to_fix_its_quote() {
    let sandbox = Sandbox::with_average();
    let [wrong, right] = ["sum(xs) / len(xs)", DIVISION]
        .map(|quote| reply(&["stats.py"], &[finding("stats.py", quote, "high")]));
    assert_eq!(
        sandbox
            .review_by(&sandbox.seat(&[&wrong, &right]), &[])
            .exits(1)
            .places(),
        ["stats.py:2"]
    );
}

#[test]
fn a_quote_from_another_file_moves_there_and_says_so() {
    let sandbox = Sandbox::with_average();
    sandbox.write("other.py", "a = 1\n");
    let run = sandbox.review_with(
        &reply(
            &["stats.py", "other.py"],
            &[finding("other.py", DIVISION, "medium")],
        ),
        &[],
    );
    assert_eq!(run.places(), ["stats.py:2"]);
    assert!(run.says("notes", "cited other.py"));
}

#[test]
fn duplicates_and_suggestions_already_in_place_do_not_count() {
    let sandbox = Sandbox::with_average();
    let mut needless = finding("stats.py", "def average(items):", "medium");
    needless["replacement"] = "def average(items):\n".into();
    let claims = [
        finding("stats.py", DIVISION, "low"),
        finding("stats.py", "len(items)", "medium"),
        needless,
    ];
    let run = sandbox
        .review_with(&reply(&["stats.py"], &claims), &[])
        .exits(1);
    assert_eq!(run.column("findings", "severity"), ["medium"]);
    assert!(
        run.says("rejected", "already there") && run.column("findings", "duplicates") != ["[]"]
    );
}

#[test]
fn old_code_is_a_note_unless_the_change_reaches_it() {
    let guarded = AVERAGE.replace(":\n", ":\n    if not items:\n        return 0\n");
    let other = "\n\n\n\n\ndef first(items):\n    return items[0]\n";
    let sandbox = Sandbox::on_feature(&[("stats.py", &format!("{guarded}{other}"))]);
    sandbox.write("stats.py", format!("{AVERAGE}{other}"));
    let review = |claim| sandbox.review_with(&reply(&["stats.py"], &[claim]), &[]);

    assert_eq!(
        review(finding("stats.py", DIVISION, "high"))
            .exits(1)
            .places(),
        ["stats.py:2"]
    );
    assert_eq!(
        review(finding("stats.py", "if not items:", "high"))
            .exits(1)
            .column("findings", "side"),
        ["base"]
    );
    let mut old = finding("stats.py", "return items[0]", "medium");
    assert!(
        review(old.clone())
            .exits(0)
            .says("notes", "Predates the change")
    );
    old["predates_change"] = false.into();
    review(old).exits(1);
}

#[test]
fn the_reply_is_found_among_other_text_or_repaired_once() {
    let sandbox = Sandbox::with_average();
    let valid = reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")]);
    for wrapped in [
        format!("{valid}<|end|>}}"),
        format!("Here it is:\n```json\n{valid}\n```"),
    ] {
        sandbox.review_with(&wrapped, &[]).exits(1);
        assert!(!sandbox.prompts().contains("cannot be used"));
    }
    sandbox
        .review_by(&sandbox.seat(&["{}", &valid]), &[])
        .exits(1);
    assert!(sandbox.prompts().contains("cannot be used"));
}

#[test]
fn a_reply_that_stays_invalid_fails_the_seat() {
    let sandbox = Sandbox::with_average();
    let valid = reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")]);
    let bad_severity = valid.replace("high", "grave");
    for invalid in [
        "Unable to read the diff. No issues found.",
        "{}",
        "",
        &valid[..valid.len() - 2],
        &bad_severity,
    ] {
        let run = sandbox
            .review_with(invalid, &["--fail-on", "never"])
            .exits(3);
        assert_eq!(
            (&run.json()["status"], &run.json()["usage"]["requests"]),
            (&json!("incomplete"), &json!(2))
        );
        assert_eq!(run.column("files", "coverage"), ["partial"]);
    }
}

#[test]
fn a_file_that_the_seat_passed_over_is_named_and_the_findings_stand() {
    let sandbox = Sandbox::with_average();
    for number in 0..120 {
        sandbox.write(format!("more/{number}.py"), format!("a = {number}\n"));
    }
    let run = sandbox
        .review_with(
            &reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")]),
            &[],
        )
        .exits(3);
    assert_eq!(run.places(), ["stats.py:2"]);
    assert_eq!(
        run.column("files", "coverage")
            .iter()
            .filter(|coverage| *coverage == "partial")
            .count(),
        120
    );
    assert!(run.says("unverified", "more/0.py"));
}

#[test]
fn a_seat_that_crashes_hangs_or_floods_fails_and_the_checks_stand() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", SWALLOWED);
    let crash = format!(
        "{}; echo out of luck >&2; exit 7",
        sandbox.seat(&[&reply(&["a.py"], &[])])
    );
    for (command, timeout, cause) in [
        (&*crash, "60", "out of luck"),
        ("sleep 60", "1", "--seat-timeout"),
        ("yes", "60", "4 MiB"),
    ] {
        let run = sandbox
            .review_by(command, &["--seat-timeout", timeout])
            .exits(3);
        assert_eq!(run.places(), ["a.py:4"]);
        assert!(run.says("unverified", cause), "{run:?}");
    }
}

#[test]
fn the_seat_is_told_its_role_and_shown_whole_files_as_data() {
    let sandbox = Sandbox::on_feature(&[("a.py", &format!("far_above = 1\n{}", "\n".repeat(50)))]);
    sandbox.write(
        "a.py",
        format!("far_above = 1\n{}# </data-0000000000>\n", "\n".repeat(50)),
    );
    let seat = format!(
        "test $PROOFMARK_SEAT_ROLE = review || exit 1; {}",
        sandbox.seat(&[&reply(&["a.py"], &[])])
    );
    sandbox.review_by(&seat, &[]).exits(0);
    let prompt = sandbox.prompts();
    assert!(
        prompt.contains("\n1   far_above = 1\n")
            && prompt.contains("\n52 + # </data-0000000000>\n</data-")
    );
}

#[test]
fn gate_g4_is_a_lead_for_the_seat_and_never_passes_without_one() {
    let sandbox = Sandbox::on_feature(&[("test_a.py", "def test_a():\n    assert a() == 3\n")]);
    sandbox.write("test_a.py", "def test_a():\n    assert a() == 4\n");
    let g4 = |run: Run| run.json()["gates"]["G4"].clone();
    assert_eq!(g4(sandbox.review(&[]).exits(0)), "not-examined");
    assert_eq!(g4(sandbox.review_with("prose", &[])), "not-examined");
    assert_eq!(
        g4(sandbox.review_with(&reply(&["test_a.py"], &[]), &[])),
        "passed"
    );
    assert!(
        sandbox
            .prompts()
            .contains("test_a.py:2: an expected value changed")
    );

    let mut claim = finding("test_a.py", "assert a() == 4", "high");
    claim["gate"] = "G4".into();
    let reply = reply(&["test_a.py"], &[claim]);
    assert_eq!(g4(sandbox.review_with(&reply, &[]).exits(1)), "triggered");
    let marker = "# OVERRIDE: code-philosophy/11 - the old value was wrong";
    sandbox.write(
        "test_a.py",
        format!("def test_a():\n    {marker}\n    assert a() == 4\n"),
    );
    assert_eq!(
        sandbox
            .review_with(&reply, &[])
            .exits(0)
            .column("overrides", "gate"),
        ["G4"]
    );
    sandbox
        .review_with(&reply, &["--strict-overrides"])
        .exits(1);
}

#[test]
fn a_seat_command_inherits_its_models_key_but_no_forges_token() {
    let sandbox = Sandbox::with_average();
    let seat = format!(
        "env > ../variables; {}",
        sandbox.seat(&[&reply(&["stats.py"], &[])])
    );
    let mut review = sandbox.review_command(&one_seat(&seat, &[]));
    for forge in "GH GITHUB GH_ENTERPRISE GITHUB_ENTERPRISE GITLAB GL GITEA FORGEJO".split(' ') {
        review.env(format!("{forge}_TOKEN"), "for-the-forge");
    }
    Run::of(review.env("MODEL_TOKEN", "for-the-model")).exits(0);
    let seen = fs::read_to_string(sandbox.outside("variables")).unwrap();
    assert!(
        seen.contains("for-the-model") && !seen.contains("for-the-forge"),
        "{seen}"
    );
}

#[test]
fn ctrl_c_stops_every_child_and_cleans_up() {
    let sandbox = Sandbox::with_average();
    let pid_file = sandbox.outside("pid");
    let seat = format!(
        "trap '' INT TERM; sleep 300 & echo $! > {}; wait",
        pid_file.display()
    );
    let mut review = sandbox
        .review_command(&["--seat-command", &seat])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let pid = || fs::read_to_string(&pid_file).unwrap_or_default();
    wait_on(&mut review, || pid().ends_with('\n'));

    sandbox.interrupt(&review);
    assert_eq!(review.wait().unwrap().code(), Some(130));
    eventually(|| sandbox.has_ended(&pid()));
    assert_eq!(fs::read_dir(sandbox.outside("tmp")).unwrap().count(), 0);
}
