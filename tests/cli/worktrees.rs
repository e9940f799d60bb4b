//! `worktree setup` and `cleanup`: one test for each rule of ownership.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::support::{AVERAGE, Origin, Run, Sandbox};

const TREE: &str = "../tree";
const SIDECAR: &str = "../.tree.prreview.json";
const DIFF: &str = "../.tree.prreview.diff";

fn setup(sandbox: &Sandbox) -> Run {
    sandbox.run(&["worktree", "setup", "--branch", "feature", "--path", TREE])
}

fn cleanup(sandbox: &Sandbox) -> Run {
    sandbox.run(&["worktree", "cleanup", "--path", TREE, "--report-saved"])
}

fn with_tree() -> Sandbox {
    let sandbox = Sandbox::with_average();
    setup(&sandbox).exits(0);
    sandbox
}

fn with_pull_tree() -> Sandbox {
    let origin = Origin::new();
    origin
        .run(&["worktree", "setup", "--pr", "12", "--path", TREE])
        .exits(0);
    origin.sandbox
}

fn in_tree(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.git(&[&["-C", TREE], args].concat())
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.repo.join(path)).unwrap()
}

fn left(sandbox: &Sandbox) -> Vec<&'static str> {
    [TREE, SIDECAR, DIFF]
        .into_iter()
        .filter(|path| sandbox.repo.join(path).exists())
        .collect()
}

fn branches(sandbox: &Sandbox) -> String {
    sandbox.git(&["branch", "--list", "pr-*", "--format=%(refname:short)"])
}

