//! `init`, the hooks that it installs, and `completions`.

mod action;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::support::{AVERAGE, Run, SWALLOWED, Sandbox};

/// A folder to be the whole PATH: Proofmark and these programs, and no agent of this machine's.
fn path_with(sandbox: &Sandbox, programs: &[&str]) -> PathBuf {
    let folder = sandbox.outside("bin");
    if fs::create_dir(&folder).is_ok() {
        symlink(env!("CARGO_BIN_EXE_proofmark"), folder.join("proofmark")).unwrap();
    }
    let path = std::env::var_os("PATH").unwrap();
    for name in programs.iter().filter(|name| !folder.join(name).exists()) {
        let found = std::env::split_paths(&path)
            .map(|it| it.join(name))
            .find(|it| it.is_file());
        symlink(found.unwrap(), folder.join(name)).unwrap();
    }
    folder
}

pub fn run(sandbox: &Sandbox, line: &str) -> Run {
    let path = path_with(sandbox, &["git", "sed", "head", "tail"]);
    let (program, args) = line.split_once(' ').unwrap();
    Run::of(
        sandbox
            .command(program)
            .env("PATH", path)
            .args(args.split(' ')),
    )
}

fn stand_in(path: &Path, script: &str) {
    fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.repo.join(path)).unwrap()
}

#[test]
fn what_init_writes_leaves_the_verdict_alone() {
    for (source, code) in [(AVERAGE, 0), (SWALLOWED, 1)] {
        let sandbox = Sandbox::on_feature(&[]);
        sandbox.write("app/a.py", source);
        let outcome = || {
            let run = sandbox.review(&["uncommitted"]).exits(code);
            (
                run.places(),
                run.json()["verdict"].clone(),
                run.json()["score"].clone(),
            )
        };
        let before = outcome();
        run(&sandbox, "proofmark -C app init --workflow").exits(0);
        run(&sandbox, "proofmark init --workflow gitlab").exits(0);
        assert_eq!(outcome(), before);
        assert_eq!(
            sandbox.review(&["uncommitted"]).paths(),
            [
                ".github/workflows/proofmark.yml",
                ".gitlab-ci.yml",
                ".gitlab/proofmark.yml",
                "CODE_REVIEW_RULES.md",
                "app/a.py",
                "proofmark.toml"
            ]
        );
    }
}

#[test]
fn the_starters_examples_work_once_they_are_switched_on() {
    let sandbox = Sandbox::on_feature(&[]);
    run(&sandbox, "proofmark init").exits(0);
    assert!(!sandbox.repo.join(".github").exists());
    assert!(!sandbox.repo.join(".git/hooks/pre-push").exists());
    let (config, rules) = (
        read(&sandbox, "proofmark.toml"),
        read(&sandbox, "CODE_REVIEW_RULES.md"),
    );
    let config: Vec<_> = config
        .lines()
        .filter(|it| !it.starts_with("# "))
        .map(|it| it.replace('#', ""))
        .collect();
    let rows: Vec<_> = rules
        .lines()
        .filter(|it| it.starts_with("| ") && !it.starts_with("| Kind"))
        .collect();
    sandbox.commit(&[
        ("proofmark.toml", &config.join("\n")),
        (
            "CODE_REVIEW_RULES.md",
            &format!("{rules}{}\n", rows.join("\n")),
        ),
    ]);
    sandbox.commit(&[
        ("a.py", SWALLOWED),
        ("b.py", "get(url, verify=False)\n"),
        ("scripts/c.py", SWALLOWED),
    ]);
    let review = sandbox.review(&["HEAD"]).exits(1);
    assert_eq!(review.places(), ["b.py:1", "a.py:4"]);
    assert_eq!(review.column("findings", "severity"), ["high", "medium"]);
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::unborn();
    sandbox
        .write("code_review_rules.MD", "Mine.\n")
        .write(".git/hooks/pre-commit", "mine");
    symlink(sandbox.outside("gone"), sandbox.repo.join("proofmark.toml")).unwrap();
    symlink(sandbox.outside("home"), sandbox.repo.join(".github")).unwrap();
    let said = run(&sandbox, "proofmark init --workflow --hooks")
        .exits(0)
        .stdout;
    assert_eq!(
        said.lines().take(5).collect::<Vec<_>>(),
        [
            "kept   proofmark.toml",
            "kept   code_review_rules.MD, so did not write CODE_REVIEW_RULES.md",
            "kept   .github, so did not write .github/workflows/proofmark.yml",
            "kept   .git/hooks/pre-commit",
            "wrote  .git/hooks/pre-push",
        ]
    );
    assert!(!sandbox.outside("gone").exists() && !sandbox.outside("home/workflows").exists());
    assert_eq!(read(&sandbox, ".git/hooks/pre-commit"), "mine");
    run(&Sandbox::folder(), "proofmark init").assert_refused(&["git init"]);
}

