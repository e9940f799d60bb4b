//! No recognised secret is sent or printed.

use crate::support::{Sandbox, finding, reply, token};

#[test]
fn a_secret_is_masked_in_both_directions_and_code_is_not() {
    let (added, removed) = (token(), token().replace('Z', "Y"));
    let sandbox = Sandbox::on_feature(&[("a.py", &format!("key = \"{removed}\"\n"))]);
    sandbox.commit(&[("a.py", &format!("key = \"{added}\"\ntoken = f()\n"))]);
    let mut claim = finding("a.py", "token = f()", "low");
    claim["title"] = format!("Was {removed}, is {added}").into();
    let seat = sandbox.seat(&[&format!("I saw {added}"), &reply(&["a.py"], &[claim])]);
    for format in ["text", "markdown", "json"] {
        let run = sandbox.report_by(&seat, format, &[]).exits(1);
        let everything = run.stdout + &run.stderr + &sandbox.prompts();
        assert!(!everything.contains(&added[8..]), "{everything}");
    }
    assert!(sandbox.prompts().contains("token = f()"));
}

#[test]
fn a_secret_in_a_marker_is_masked() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "a.py",
        format!("key = \"{0}\"  # proofmark: ignore[committed-secret] {0} is revoked\n", token()),
    );
    let run = sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(1);
    assert_eq!(run.column("overrides", "line"), ["1"]);
    assert!(!(run.stdout + &sandbox.prompts()).contains(&token()));
}

#[test]
fn env_files_are_withheld_by_their_old_or_new_name() {
    let sandbox = Sandbox::on_feature(&[
        ("old/.env", "COLOUR=teal-before\n"),
        ("gone/.env", "SHAPE=round-deleted\n"),
    ]);
    sandbox.git(&["mv", "old/.env", "notes.txt"]);
    sandbox.git(&["rm", "-q", "gone/.env"]);
    sandbox.commit(&[
        (".ENV.local", &format!("SIZE=small-added\nKEY={}\n", token())),
        ("a.py", "a = 1\n"),
    ]);
    let run = sandbox.review_with(&reply(&["a.py", "notes.txt"], &[]), &[]).exits(1);
    assert_eq!(run.places(), [".ENV.local:2"]);
    assert_eq!(run.column("files", "coverage"), ["skipped", "read", "skipped", "skipped"]);
    let everything = run.stdout + &sandbox.prompts();
    assert!(
        ["teal-before", "round-deleted", "small-added", &token()]
            .iter()
            .all(|value| !everything.contains(value))
    );
}