#[test]
fn a_branch_gets_a_detached_tree_and_a_pinned_diff() {
    let sandbox = Sandbox::with_average();
    let fork = sandbox.git(&["rev-parse", "main"]);
    let head = sandbox.commit(&[(".gitattributes", "* -diff\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    let base = sandbox.commit(&[("later.txt", "on main\n")]);
    sandbox.git(&["checkout", "-q", "feature"]);

    let tree = setup(&sandbox).exits(0).json();
    assert_eq!(
        [&tree["base"], &tree["mergeBase"], &tree["head"]],
        [&base, &fork, &head]
    );
    assert_eq!(tree["diffCmd"], format!("git diff {base}...{head}"));
    assert_eq!(tree["reviewBranch"], Value::Null);
    assert_eq!(in_tree(&sandbox, &["branch", "--show-current"]), "");
    assert_eq!(read(&sandbox, "../tree/stats.py"), AVERAGE);
    let diff = read(&sandbox, tree["diffFile"].as_str().unwrap());
    assert!(
        diff.starts_with(&format!("## Commits\n\n{head} ")),
        "{diff}"
    );
    assert!(
        diff.contains("A\tstats.py") && diff.contains("+def average"),
        "{diff}"
    );
    assert!(!diff.contains("later.txt"));

    setup(&sandbox).assert_refused(&["already set up"]);
    cleanup(&sandbox).exits(0);
    assert!(left(&sandbox).is_empty());
    assert_eq!(sandbox.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn the_default_place_is_ignored_and_can_be_cleaned_from_inside() {
    let sandbox = Sandbox::with_average();
    let tree = sandbox
        .run(&["worktree", "setup", "--commit", "main"])
        .exits(0)
        .json();
    let path = tree["worktreePath"].as_str().unwrap();
    assert!(path.contains("/repo/.worktrees/review-"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    sandbox
        .run(&[
            "-C",
            path,
            "worktree",
            "cleanup",
            "--path",
            ".",
            "--report-saved",
        ])
        .exits(0);
    assert_eq!(
        fs::read_dir(sandbox.repo.join(".worktrees"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_link_in_the_default_place_is_not_followed() {
    let sandbox = Sandbox::with_average();
    symlink("../home", sandbox.repo.join(".worktrees")).unwrap();
    sandbox
        .run(&["worktree", "setup", "feature"])
        .assert_refused(&["--path"]);
}

#[test]
fn an_empty_or_uncommitted_change_gets_no_tree() {
    let sandbox = Sandbox::on_feature(&[]);
    assert!(
        setup(&sandbox)
            .exits(4)
            .stderr
            .contains("no changes to review")
    );
    sandbox.run(&["worktree", "setup"]).exits(4);
    sandbox.write("new.txt", "untracked\n");
    assert_eq!(
        sandbox.run(&["worktree", "setup"]).exits(0).json()["diffFile"],
        Value::Null
    );
    sandbox
        .run(&["worktree", "setup", "--branch", "new.txt"])
        .assert_refused(&["new.txt"]);
    assert!(left(&sandbox).is_empty() && !sandbox.repo.join(".worktrees").exists());
}

#[test]
fn a_taken_name_is_avoided_and_only_the_recorded_branch_is_deleted() {
    let origin = Origin::new();
    let sandbox = &origin.sandbox;
    sandbox.git(&["branch", "pr-12", "feature"]);
    let tree = origin
        .run(&["worktree", "setup", "12", "--path", TREE])
        .exits(0)
        .json();
    let branch = tree["reviewBranch"].as_str().unwrap();
    assert!(
        branch.starts_with("pr-12-2") && branch.ends_with("-1"),
        "{branch}"
    );
    assert_eq!(in_tree(sandbox, &["branch", "--show-current"]), branch);
    assert_eq!(in_tree(sandbox, &["rev-parse", "HEAD"]), origin.head);

    let naming = |branch| {
        sandbox.run(&[
            "worktree",
            "cleanup",
            "--path",
            TREE,
            "--branch",
            branch,
            "--report-saved",
        ])
    };
    naming("pr-12").assert_refused(&["not the branch"]);
    naming(branch).exits(0);
    assert_eq!(branches(sandbox), "pr-12");
}

#[test]
fn a_branch_that_moved_or_was_remade_or_is_in_use_is_kept() {
    let cases: [(&[&[&str]], &str); 3] = [
        (&[&["commit", "-qm", "Mine", "--allow-empty"]], "has moved"),
        (
            &[
                &["checkout", "--detach"],
                &["branch", "-D", "pr-12"],
                &["branch", "pr-12"],
            ],
            "made it",
        ),
        (
            &[
                &["checkout", "--detach"],
                &["worktree", "add", "../other", "pr-12"],
            ],
            "checked out",
        ),
    ];
    for (commands, why) in cases {
        let sandbox = with_pull_tree();
        commands
            .iter()
            .for_each(|command| drop(in_tree(&sandbox, command)));
        assert!(cleanup(&sandbox).exits(0).says("notes", why), "{why}");
        assert_eq!(branches(&sandbox), "pr-12");
    }
}

#[test]
fn cleanup_waits_for_a_saved_report_on_that_head() {
    let sandbox = with_tree();
    let unvouched = || sandbox.run(&["worktree", "cleanup", "--path", TREE]);
    sandbox
        .review(&[&sandbox.git(&["rev-parse", "main"])])
        .exits(0);
    unvouched().assert_refused(&["--report-saved"]);
    sandbox.review(&["feature"]).exits(0);
    unvouched().exits(0);
}

#[test]
fn a_failed_setup_is_rolled_back() {
    let origin = Origin::new();
    let sandbox = &origin.sandbox;
    // Only the diff, which is the last step, needs a temporary folder.
    fs::remove_dir(sandbox.outside("tmp")).unwrap();
    let attempt = || origin.run(&["worktree", "setup", "--pr", "12", "--path", TREE]);
    attempt().assert_refused(&["temporary folder"]);
    assert!(left(sandbox).is_empty() && branches(sandbox).is_empty());
    fs::create_dir(sandbox.outside("tmp")).unwrap();
    assert_eq!(attempt().exits(0).json()["reviewBranch"], "pr-12");
}

#[test]
fn an_interrupted_setup_is_refused_until_it_is_cleaned_up() {
    let sandbox = with_tree();
    let mut record: Value =
        serde_json::from_str(&read(&sandbox, ".git/proofmark/worktrees.json")).unwrap();
    for claim in record["trees"].as_object_mut().unwrap().values_mut() {
        claim["diffFileIdentity"].take();
        sandbox.write(SIDECAR, claim.to_string());
    }
    sandbox.write(".git/proofmark/worktrees.json", record.to_string());
    for unwritten in [DIFF, "../tree/stats.py", ".git/worktrees/tree/index"] {
        fs::remove_file(sandbox.repo.join(unwritten)).unwrap();
    }
    setup(&sandbox).assert_refused(&["interrupted", "worktree cleanup --path", "--branch ''"]);
    cleanup(&sandbox).exits(0);
    setup(&sandbox).exits(0);
}

#[test]
fn setup_overwrites_nothing() {
    for path in ["../tree/mine", SIDECAR, DIFF] {
        let sandbox = Sandbox::with_average();
        setup(sandbox.write(path, "mine")).assert_refused(&["not Proofmark's"]);
        cleanup(&sandbox).assert_refused(&["not a worktree that"]);
        assert_eq!(
            (read(&sandbox, path).as_str(), left(&sandbox).len()),
            ("mine", 1)
        );
    }
}

#[test]
fn a_forged_sidecar_is_refused() {
    let sandbox = with_pull_tree();
    sandbox.write(SIDECAR, read(&sandbox, SIDECAR).replace("pr-12", "main"));
    cleanup(&sandbox).assert_refused(&["not the sidecar"]);
    assert_eq!(left(&sandbox).len(), 3);
}

#[test]
fn another_worktree_in_the_same_place_is_refused() {
    let sandbox = with_tree();
    sandbox.git(&["worktree", "remove", TREE]);
    sandbox.git(&["worktree", "add", "--detach", TREE, "feature"]);
    cleanup(&sandbox).assert_refused(&["not a worktree that"]);
    assert_eq!(left(&sandbox).len(), 3);
}

#[test]
fn a_replaced_diff_is_kept_even_with_the_same_bytes() {
    let sandbox = with_tree();
    let bytes = read(&sandbox, DIFF);
    fs::remove_file(sandbox.repo.join(DIFF)).unwrap();
    assert!(
        cleanup(sandbox.write(DIFF, bytes))
            .exits(0)
            .says("notes", "is kept")
    );
    assert_eq!(left(&sandbox), [DIFF]);
}

#[test]
fn edits_are_never_discarded() {
    let sandbox = Sandbox::with_average();
    sandbox.commit(&[(".gitignore", "*.log\n")]);
    fs::create_dir(sandbox.repo.join("sub")).unwrap();
    let link = format!("160000,{},sub", sandbox.git(&["rev-parse", "HEAD"]));
    sandbox.git(&["update-index", "--add", "--cacheinfo", &link]);
    sandbox.git(&["commit", "-qm", "Add a submodule"]);
    setup(&sandbox).exits(0);
    in_tree(
        &sandbox,
        &["update-index", "--assume-unchanged", "stats.py"],
    );
    sandbox.write("../tree/staged.txt", "mine");
    in_tree(&sandbox, &["add", "staged.txt"]);
    for gone in ["../tree/staged.txt", "../tree/README.md"] {
        fs::remove_file(sandbox.repo.join(gone)).unwrap();
    }
    for path in ["stats.py", "new.txt", "ignored.log", "sub/inner"] {
        sandbox.write(format!("{TREE}/{path}"), "mine");
    }
    cleanup(&sandbox)
        .assert_refused(&["README.md, ignored.log, new.txt, staged.txt, stats.py, sub"]);
}

#[test]
fn a_commit_is_never_discarded() {
    let sandbox = with_tree();
    in_tree(&sandbox, &["commit", "-qm", "Mine", "--allow-empty"]);
    let mine = in_tree(&sandbox, &["rev-parse", "HEAD"]);
    cleanup(&sandbox).assert_refused(&[&mine[..12]]);
    in_tree(&sandbox, &["checkout", "-q", "HEAD^"]);
    cleanup(&sandbox).assert_refused(&[&mine[..12]]);
    sandbox.git(&["branch", "kept", &mine]);
    cleanup(&sandbox).exits(0);
}

#[test]
fn odd_line_endings_are_no_edit() {
    let sandbox = Sandbox::on_feature(&[("dos.txt", "a\r\n"), ("run.bat", "a\n")]);
    sandbox
        .write(".gitattributes", "*.txt text\n*.bat eol=crlf\n")
        .git(&["add", ".gitattributes"]);
    sandbox.git(&["commit", "-qm", "Set line endings"]);
    setup(&sandbox).exits(0);
    cleanup(&sandbox).exits(0);
}

#[test]
fn a_locked_tree_stays_and_a_tree_that_is_away_is_not_pruned() {
    let sandbox = with_tree();
    sandbox.git(&["worktree", "add", "--detach", "../usb"]);
    fs::rename(sandbox.outside("usb"), sandbox.outside("away")).unwrap();
    sandbox.git(&["worktree", "lock", TREE]);
    cleanup(&sandbox).assert_refused(&["locked"]);
    sandbox.git(&["worktree", "unlock", TREE]);
    fs::remove_dir_all(sandbox.outside("tree")).unwrap();
    cleanup(&sandbox).exits(0);
    assert!(left(&sandbox).is_empty() && !sandbox.repo.join(".git/worktrees/tree").exists());
    assert!(sandbox.repo.join(".git/worktrees/usb/index").exists());
}

#[test]
fn no_hook_or_filter_runs() {
    let sandbox = Sandbox::with_average();
    sandbox.commit(&[(".gitattributes", "*.py filter=spy\n")]);
    let spy = format!("touch {}", sandbox.outside("ran").display());
    for hook in [
        "post-checkout",
        "post-index-change",
        "reference-transaction",
    ] {
        let path = sandbox.repo.join(".git/hooks").join(hook);
        sandbox.write(&path, format!("#!/bin/sh\n{spy}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    for key in ["filter.spy.smudge", "filter.spy.clean", "core.fsmonitor"] {
        sandbox.git(&["config", key, &format!("{spy}; cat")]);
    }
    setup(&sandbox).exits(0);
    assert_eq!(read(&sandbox, "../tree/stats.py"), AVERAGE);
    cleanup(&sandbox).exits(0);
    assert!(!sandbox.outside("ran").exists());
}
