//! The three formats, the exit codes, and the ways a report leaves.

use std::fs;
use std::process::Stdio;

use crate::support::{DIVISION, Run, SWALLOWED, Sandbox, finding, reply};

#[test]
fn the_terminal_report_opens_with_the_verdict_and_reads_like_a_compiler() {
    let sandbox = Sandbox::with_average();
    let seat = sandbox.seat(&[&reply(
        &["stats.py"],
        &[finding("stats.py", DIVISION, "medium")],
    )]);
    let report = sandbox
        .report_by(&seat, "text", &["feature"])
        .exits(1)
        .stdout;
    let expected = "\
needs fixes · 85%
must-fix=0 should-fix=1 nit=0 unverified=0

should-fix[F1]: Empty input divides by zero
 --> stats.py:2:5
  |
2 |     return sum(items) / len(items)
  |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = impact: A call with no items raises.
  = fix: Return 0 for an empty list.
  = source: seat:";
    assert!(report.starts_with(expected), "{report}");
}

#[test]
fn a_review_with_no_model_says_so_right_under_the_verdict() {
    let sandbox = Sandbox::with_average();
    let report = |format| sandbox.run(&["review", "--format", format]).exits(0).stdout;
    assert!(
        report("text").starts_with(
            "ship it · 90%\nmust-fix=0 should-fix=0 nit=0 unverified=1\nchecks-only: "
        )
    );
    assert!(
        report("markdown")
            .starts_with("## ✅ Verdict: `ship it` · Confidence 90%\n\n> checks-only: ")
    );
}

#[test]
fn hostile_text_changes_no_report() {
    let sandbox = Sandbox::with_average();
    let hostile = "x\x1b[2J\u{202e}\n::error::y\n## Verdict <img src=x> ![a](b) @all ```";
    let mut claim = finding("stats.py", DIVISION, "high");
    for field in ["title", "impact", "fix"] {
        claim[field] = hostile.into();
    }
    sandbox.write(
        "\x1b[31m\n::warning::.py",
        SWALLOWED.replace("pass", "pass  # \x1b[2J"),
    );
    let seat = sandbox.seat(&[&reply(&["stats.py"], &[claim])]);
    let report = |format| sandbox.report_by(&seat, format, &[]).stdout;
    for format in ["text", "markdown", "json"] {
        let report = report(format);
        assert!(!report.contains(['\x1b', '\u{202e}']), "{report}");
        assert!(
            !report
                .lines()
                .any(|line| line.trim_start().starts_with("::")),
            "{report}"
        );
    }
    let markdown = report("markdown");
    assert!(
        ["<img", "![a]", "@all"]
            .iter()
            .all(|markup| !markdown.contains(markup)),
        "{markdown}"
    );
    let headings: Vec<&str> = markdown
        .lines()
        .filter(|line| line.starts_with("##") && !line.starts_with("####"))
        .collect();
    let expected = [
        "## 📋 Review",
        "### Findings",
        "### Linked-issue AC",
        "### Verified",
        "### 🗑️ Considered & rejected",
        "## 🛠️ Plan to fix",
    ];
    assert_eq!(headings[1..], expected);
}

#[test]
fn fail_on_decides_the_exit_and_nothing_else() {
    let sandbox = Sandbox::with_average();
    let levels = ["needs-fixes", "blocked", "checks", "never"];
    for (severity, exits) in [
        ("low", [0, 0, 0, 0]),
        ("medium", [1, 0, 0, 0]),
        ("critical", [1, 1, 0, 0]),
    ] {
        let reply = reply(&["stats.py"], &[finding("stats.py", DIVISION, severity)]);
        assert_eq!(
            levels.map(|level| sandbox.review_with(&reply, &["--fail-on", level]).code),
            exits.map(Some)
        );
    }
    sandbox.write("a.py", SWALLOWED);
    assert_eq!(
        levels.map(|level| sandbox.review(&["--fail-on", level]).code),
        [1, 1, 1, 0].map(Some)
    );
}