#[test]
fn init_follows_the_remote_and_the_hooks_path() {
    let sandbox = Sandbox::unborn();
    sandbox.git(&["remote", "add", "origin", "git@gitlab.example.invalid:o/r"]);
    sandbox.git(&["config", "core.hooksPath", "../home"]);
    run(&sandbox, "proofmark init --hooks").assert_refused(&["core.hooksPath"]);
    sandbox.git(&["config", "core.hooksPath", "tools/hooks"]);
    let said = run(&sandbox, "proofmark init --hooks --workflow")
        .exits(0)
        .stdout;
    assert!(said.contains("wrote  tools/hooks/pre-push") && said.contains("wrote  .gitlab-ci.yml"));
}

#[test]
fn init_offers_models_without_choosing_showing_or_running_one() {
    let sandbox = Sandbox::unborn();
    assert!(
        run(&sandbox, "proofmark init")
            .exits(0)
            .stdout
            .contains("No model's key")
    );
    let path = path_with(&sandbox, &[]);
    stand_in(&path.join("codex"), ": > \"$HOME/ran\"");
    fs::write(path.join("claude"), "not a program").unwrap();
    let keys = [("GOOGLE_API_KEY", "hush"), ("OPENAI_API_KEY", "")];
    let said = Run::of(sandbox.proofmark(&["init"]).env("PATH", path).envs(keys))
        .exits(0)
        .stdout;
    let offered: Vec<_> = said
        .lines()
        .filter_map(|it| it.split_once("--model ")?.1.split(' ').next())
        .collect();
    assert_eq!(offered, ["gemini/NAME", "agent/codex"]);
    assert!(!said.contains("hush") && !sandbox.outside("home/ran").exists());
    assert_eq!(
        sandbox.review(&["uncommitted"]).json()["status"],
        "checks-only"
    );
}

#[test]
fn the_commit_hook_judges_what_is_being_committed() {
    let sandbox = Sandbox::on_feature(&[("a.py", AVERAGE)]);
    run(&sandbox, "proofmark init --hooks").exits(0);
    sandbox.write("a.py", SWALLOWED);
    run(&sandbox, "git commit --allow-empty -m Nothing").exits(0);
    assert!(
        run(&sandbox, "git commit -am Swallow")
            .exits(1)
            .stderr
            .contains("a.py:4")
    );
}

#[test]
fn the_push_hook_judges_what_is_being_pushed() {
    let sandbox = Sandbox::unborn();
    sandbox.commit(&[("root.py", SWALLOWED)]);
    sandbox.commit(&[("stats.py", AVERAGE)]);
    sandbox.git(&["init", "-q", "--bare", "../remote"]);
    sandbox.git(&["remote", "add", "origin", "../remote"]);
    sandbox.git(&["checkout", "-qb", "bad"]);
    sandbox.commit(&[("bad.py", SWALLOWED)]);
    sandbox.commit(&[("later.py", AVERAGE)]);
    sandbox.git(&["checkout", "-qb", "good", "main"]);
    sandbox.commit(&[("good.py", AVERAGE)]);
    run(&sandbox, "proofmark init --hooks").exits(0);
    let push = |what: &str| run(&sandbox, &format!("git push origin {what}"));

    assert!(push("main").exits(1).stdout.contains("root.py:4"));
    push("main --no-verify").exits(0);
    let refused = push("bad good").exits(1).stdout;
    assert!(
        refused.contains("bad.py:4") && !refused.contains("root.py"),
        "{refused}"
    );
    assert!(push("good").exits(0).stdout.contains("ship it"));
    assert!(push("+bad:good").exits(1).stdout.contains("bad.py:4"));
    for nothing_new in ["main:copy", ":copy", "main"] {
        assert_eq!(push(nothing_new).exits(0).stdout, "");
    }
    run(&sandbox, "git commit --allow-empty -m Nothing").exits(0);
    push("good").exits(0);
}

#[test]
fn completions_load_in_their_shell() {
    let sandbox = Sandbox::folder();
    sandbox.write(
        "script",
        sandbox.run(&["completions", "bash"]).exits(0).stdout,
    );
    let ask = ". ./script; COMP_WORDS=(proofmark ini); COMP_CWORD=1; _proofmark proofmark ini proofmark; echo $COMPREPLY";
    assert_eq!(
        Run::of(sandbox.command("bash").args(["-c", ask])).stdout,
        "init\n"
    );
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(
            sandbox
                .run(&["completions", shell])
                .exits(0)
                .stdout
                .contains("fail-on")
        );
    }
}

#[test]
fn every_command_has_a_man_page() {
    let sandbox = Sandbox::folder();
    assert!(
        sandbox
            .run(&["man"])
            .exits(0)
            .stdout
            .contains(".TH proofmark 1")
    );
    sandbox.run(&["man", "--output", "man1"]).exits(0);
    assert!(read(&sandbox, "man1/proofmark-review.1").contains("exchange"));
}
