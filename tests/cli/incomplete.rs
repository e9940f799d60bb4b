//! A review that failed, or read nothing, never looks like a pass.

use std::fs;

use serde_json::{Value, json};

use crate::support::{AVERAGE, SWALLOWED, Sandbox};

const PASS_WORDS: [&str; 7] = ["ship it", "Approve", "approve", "LGTM", "✅", "90%", "/5"];

/// The line that a reader sees first.
fn lead(format: &str, report: &str) -> String {
    let json = || serde_json::from_str::<Value>(report).unwrap();
    let first_line = report.lines().next().unwrap();
    match format {
        "json" | "envelope" | "vote" => json()["status"].as_str().unwrap().into(),
        "sarif" => json()["runs"][0]["properties"]["verdict"]
            .as_str()
            .unwrap()
            .into(),
        "html" => report.split_once("<h1>").unwrap().1.into(),
        "github" => first_line
            .trim_start_matches("::error title=Proofmark::")
            .into(),
        _ => first_line
            .trim_start_matches("# Proofmark:")
            .trim_start_matches(['#', ' '])
            .into(),
    }
}

#[test]
fn every_format_leads_with_incomplete_and_has_no_pass_word() {
    for (code, verdict) in [(AVERAGE, Value::Null), (SWALLOWED, json!("blocked"))] {
        let sandbox = Sandbox::on_feature(&[]);
        sandbox.commit(&[("a.py", code)]);
        assert_eq!(
            sandbox.review_by("false", &[]).exits(3).json()["verdict"],
            verdict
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
                let args = ["render", "--contract", contract, "--format", format];
                let report = sandbox.run(&args).exits(0).stdout;
                assert!(lead(format, &report).starts_with("incomplete"), "{report}");
                let shown = report.rsplit("</style>").next().unwrap();
                assert_eq!(
                    PASS_WORDS.iter().find(|word| shown.contains(*word)),
                    None,
                    "{shown}"
                );
            }
        }
        assert!(!sandbox.run(&["history"]).stdout.contains("ship it"));
        for archive in fs::read_dir(sandbox.repo.join(".git/proofmark/reports")).unwrap() {
            let path = archive.unwrap().path();
            assert!(!fs::read_to_string(&path).unwrap().contains("ship it"));
            sandbox.run(&["validate", path.to_str().unwrap()]).exits(0);
        }
    }
}

#[test]
fn a_change_whose_source_is_all_excluded_has_nothing_to_review() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "exclude = [\"old/\"]\n")]);
    sandbox.commit(&[("old/a.py", SWALLOWED), ("notes.md", "Moved.\n")]);
    let record = sandbox.review(&[]).exits(4);
    assert_eq!(
        (&record.json()["status"], &record.json()["verdict"]),
        (&json!("empty"), &Value::Null)
    );
    fs::write(sandbox.outside("record.json"), record.stdout).unwrap();
    sandbox.run(&["validate", "../record.json"]).exits(0);
    for format in ["text", "markdown", "github", "html"] {
        let report = sandbox
            .run(&["review", "--allow-empty", "--format", format])
            .exits(0)
            .stdout;
        assert!(report.contains("excludes every source file"), "{report}");
    }

    // What is found in the rest still counts.
    sandbox.commit(&[("notes.md", &format!("Use {}.\n", crate::support::token()))]);
    sandbox.review(&[]).exits(1);
}

#[test]
fn the_hook_lets_an_excluded_change_through_and_says_so() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "exclude = [\"old/\"]\n")]);
    sandbox.run(&["init", "--hooks"]).exits(0);
    sandbox.write("old/a.py", SWALLOWED).git(&["add", "old"]);
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_proofmark"))
        .parent()
        .unwrap();
    let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
    let mut commit = sandbox.command("git");
    let run = crate::support::Run::of(commit.args(["commit", "-m", "Keep it"]).env("PATH", path));
    assert!(run.exits(0).stderr.contains("excludes every source file"));
}

#[test]
fn a_wait_leaves_no_old_verdict_and_no_old_export() {
    let sandbox = Sandbox::with_average();
    let output = ["--output", "../out.json"];
    sandbox.review(&output).exits(0);
    let wait = |more: &[&str]| {
        sandbox
            .review(&[&output, &["--exchange", "../x"][..], more].concat())
            .exits(5)
    };
    let status = || {
        serde_json::from_slice::<Value>(&fs::read(sandbox.outside("out.json")).unwrap()).unwrap()["status"].take()
    };

    // The next run still has to read it.
    wait(&["--since", "../out.json"]);
    assert_eq!(status(), "checks-only");
    sandbox.write("stats.py", SWALLOWED);
    wait(&[]);
    assert_eq!(status(), "waiting");
    let names = fs::read_dir(sandbox.outside("x"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert_eq!(
        names
            .filter(|name| name.to_string_lossy().starts_with("code-"))
            .count(),
        1
    );
}