#[test]
fn an_override_is_listed_and_holds_unless_strict() {
    let sandbox = Sandbox::on_feature(&[]);
    let marker = "OVERRIDE: code-philosophy/6 — the row is only a cache";
    sandbox.write(
        "a.py",
        SWALLOWED.replace("    except", &format!("    # {marker}\n    except")),
    );
    assert!(sandbox.run(&["review"]).exits(0).stdout.contains(marker));
    assert_eq!(
        sandbox
            .review(&["--strict-overrides"])
            .exits(1)
            .column("overrides", "gate"),
        ["G1"]
    );
}

#[test]
fn a_fingerprint_survives_moved_lines_and_tells_twins_apart() {
    let sandbox = Sandbox::on_feature(&[]);
    let twice = SWALLOWED.to_owned() + SWALLOWED.split_once('\n').unwrap().1;
    let before = sandbox
        .write("a.py", &twice)
        .review(&[])
        .column("findings", "fingerprint");
    let after = sandbox
        .write("a.py", format!("import os\n\n{twice}"))
        .review(&[])
        .column("findings", "fingerprint");
    assert!(before == after && before[0] != before[1]);
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::with_average();
    let coloured = |variables: &[(&str, &str)]| {
        Run::of(
            sandbox
                .proofmark(&["review"])
                .envs(variables.iter().copied()),
        )
        .stdout
        .contains('\x1b')
    };
    assert!(!coloured(&[]) && coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_verdict() {
    let sandbox = Sandbox::on_feature(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(
        sandbox
            .write("a.py", SWALLOWED)
            .proofmark(&["review"])
            .stdout(Stdio::from(writer)),
    );
    assert_eq!(run.exits(1).stderr, "");
}

#[test]
fn the_output_file_is_outside_the_scope() {
    let sandbox = Sandbox::with_average();
    let write = || {
        assert_eq!(
            sandbox.review(&["--output", "report.json"]).exits(0).stdout,
            ""
        );
        fs::read_to_string(sandbox.repo.join("report.json")).unwrap()
    };
    assert_eq!(write(), write());
    sandbox
        .review(&["--output", "nowhere/report.json"])
        .assert_refused(&["nowhere"]);
}

#[test]
fn explain_prints_each_listed_check() {
    let sandbox = Sandbox::folder();
    let list = sandbox.run(&["explain"]).exits(0).stdout;
    assert!(list.contains("swallowed-error"));
    for id in list.lines().filter_map(|line| line.split(' ').next()) {
        assert!(sandbox.run(&["explain", id]).exits(0).stdout.contains(id));
    }
    assert!(
        sandbox
            .run(&["explain", "g1"])
            .stdout
            .contains("OVERRIDE: code-philosophy/6")
    );
    assert!(
        sandbox
            .run(&["explain", "G4"])
            .stdout
            .contains("OVERRIDE: code-philosophy/11")
    );
    sandbox
        .run(&["explain", "nothing"])
        .assert_refused(&["nothing"]);
}

#[test]
fn a_quoted_filler_is_spelt_out() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.js", "const { a, \u{3164} } = b;\n")]);
    assert!(sandbox.run(&["review"]).stdout.contains(r"{ a, \u{3164} }"));
}

#[test]
fn nits_after_the_third_get_a_line_each() {
    let (sandbox, names) = (
        Sandbox::on_feature(&[]),
        ["ant", "bee", "cat", "dog", "eel"],
    );
    sandbox.write("zoo.py", names.map(|name| format!("{name} = 1\n")).concat());
    let nit = |name| {
        let mut nit = finding("zoo.py", &format!("{name} = 1"), "low");
        nit["title"] = format!("Nobody reads {name}\u{1b}[2J").into();
        nit
    };
    let seat = sandbox.seat(&[&reply(&["zoo.py"], &names.map(nit))]);
    let args = ["review", "--quick", "--no-refute", "--seat-command", &seat];
    let report = sandbox.run(&args).exits(0).stdout;
    let rest = "
2 more nits, in full with `--format markdown`:
  [F4] zoo.py:4: Nobody reads dog\\u{1b}[2J
  [F5] zoo.py:5: Nobody reads eel\\u{1b}[2J
";
    assert!(
        report.contains(rest) && report.matches("= fix:").count() == 3,
        "{report}"
    );
}
