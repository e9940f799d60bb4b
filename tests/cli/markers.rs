//! A change cannot exempt itself unseen, nor from a critical finding at all.

use serde_json::json;

use crate::support::{SWALLOWED, Sandbox, finding, reply, token};

const OVERRIDE: &str = "# OVERRIDE: code-philosophy/6 — the row is only a cache";
const IGNORE: &str = "# proofmark: ignore[committed-secret] it is revoked";

#[test]
fn a_marker_that_the_change_adds_never_silences_a_critical_finding() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", format!("{IGNORE}\nkey = \"{}\"\n", token()));
    for scope in ["uncommitted", "a.py"] {
        let run = sandbox.review(&[scope]).exits(1);
        assert_eq!(run.column("findings", "severity"), ["critical"]);
        assert_eq!(run.column("overrides", "honoured"), ["false"]);
    }

    let sandbox = Sandbox::on_feature(&[("a.py", &format!("{IGNORE}\nkey = None\n"))]);
    sandbox.write("a.py", format!("{IGNORE}\nkey = \"{}\"\n", token()));
    let run = sandbox.review(&[]).exits(0);
    assert_eq!(run.column("overrides", "added"), ["false"]);
    assert_eq!(run.column("unverified", "topic"), ["no-model"]);
}

#[test]
fn the_same_holds_for_a_seats_finding() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "a.py",
        "retry(save)  # OVERRIDE: code-philosophy/11 — the server is flaky\n",
    );
    for (severity, exit, honoured) in [("high", 0, "true"), ("critical", 1, "false")] {
        let mut claim = finding("a.py", "retry(save)", severity);
        claim["gate"] = json!("G4");
        let run = sandbox
            .review_with(&reply(&["a.py"], &[claim]), &[])
            .exits(exit);
        assert_eq!(run.column("overrides", "honoured"), [honoured]);
    }
}

#[test]
fn any_other_is_honoured_counted_and_shown_in_every_format() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[(
        "a.py",
        &SWALLOWED.replace("Exception:", &format!("Exception:  {OVERRIDE}")),
    )]);
    let run = sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(0);
    assert_eq!(
        (&run.json()["tally"]["unverified"], &run.json()["score"]),
        (&json!(1), &json!(90))
    );
    for (contract, own) in [
        ("pr", "envelope"),
        ("rules", "text"),
        ("staff", "vote"),
        ("security", "vote"),
    ] {
        for format in [
            "text", "markdown", "json", "sarif", "html", "github", "patch", own,
        ] {
            let report = sandbox
                .run(&["render", "--contract", contract, "--format", format])
                .exits(0)
                .stdout;
            assert!(
                report.contains("the row is only a cache"),
                "{contract} {format}: {report}"
            );
        }
    }
    let sarif = sandbox.run(&["render", "--format", "sarif"]).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "review/marker");
}
