use super::*;
use crate::skills::finding::Grade;

/// The worst grade with no client, then for the specification, Claude Code, Codex and OpenCode:
/// `B`locker, `M`ajor, `m`inor or `-`.
fn grades(package: &Package) -> String {
    use SkillClient::*;
    let letter = |client| match inspection(client, package)
        .findings
        .iter()
        .map(|it| it.severity)
        .max()
    {
        Some(Grade::Blocker) => 'B',
        Some(Grade::Major) => 'M',
        Some(_) => 'm',
        None => '-',
    };
    String::from_iter([None, Some(Spec), Some(Claude), Some(Codex), Some(Opencode)].map(letter))
}

#[test]
fn clients_disagree() {
    let sound = "description: Use when a demo is wanted.";
    let long = |length: usize| {
        format!(
            "name: demo\ndescription: Use when {}",
            "é".repeat(length - 9)
        )
    };
    let table = [
        (sound.to_owned(), "mBmmB"),
        (format!("name: other\n{sound}"), "mBmmB"),
        (format!("name: Demo\n{sound}"), "mBmmB"),
        (format!("name: {}\n{sound}", "a".repeat(65)), "mBmBB"),
        (format!("name: [demo]\n{sound}"), "mBmBB"),
        ("name: demo".to_owned(), "MBMBB"),
        ("name: demo\ndescription: ' '".to_owned(), "MBMBB"),
        ("name: demo\ndescription: [a]".to_owned(), "MBMBB"),
        (
            "name: demo\ndescription: Use when: a demo".to_owned(),
            "MBMmB",
        ),
        ("name: demo\n  - [".to_owned() + "\n}: {", "MBMBB"),
        ("- name".to_owned(), "MBMBB"),
        (format!("name: demo\n{sound}\nversion: 1"), "mBmmm"),
        (format!("name: demo\n{sound}\neffort: low"), "-B-mm"),
        (
            format!("name: demo\n{sound}\nallowed-tools: [Read, Grep]"),
            "-----",
        ),
        (
            format!("name: demo\n{sound}\nmetadata: {{a: [b]}}"),
            "-m--m",
        ),
        (long(1024), "-----"),
        (long(1025), "mBmmB"),
    ];
    for (keys, expected) in table {
        assert_eq!(
            grades(&skill(&format!("---\n{keys}\n---\nGo.\n"))),
            expected,
            "{keys}"
        );
    }
    assert_eq!(grades(&skill("# Demo\n")), "MBMBB");
    assert_eq!(grades(&skill("---\nname: demo\n")), "MBMBB");
    let text = format!("---\nname: demo\n{sound}\n---\n");
    assert_eq!(
        grades(&Package::for_test(Kind::Skill, &[("skill.md", &text)])),
        "mmBBB"
    );
    assert_eq!(
        grades(&Package::for_test(Kind::Skill, &[("Skill.MD", &text)])),
        "BBBBB"
    );
}

#[test]
fn a_name_is_compared_in_its_normal_form() {
    let text = "---\nname: caf\u{e9}\ndescription: Use when coffee is wanted.\n---\n";
    let files = vec![crate::skills::package::PackageFile::from_bytes(
        "SKILL.md",
        text.into(),
    )];
    assert_eq!(
        grades(&Package::new(Kind::Skill, "cafe\u{301}", files)),
        "mmmmB"
    );
}

#[test]
fn keys_have_values_that_their_client_knows() {
    let cases = [
        (
            "effort: max\ncontext: fork\nagent: Plan\nuser-invocable: no\nshell: bash",
            "",
        ),
        ("effort: huge", "minor invalid value"),
        ("user-invocable: maybe", "minor invalid value"),
        ("agent: Plan", "minor invalid value"),
        (
            "user-invocable: false\ndisable-model-invocation: yes",
            "minor invalid value",
        ),
        ("allowed-tools: {a: b}", "minor invalid value"),
        ("compatibility: [git]", "minor invalid value"),
        ("name: demo", "minor repeated key"),
        (
            "compatibility: Claude Code and Codex\nmodel: opus",
            "minor agent-specific key",
        ),
        ("hooks:\n  Stopp: []", "major hook never runs"),
    ];
    for (keys, expected) in cases {
        assert_eq!(summary(&with_keys(keys)), expected, "{keys}");
    }
    assert!(
        findings(&with_keys("allowed_tools: Read"))[0]
            .fix
            .contains("`allowed-tools`")
    );
}

#[test]
fn text_is_portable() {
    assert_bodies(
        &[("scripts/run.py", "")],
        &[
            ("Read @notes.md and @./more first.", "minor @ reference"),
            (
                "Ask @ana or a@b.md about @types/node and `@x.md`.\n\n```\n@app.py\n```",
                "",
            ),
            ("It costs $1.00.", "minor argument substitution"),
            ("It costs \\$1.00 for $1.", ""),
            ("Run `scripts\\run.py`.", "minor backslash path"),
            ("Print `a\\n.b` in `C:\\Temp\\a.txt`.", ""),
        ],
    );
}

#[test]
fn references_are_one_level_deep_and_open_with_contents() {
    let nested = [("a.md", "[b](b.md)"), ("b.md", "B")];
    assert_bodies(
        &nested,
        &[("[a](a.md)", "minor nested reference"), ("a.md, b.md", "")],
    );
    let (long, listed) = (
        "Line\n".repeat(101),
        format!("## Contents\n{}", "Line\n".repeat(101)),
    );
    assert_bodies(
        &[("a.md", &long), ("b.md", &long), ("c.md", &listed)],
        &[("a.md, b.md", "minor no contents list"), ("c.md", "")],
    );
}
