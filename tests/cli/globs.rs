//! `exclude`, `sensitive` and `.gitattributes` mean what git takes them to mean.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::{Run, SWALLOWED, Sandbox};

/// Files whose names tempt a pattern to match too much or too little.
const PATHS: [&str; 18] = [
    "1.py",
    "a-b",
    "a.js",
    "a.py",
    "a/a.py",
    "a/b/a.py",
    "a/b/b",
    "a/é.py",
    "ab/a",
    "b",
    "c d/a.py",
    "x/#a",
    "x/!a",
    "x/a,b",
    "x/a/b",
    "x/b/a.js",
    "x/{a,b}",
    "x/a.{js,py}",
];

/// What stands between two slashes. `a**` is left out: against its own manual, git lets
/// it match across folders.
const PARTS: [&str; 30] = [
    "a",
    "a",
    "b",
    "b",
    "x",
    "*",
    "*",
    "**",
    "**",
    "***",
    "*.py",
    "a*",
    "*b",
    "**b",
    "?",
    "a?b",
    "?.py",
    "{a,b}",
    "*.{js,py}",
    "[ab]",
    "[!a]",
    "a[!x]b",
    "a[^-]b",
    "[a-c].*",
    "[[:digit:]].py",
    r"\#a",
    r"\!a",
    "c d",
    "é.py",
    r"\{a,b}",
];

/// Each case starts the program, so there are few, and each has many patterns and paths.
fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn pattern() -> impl Strategy<Value = String> {
    let parts = prop::collection::vec(select(&PARTS[..]), 1..4);
    (
        select(&["", "", "", "/", "!"][..]),
        parts,
        select(&["", "", "", "/"][..]),
    )
        .prop_map(|(start, parts, end)| format!("{start}{}{end}", parts.join("/")))
}

fn attribute_line() -> impl Strategy<Value = String> {
    let settings = [
        "linguist-generated",
        "linguist-generated",
        "text linguist-generated=true",
        "linguist-generated=false",
        "-linguist-generated",
        "!linguist-generated",
        "linguist-generated -linguist-generated",
        "linguist-generated bad/name",
        "made",
        "-made",
        "made=yes",
    ];
    (pattern(), select(settings.to_vec())).prop_map(|(pattern, settings)| {
        if pattern.contains(' ') {
            format!(
                "\"{}\" {settings}\n",
                pattern.replace('\\', r"\\").replace('é', r"\303\251")
            )
        } else {
            format!("{pattern}\t{settings}\n")
        }
    })
}

/// These files committed, and each of [`PATHS`] untracked.
fn with_every_path(committed: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::on_feature(committed);
    for path in PATHS {
        sandbox.write(path, "text\n");
    }
    sandbox
}

fn skipped(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.review(&["uncommitted"]);
    let files = run.paths().into_iter().zip(run.column("files", "coverage"));
    files
        .filter(|(_, coverage)| coverage == "skipped")
        .map(|(path, _)| path)
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn exclude_skips_what_git_would_ignore(patterns in prop::collection::vec(pattern(), 1..5)) {
        let config = format!("exclude = {}\n", json!(patterns));
        let sandbox = with_every_path(&[("proofmark.toml", &config)]);
        sandbox.write(sandbox.outside("ignore"), patterns.join("\n") + "\n");
        let ignored = sandbox.git(&["ls-files", "-z", "--others", "--ignored", "-X", "../ignore"]);
        let ignored: Vec<&str> = ignored.split_terminator('\0').collect();
        prop_assert_eq!(skipped(&sandbox), ignored);
    }

    #[test]
    fn attributes_mark_what_git_says_they_mark(
        top in prop::collection::vec(attribute_line(), 1..8),
        nested in prop::collection::vec(attribute_line(), 0..4),
    ) {
        let top = top.concat() + "[attr]made -diff linguist-generated\n";
        let sandbox =
            with_every_path(&[(".gitattributes", &top), ("x/.gitattributes", &nested.concat())]);
        let mut ask = sandbox.command("git");
        let answers = Run::of(ask.args(["check-attr", "-z", "linguist-generated"]).args(PATHS));
        let fields: Vec<&str> = answers.stdout.split_terminator('\0').collect();
        let marked = fields.chunks(3).filter(|answer| ["set", "true"].contains(&answer[2]));
        let mut marked: Vec<&str> = marked.map(|answer| answer[0]).collect();
        marked.sort_unstable();
        prop_assert_eq!(skipped(&sandbox), marked);
    }
}

#[test]
fn a_pattern_for_folders_or_with_braces_skips_no_other_source() {
    let sandbox = Sandbox::on_feature(&[
        ("proofmark.toml", "exclude = [\"out/\"]\n"),
        (".gitattributes", "*.{rb,py} linguist-generated\n"),
    ]);
    sandbox.commit(&[
        ("a.py", SWALLOWED),
        ("out/b.py", SWALLOWED),
        ("tools/out", &format!("#!/usr/bin/env python3\n{SWALLOWED}")),
    ]);
    assert_eq!(
        sandbox.review(&["feature"]).exits(1).places(),
        ["a.py:4", "tools/out:5"]
    );
}

#[test]
fn a_sensitive_pattern_can_take_a_file_back() {
    let config = "sensitive = [\"ledger/*\", \"!ledger/notes.py\"]\n";
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", config)]);
    sandbox.commit(&[
        ("ledger/notes.py", "a = 1\n"),
        ("ledger/sums.py", "b = 1\n"),
    ]);
    let plan = sandbox
        .review(&["feature", "--dry-run", "--seat-command", "false"])
        .json();
    let surfaces = plan["triage"]["surfaces"].as_array().unwrap();
    let paths: Vec<&str> = surfaces
        .iter()
        .map(|it| it["path"].as_str().unwrap())
        .collect();
    assert_eq!(paths, ["ledger/sums.py"]);
}
