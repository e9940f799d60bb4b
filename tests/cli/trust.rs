//! A review only reads, and neither the change nor git's settings can steer it.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::support::{AVERAGE, Run, SWALLOWED, Sandbox, reply};

fn contents(folder: &Path, all: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if !path.is_dir() {
            all.insert(path.clone(), fs::read(path).unwrap());
        } else if !path.ends_with(".git/proofmark") {
            contents(&path, all);
        }
    }
}

fn script(sandbox: &Sandbox, name: &str, body: &str) -> String {
    let path = sandbox.outside(name);
    sandbox.write(&path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

#[test]
fn a_review_changes_nothing_in_the_work_tree_the_index_the_refs_or_the_objects() {
    let sandbox = Sandbox::with_average();
    sandbox.git(&["update-index", "--split-index"]);
    sandbox
        .write("staged.py", "a = 1\n")
        .git(&["add", "staged.py"]);
    // Rewriting a file as it was makes its index entry stale, which tempts git to refresh it.
    sandbox
        .write("untracked.py", SWALLOWED)
        .write("README.md", "Edited.\n")
        .write("stats.py", AVERAGE);
    let [mut before, mut after] = [BTreeMap::new(), BTreeMap::new()];
    contents(&sandbox.repo, &mut before);
    for scope in [
        &[][..],
        &["uncommitted"],
        &["staged"],
        &["feature"],
        &["HEAD"],
        &["."],
    ] {
        assert!(
            !sandbox
                .review_with(&reply(&["stats.py"], &[]), scope)
                .paths()
                .is_empty()
        );
    }
    contents(&sandbox.repo, &mut after);
    assert!(before == after);
    assert_eq!(fs::read_dir(sandbox.outside("tmp")).unwrap().count(), 0);
}

#[test]
fn git_settings_and_attributes_change_nothing_and_run_nothing() {
    let sandbox = Sandbox::on_feature(&[("a.py", AVERAGE)]);
    sandbox.commit(&[
        ("a.py", SWALLOWED),
        (".gitattributes", "* -diff filter=x linguist-generated\n"),
    ]);
    sandbox.write("café.py", SWALLOWED).write("a.py", SWALLOWED);
    let clean = [
        sandbox.review(&["feature"]).exits(1).stdout,
        sandbox.review(&[]).exits(1).stdout,
    ];

    sandbox.git(&["replace", "feature", "main"]);
    let trap = script(
        &sandbox,
        "hooks/post-index-change",
        &format!("touch {}; cat", sandbox.outside("ran").display()),
    );
    for key in [
        "diff.external",
        "core.fsmonitor",
        "core.pager",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
    ] {
        sandbox.git(&["config", key, &trap]);
    }
    sandbox.git(&[
        "config",
        "core.hooksPath",
        &sandbox.outside("hooks").display().to_string(),
    ]);
    for setting in [
        "diff.noprefix=true",
        "color.ui=always",
        "core.abbrev=5",
        "core.bigFileThreshold=1",
        "filter.x.required=true",
    ] {
        let (key, value) = setting.split_once('=').unwrap();
        sandbox.git(&["config", key, value]);
    }
    let hostile = |scope| Run::of(sandbox.review_command(scope).env("GIT_DIFF_OPTS", "-u0")).stdout;
    assert_eq!([hostile(&["feature"]), hostile(&[])], clean);
    assert!(!sandbox.outside("ran").exists());
}

#[test]
fn a_ref_named_like_an_option_is_only_a_name() {
    let sandbox = Sandbox::with_average();
    sandbox.git(&["update-ref", "refs/heads/--output=x", "main"]);
    sandbox.git(&["update-ref", "refs/tags/--output=y", "main"]);
    for args in [
        &["--base=--output=x"][..],
        &["--base=--output=y"],
        &["refs/heads/--output=x..feature"],
    ] {
        assert_eq!(sandbox.review(args).paths(), ["stats.py"]);
    }
    assert!(!sandbox.repo.join("x").exists() && !sandbox.repo.join("y").exists());
}

#[test]
fn a_committed_bare_repository_is_not_entered() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.git(&["init", "-q", "--bare", "inner"]);
    sandbox.commit(&[]);
    sandbox
        .review(&["-C", "inner", "HEAD"])
        .assert_refused(&["bare repository"]);
}

#[test]
fn a_hook_sees_the_index_that_git_is_about_to_commit() {
    let sandbox = Sandbox::with_average();
    script(
        &sandbox,
        "repo/.git/hooks/pre-commit",
        &format!("{} review staged", env!("CARGO_BIN_EXE_proofmark")),
    );
    sandbox.write("stats.py", SWALLOWED);
    assert!(
        Run::of(sandbox.command("git").args(["commit", "-am", "Save"]))
            .exits(1)
            .stderr
            .starts_with("blocked")
    );
}

#[test]
fn the_number_of_git_processes_does_not_grow_with_the_change() {
    let processes = |files: usize| {
        let sandbox = Sandbox::on_feature(&[]);
        for folder in ["committed", "untracked"] {
            sandbox.commit(&[]);
            for number in 0..files {
                sandbox.write(format!("{folder}/{number}/a.py"), format!("a = {number}\n"));
            }
        }
        let trace = sandbox.outside("trace");
        assert_eq!(
            Run::of(sandbox.review_command(&[]).env("GIT_TRACE", &trace))
                .paths()
                .len(),
            2 * files
        );
        fs::read_to_string(trace)
            .unwrap()
            .matches("built-in: git")
            .count()
    };
    let few = processes(2);
    assert!(few > 0 && few == processes(40));
}
