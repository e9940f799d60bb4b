use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::code::change::FileChange;

/// The change adds line 2 of `a.py` and all of `src/my é.py`. `lib/a.py` is not in it.
fn imported(run: Value) -> Imported {
    let files = vec![
        FileChange::for_test("a.py", "a\nc\n", "a\nb\nc\n"),
        FileChange::for_test("src/my é.py", "", "a\nb\n"),
    ];
    let change = Change { files };
    let has = |path: &str| path == "lib/a.py";
    let checkout = ImportRoot {
        root: Some("/home/me/app".into()),
        start: String::new(),
        has: &has,
    };
    let text = Text::new(json!({"version": "2.1.0", "runs": [run]}).to_string());
    import(&text, &change, &checkout, &Masker::for_change(&change)).unwrap()
}

fn at(artifact: Value, region: Value) -> Value {
    json!({"locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}]})
}

/// A result on the added line, with more fields.
fn with(mut fields: Value) -> Value {
    fields["locations"] = at(json!({"uri": "a.py"}), json!({"startLine": 2}))["locations"].take();
    fields
}

fn places(artifact: Value, region: Value) -> Vec<String> {
    let run = json!({
        "originalUriBaseIds": {
            "ROOT": {"uri": "file:///ci/build/"},
            "SRC": {"uri": "src/", "uriBaseId": "ROOT"},
            "LIB": {"uri": "lib/", "uriBaseId": "ROOT"},
            "LOOP": {"uriBaseId": "LOOP"},
        },
        "artifacts": [{"location": {"uri": "my%20é.py", "uriBaseId": "SRC"}}],
        "results": [at(artifact, region)],
    });
    imported(run)
        .findings
        .iter()
        .map(|it| it.location.to_string())
        .collect()
}

#[test]
fn every_way_to_write_a_path_finds_the_file() {
    let uris = [
        "./src/my%20%C3%A9.py",
        "file:///home/me/app/lib/../src/my%20%C3%A9.py",
        "file:///C:/work/app/src/my%20é.py",
        r"D:\a\app\src\my é.py",
        r"src\my é.py",
        "/src/my é.py",
        "my é.py",
    ];
    let based = ["SRC", "LOOP", "%SRCROOT%"].map(|id| json!({"uri": "my é.py", "uriBaseId": id}));
    let artifacts = uris.map(|uri| json!({"uri": uri})).into_iter().chain(based);
    for artifact in artifacts.chain([json!({"index": 0})]) {
        assert_eq!(
            places(artifact.clone(), json!({"startLine": 2})),
            ["src/my é.py:2"],
            "{artifact}"
        );
    }
}

#[test]
fn a_namesake_in_another_folder_is_not_the_changed_file() {
    let uris = [
        "lib/a.py",
        "/ci/build/lib/a.py",
        "/home/me/app/gone/a.py",
        "../a.py",
    ];
    let based = json!({"uri": "a.py", "uriBaseId": "LIB"});
    for artifact in uris
        .map(|uri| json!({"uri": uri}))
        .into_iter()
        .chain([based])
    {
        assert_eq!(
            places(artifact.clone(), json!({"startLine": 2})),
            [""; 0],
            "{artifact}"
        );
    }
}

#[test]
fn a_region_must_hold_an_added_line() {
    let found = |region| places(json!({"uri": "a.py"}), region).join("");
    assert_eq!(found(json!({"startLine": 1, "endLine": 99})), "a.py:1-3");
    assert_eq!(
        found(json!({"startLine": 1, "endLine": 2, "endColumn": 1})),
        ""
    );
    assert_eq!(found(json!({"startLine": 3})), "");
    assert_eq!(found(Value::Null), "a.py");
}

#[test]
fn the_severity_comes_from_the_result_or_its_rule() {
    let error = json!({"level": "error"});
    let tool = json!({
        "driver": {"name": "lint", "rules": [{"id": "A"}, {"id": "B", "defaultConfiguration": error}]},
        "extensions": [{"rules": [
            {"id": "C", "defaultConfiguration": error, "properties": {"security-severity": "8.1"}}]}],
    });
    for (fields, expected) in [
        (json!({"ruleId": "A"}), "import:lint/A low"),
        (json!({"ruleIndex": 1}), "import:lint/B medium"),
        (
            json!({"ruleId": "B", "ruleIndex": -1}),
            "import:lint/B medium",
        ),
        (json!({"ruleId": "B", "level": "note"}), "import:lint/B low"),
        (
            json!({"ruleId": "B", "properties": {"security-severity": 6.9}}),
            "import:lint/B medium",
        ),
        (
            json!({"rule": {"index": 0, "toolComponent": {"index": 0}}}),
            "import:lint/C high",
        ),
        (
            json!({"ruleId": "B", "kind": "review"}),
            "import:lint/B low",
        ),
        (json!({"ruleId": "B", "kind": "pass"}), ""),
        (json!({"ruleId": "B", "baselineState": "unchanged"}), ""),
        (
            json!({"ruleId": "B", "suppressions": [{"kind": "inSource"}]}),
            "",
        ),
        (
            json!({"ruleId": "A", "suppressions": [{"status": "rejected"}]}),
            "import:lint/A low",
        ),
    ] {
        let findings = imported(json!({"tool": tool, "results": [with(fields.clone())]})).findings;
        let found = findings
            .iter()
            .map(|it| format!("{} {}", it.source, it.severity.name()));
        assert_eq!(found.collect::<String>(), expected, "{fields}");
    }
}

#[test]
fn a_message_string_takes_its_arguments() {
    let rule = json!({"id": "A", "messageStrings": {"m": {"text": "{1} {{is}} [{0}](1) {2}"}}});
    let result = with(json!({"ruleId": "A", "message": {"id": "m", "arguments": ["{1}", "b"]}}));
    let run = json!({"tool": {"driver": {"rules": [rule]}}, "results": [result]});
    assert_eq!(imported(run).findings[0].title, "b {is} {1} {2}");
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn every_result_is_accounted_for(
        uri in r"(file:|C:|\.\.|[/\\%é]|%2|a\.py|src){0,6}",
        first in prop_oneof![-1..5i64, any::<i64>()],
        last in any::<i64>(),
    ) {
        let region = json!({"startLine": first, "endLine": last, "endColumn": 1});
        let done = imported(json!({"results": [at(json!({"uri": uri}), region)]}));
        prop_assert_eq!(done.findings.len() + done.outside + done.unplaced, 1);
    }
}
