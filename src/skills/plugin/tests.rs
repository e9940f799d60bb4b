use super::*;
use crate::skills::test_support::run_check;

const SOUND: &str = r#""name": "demo", "version": "1.2.0", "description": "Demos""#;

fn summary(inspection: &Inspection) -> String {
    let line = |it: &SkillFinding| format!("{} {}", it.severity.name(), it.rule);
    Vec::from_iter(inspection.findings.iter().map(line)).join("; ")
}

fn of(kind: Kind, files: &[(&str, &str)]) -> String {
    summary(&run_check(check, &Package::for_test(kind, files)))
}

#[test]
fn a_manifest_that_stops_the_load_is_a_blocker() {
    let cases = [
        (
            r#""skills": ".", "hooks": {}, "metadata": 1, "author": {"name": "A"}"#,
            "",
        ),
        ("", "blocker invalid JSON"),
        (r#""name": """#, "blocker invalid manifest"),
        (r#""name": "My Demo""#, "blocker invalid manifest"),
        (r#""author": "A""#, "blocker invalid manifest"),
        (r#""commands": "cmd""#, "blocker invalid manifest"),
        (r#""agents": ["./../a"]"#, "blocker invalid manifest"),
        (r#""skills": "./gone""#, "major missing path"),
        (r#""name": "other""#, "minor name differs from folder"),
        (r#""name": "De_mo""#, "minor name"),
        (r#""version": "1.2""#, "minor version"),
        (r#""description": """#, "minor no description"),
        (r#""colour": 1"#, "minor unknown key"),
    ];
    for (keys, expected) in cases {
        let manifest = format!("{{{SOUND}, {keys}}}");
        assert_eq!(
            of(Kind::Plugin, &[(CLAUDE_PLUGIN, &manifest)]),
            expected,
            "{keys}"
        );
    }
}

#[test]
fn another_client_is_not_stopped_by_it() {
    let package = Package::for_test(Kind::Plugin, &[(CLAUDE_PLUGIN, "{")]);
    let for_codex = |it: PackageContext, out: &mut _| {
        check(
            PackageContext {
                client: Some(SkillClient::Codex),
                ..it
            },
            out,
        )
    };
    assert_eq!(
        summary(&run_check(for_codex, &package)),
        "minor invalid JSON"
    );
}

#[test]
fn parts_lie_where_they_are_read() {
    let cases = [
        (".claude-plugin/commands/a.md", "", "major misplaced folder"),
        (
            "agents/a.md",
            "---\npermissionMode: plan\n---\n",
            "minor agent key",
        ),
        (".mcp.json", "{", "major invalid JSON"),
        (
            ".mcp.json",
            r#"{"a": {"args": []}}"#,
            "major server never starts",
        ),
        (".mcp.json", r#"{"a": {"url": "https://a.test"}}"#, ""),
        (
            "hooks/hooks.json",
            r#"{"Stop": []}"#,
            "major hook never runs",
        ),
    ];
    for (path, text, expected) in cases {
        assert_eq!(of(Kind::Plugin, &[(path, text)]), expected, "{path} {text}");
    }
}

#[test]
fn hooks_can_fire() {
    const DEAD: &str = "major hook never runs";
    let cases = [
        (
            "PreToolUse",
            "Edit|Write",
            r#""if": "Edit(*.rs)", "timeout": 30"#,
            "",
        ),
        (
            "PreToolUse",
            "^(?!Read).*",
            r#""command": "sh ${CLAUDE_PLUGIN_ROOT}/x/a.sh""#,
            "",
        ),
        ("preToolUse", "", r#""a": 1"#, DEAD),
        ("PreToolUse", "bash", r#""a": 1"#, DEAD),
        ("PreToolUse", "mcp__memory", r#""a": 1"#, DEAD),
        ("PreToolUse", "*.py", r#""a": 1"#, DEAD),
        ("PreToolUse", "(Edit", r#""a": 1"#, DEAD),
        ("Stop", "*", r#""type": "script""#, DEAD),
        ("Stop", "", r#""type": "http""#, DEAD),
        ("Stop", "", r#""if": "Bash(*)""#, DEAD),
        ("Stop", "", r#""timeout": 30000"#, "minor hook setting"),
        ("Stop", "", r#""once": true"#, "minor hook setting"),
        (
            "Stop",
            "",
            r#""command": "${CLAUDE_PLUGIN_ROOT}/gone.sh""#,
            "major missing script",
        ),
        (
            "Stop",
            "",
            r#""command": "sh ./x/a.sh""#,
            "major missing script",
        ),
    ];
    for (event, matcher, keys, expected) in cases {
        let hook = format!(r#"{{"type": "command", "command": "date", {keys}}}"#);
        let text = format!(
            r#"{{"hooks": {{"{event}": [{{"matcher": "{matcher}", "hooks": [{hook}]}}]}}}}"#
        );
        let files = [("hooks/hooks.json", text.as_str()), ("x/a.sh", "")];
        assert_eq!(of(Kind::Plugin, &files), expected, "{text}");
    }
}

#[test]
fn a_marketplace_lists_what_can_be_installed() {
    const STOPS: &str = "blocker invalid manifest";
    let cases = [
        ("shop", r#""./a""#, ""),
        ("shop", r#"{"source": "github", "repo": "a/b"}"#, ""),
        ("agent-skills", r#""./a""#, STOPS),
        ("official-claude-shop", r#""./a""#, "major name"),
        ("shop", r#""../a""#, STOPS),
        ("shop", r#""a""#, STOPS),
        ("shop", r#""./gone""#, "major missing path"),
        ("shop", r#"{"source": "npm"}"#, STOPS),
        ("shop", r#"{"source": "svn"}"#, STOPS),
        (
            "shop",
            r#"{"source": "url", "url": "u", "sha": "abc"}"#,
            "major pin",
        ),
        ("shop", r#""./a"}, {"name": "a", "source": "./a""#, STOPS),
    ];
    for (name, source, expected) in cases {
        let text = format!(
            r#"{{"name": "{name}", "description": "D", "owner": {{"name": "O"}},
                "plugins": [{{"name": "a", "source": {source}}}]}}"#
        );
        let files = [(CLAUDE_MARKETPLACE, text.as_str()), ("a/x", "")];
        assert_eq!(of(Kind::Marketplace, &files), expected, "{text}");
    }
    let bare = [(CLAUDE_MARKETPLACE, r#"{"name": "shop", "plugins": []}"#)];
    assert_eq!(
        of(Kind::Marketplace, &bare),
        format!("{STOPS}; minor no description; minor no plugins")
    );
}

#[test]
fn codex_has_limits_of_its_own() {
    let plugin = |interface: &str| {
        let text = format!(r#"{{{SOUND}, "interface": {{{interface}}}}}"#);
        of(Kind::Plugin, &[(CODEX_PLUGIN, &text), ("assets/a.png", "")])
    };
    assert_eq!(
        plugin(r#""defaultPrompt": ["a"], "screenshots": ["./assets/a.png"]"#),
        ""
    );
    assert_eq!(
        plugin(r#""defaultPrompt": ["a", "b", "c", "d"]"#),
        "minor interface"
    );
    assert_eq!(plugin(r#""screenshots": ["./a.jpg"]"#), "minor interface");
    let text = r#"{"name": "shop", "plugins": [{"name": "a", "source": "./", "category": "C"}]}"#;
    assert_eq!(
        of(Kind::Marketplace, &[(CODEX_MARKETPLACE, text)]),
        "minor incomplete entry"
    );
}

#[test]
fn documents_keep_up() {
    let with = |path, text| {
        let manifest = format!("{{{SOUND}}}");
        let package = Package::for_test(Kind::Plugin, &[(CLAUDE_PLUGIN, &manifest), (path, text)]);
        let with_skills = |it: PackageContext, out: &mut _| {
            check(
                PackageContext {
                    children: &["skills/draw".into(), "skills/fill-in".into()],
                    ..it
                },
                out,
            );
        };
        summary(&run_check(with_skills, &package))
    };
    assert_eq!(
        with(
            "README.md",
            "## Skills\n- `draw`: a\n- **Fill in**\n- and so on"
        ),
        ""
    );
    assert_eq!(
        with("README.md", "## Skills\n- `draw`"),
        "minor README out of date"
    );
    assert_eq!(
        with("README.md", "## Skills\n- `draw`\n- `fill-in`\n- `erase`"),
        "minor README out of date"
    );
    assert_eq!(with("CHANGELOG.md", "## [v1.2.0] - today"), "");
    assert_eq!(
        with("CHANGELOG.md", "## 11.2.0"),
        "minor no changelog entry"
    );
}

#[test]
fn many_faults_of_a_kind_are_grouped() {
    let events = Vec::from_iter((0..9).map(|at| format!(r#""E{at}": []"#))).join(",");
    let text = format!(r#"{{"hooks": {{{events}}}}}"#);
    let found = run_check(
        check,
        &Package::for_test(Kind::Plugin, &[("hooks/hooks.json", &text)]),
    );
    assert_eq!(found.findings.len(), MAX_ALIKE);
    assert!(
        found.findings[2]
            .issue
            .ends_with("(and 6 more such faults)")
    );
}
