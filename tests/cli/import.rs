//! `--import`: other linters' SARIF.

use serde_json::{Value, json};

use crate::support::{Sandbox, token};

fn result(uri: &str, line: u32, text: &str) -> Value {
    let place = json!({"artifactLocation": {"uri": uri}, "region": {"startLine": line}});
    json!({"ruleId": "R1", "level": "error", "message": {"text": text},
           "locations": [{"physicalLocation": place}]})
}

fn run_of(tool: &str, results: &[Value]) -> Value {
    json!({"tool": {"driver": {"name": tool}}, "results": results})
}

fn sarif(runs: &[Value]) -> String {
    json!({"version": "2.1.0", "runs": runs}).to_string()
}

/// The change adds line 2 of `app/a.py`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[("app/a.py", "a = 1\n")]);
    sandbox.commit(&[("app/a.py", "a = 1\nb = 2\n")]);
    sandbox
}

#[test]
fn results_on_added_lines_join_the_review() {
    let sandbox = sandbox();
    let uri = format!("file://{}/app/a.py", sandbox.repo.display());
    let first = run_of(
        "one",
        &[
            result(&uri, 1, "Old"),
            result(&uri, 2, "New"),
            result("x", 1, ""),
        ],
    );
    sandbox.write(
        "one.sarif",
        sarif(&[first, run_of("two", &[result("a.py", 2, "Also")])]),
    );
    let saved = format!(
        "\u{feff}{}\r\n",
        sarif(&[run_of("three", &[result("a.py", 2, "Too")])])
    );
    sandbox.write(
        "app/b.sarif",
        Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)),
    );

    let run = sandbox.review(&[
        "-C",
        "app",
        "--import",
        "../one.sarif",
        "--import",
        "b.sarif",
    ]);
    let run = run.exits(1);
    assert_eq!(run.paths(), ["app/a.py"]);
    assert_eq!(run.places(), ["app/a.py:2"; 3]);
    let sources = ["import:one/R1", "import:two/R1", "import:three/R1"];
    assert_eq!(run.column("findings", "source"), sources);
    assert!(run.says("notes", "1 lay outside the change; 1 named no file here"));
}

#[test]
fn a_severe_result_fails_as_a_check_does() {
    let sandbox = sandbox();
    for (score, code) in [("5.0", 0), ("9.8", 1)] {
        let mut found = result("app/a.py", 2, "Injection");
        found["properties"] = json!({"security-severity": score});
        sandbox.write("a.sarif", sarif(&[run_of("scan", &[found])]));
        sandbox
            .review(&["--import", "a.sarif", "--fail-on", "checks"])
            .exits(code);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let sandbox = sandbox();
    sandbox
        .review(&["--import", "none.sarif"])
        .assert_refused(&["cannot read", "none.sarif"]);
    for (text, cause) in [
        ("", "empty"),
        ("[]", "JSON object"),
        ("{}", "no `runs`"),
        ("{\"runs\": [", "line 1"),
        (r#"{"version": "1.0.0", "runs": []}"#, "1.0.0"),
    ] {
        sandbox.write("a.sarif", text);
        sandbox
            .review(&["--import", "a.sarif"])
            .assert_refused(&["a.sarif", cause]);
    }
}

#[test]
fn a_failed_run_is_unverified() {
    let mut failed = run_of("scan", &[]);
    failed["invocations"] = json!([{"executionSuccessful": false}]);
    let sandbox = sandbox();
    sandbox.write("a.sarif", sarif(&[failed]));
    assert!(
        sandbox
            .review(&["--import", "a.sarif"])
            .says("unverified", "scan did not finish")
    );
}

#[test]
fn imported_text_is_masked_and_stays_text() {
    let sandbox = sandbox();
    let text = format!("\u{1b}[2J\n::error::x {} {}", "y".repeat(365), token());
    sandbox.write(
        "a.sarif",
        sarif(&[run_of("\u{1b}[1m\n::a", &[result("app/a.py", 2, &text)])]),
    );
    for format in ["text", "markdown", "json"] {
        let shown = sandbox
            .run(&["review", "--import", "a.sarif", "--format", format])
            .exits(1);
        for unwanted in [&token()[..10], "\u{1b}", "\n::"] {
            assert!(!shown.stdout.contains(unwanted), "{}", shown.stdout);
        }
    }
}

#[test]
fn a_patch_outside_a_repository_takes_imports() {
    let sandbox = Sandbox::folder();
    let uri = format!("{}/checkout/a.py", sandbox.repo.display());
    sandbox.write("checkout/a.py", "a = 1\n");
    sandbox.write(
        "a.diff",
        "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n+a = 1\n",
    );
    sandbox.write(
        "a.sarif",
        sarif(&[run_of("scan", &[result(&uri, 1, "Odd")])]),
    );
    assert_eq!(
        sandbox
            .review(&["--diff", "a.diff", "--import", "a.sarif"])
            .places(),
        ["a.py:1"]
    );
}
