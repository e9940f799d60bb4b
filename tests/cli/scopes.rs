//! Which commits and files each scope means.

use serde_json::{Value, json};

use crate::support::{Run, SWALLOWED, Sandbox};

/// `feature` is one commit above `main`, which has moved on; one file is staged and one untracked.
fn diverged() -> (Sandbox, String, String) {
    let sandbox = Sandbox::on_feature(&[]);
    let base = sandbox.git(&["rev-parse", "HEAD"]);
    let head = sandbox.commit(&[("app/committed.py", "a = 1\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit(&[("later.py", "b = 1\n")]);
    sandbox.git(&["checkout", "-q", "feature"]);
    sandbox
        .write("staged.py", "c = 1\n")
        .git(&["add", "staged.py"]);
    sandbox.write("app/untracked.py", "d = 1\n");
    (sandbox, base, head)
}

fn clone(sandbox: &Sandbox, options: &[&str]) -> String {
    let (from, to) = (
        format!("file://{}", sandbox.repo.display()),
        sandbox.outside("clone").display().to_string(),
    );
    sandbox.git(&[&["clone", "-q"], options, &[&from, &to]].concat());
    to
}

#[test]
fn each_scope_pins_its_commits_and_lists_its_paths() {
    let (sandbox, base, head) = diverged();
    let committed = ["app/committed.py"];
    let cases: [(&[&str], &str, Value, &[&str]); 10] = [
        (
            &[],
            "working",
            json!([base, null]),
            &["app/committed.py", "app/untracked.py", "staged.py"],
        ),
        (
            &["uncommitted"],
            "uncommitted",
            json!([head, null]),
            &["app/untracked.py", "staged.py"],
        ),
        (&["staged"], "staged", json!([head, null]), &["staged.py"]),
        (&["feature"], "branch", json!([base, head]), &committed),
        (&["main..feature"], "range", json!([base, head]), &committed),
        (&["main..."], "range", json!([base, head]), &committed),
        (&["HEAD"], "commit", json!([base, head]), &committed),
        (
            &["HEAD", "--base", "main"],
            "range",
            json!([base, head]),
            &committed,
        ),
        (
            &["app", "README.md"],
            "paths",
            json!([null, null]),
            &["README.md", "app/committed.py", "app/untracked.py"],
        ),
        (
            &["--", "*.py", ":!app"],
            "working",
            json!([base, null]),
            &["staged.py"],
        ),
    ];
    for (args, kind, ends, paths) in cases {
        let run = sandbox.review(args).exits(0);
        let scope = &run.json()["scope"];
        assert_eq!(
            (&scope["kind"], json!([scope["base"], scope["head"]])),
            (&json!(kind), ends),
            "{args:?}"
        );
        assert_eq!(run.paths(), paths, "{args:?}");
    }
    let text = sandbox.run(&["review", "feature"]).stdout;
    assert!(
        text.contains(&base[..12]) && text.contains(&head[..12]),
        "{text}"
    );
}

#[test]
fn staged_and_committed_scopes_ignore_the_work_tree() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.py", SWALLOWED)]);
    sandbox
        .write("b.py", SWALLOWED.replace("save", "keep"))
        .git(&["add", "b.py"]);
    sandbox.write("a.py", "").write("b.py", "");
    assert_eq!(sandbox.review(&["feature"]).places(), ["a.py:4"]);
    assert_eq!(sandbox.review(&["staged"]).places(), ["b.py:4"]);
}

#[test]
fn the_remote_default_branch_beats_a_stale_local_one() {
    let sandbox = Sandbox::on_feature(&[]);
    let pushed = sandbox.commit(&[("theirs.py", "a = 1\n")]);
    sandbox.git(&["update-ref", "refs/remotes/origin/main", &pushed]);
    sandbox.commit(&[("mine.py", "b = 1\n")]);
    assert_eq!(sandbox.review(&["feature"]).paths(), ["mine.py"]);
}

#[test]
fn the_default_branch_may_have_any_name() {
    let (sandbox, ..) = diverged();
    sandbox.git(&["branch", "-m", "main", "stable"]);
    sandbox.git(&["branch", "aside"]);
    assert_eq!(sandbox.review(&["feature"]).paths(), ["app/committed.py"]);

    sandbox.git(&["branch", "main", "feature"]);
    let clone = clone(&sandbox, &[]);
    sandbox.git(&["-C", &clone, "remote", "set-head", "origin", "stable"]);
    assert_eq!(
        sandbox.review(&["-C", &clone, "aside"]).paths(),
        ["app/committed.py"]
    );

    sandbox.git(&["branch", "-D", "main"]);
    sandbox.git(&["reflog", "expire", "--expire=all", "--all"]);
    sandbox
        .review(&["feature"])
        .assert_refused(&["default branch", "stable", "--base"]);
}

#[test]
fn unpushed_is_what_the_remote_lacks() {
    let (sandbox, _, head) = diverged();
    sandbox.review(&["unpushed"]).assert_refused(&["remote"]);
    sandbox.git(&["update-ref", "refs/remotes/origin/feature", &head]);
    sandbox.review(&["unpushed"]).exits(4);
    sandbox.commit(&[]);
    assert_eq!(
        sandbox.review(&["unpushed"]).paths(),
        ["app/untracked.py", "staged.py"]
    );
}

#[test]
fn a_merge_is_compared_with_its_first_parent_and_a_root_with_nothing() {
    let sandbox = Sandbox::on_feature(&[("a.py", "x = 0\n")]);
    sandbox.commit(&[("a.py", "x = 1\n"), ("side.py", "y = 1\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit(&[("a.py", "x = 2\n"), ("own.py", "z = 1\n")]);
    Run::of(sandbox.command("git").args(["merge", "feature"])).exits(1);
    assert_eq!(
        sandbox
            .review(&["uncommitted"])
            .exits(1)
            .column("findings", "source"),
        ["check:conflict-marker"]
    );
    sandbox.review(&["staged"]).assert_refused(&["unmerged"]);
    sandbox.commit(&[("a.py", SWALLOWED)]);
    assert_eq!(
        sandbox.review(&["HEAD"]).exits(1).paths(),
        ["a.py", "side.py"]
    );
    let root = sandbox.review(&["HEAD~2"]);
    assert_eq!(root.paths(), ["README.md", "a.py"]);
    assert_eq!(root.json()["scope"]["base"], Value::Null);
}

#[test]
fn a_repository_with_no_commit_or_a_plain_folder_can_be_reviewed() {
    let unborn = Sandbox::unborn();
    unborn.review(&[]).exits(4);
    assert_eq!(
        unborn.write("a.py", SWALLOWED).review(&[]).places(),
        ["a.py:4"]
    );

    let plain = Sandbox::folder();
    plain
        .write("app/a.py", SWALLOWED)
        .review(&[])
        .assert_refused(&["not in a git repository"]);
    assert_eq!(plain.review(&["."]).places(), ["app/a.py:4"]);
    assert_eq!(
        plain
            .review(&["-C", "../home", "../repo/app/a.py"])
            .places(),
        ["a.py:4"]
    );
}

#[test]
fn a_detached_head_a_linked_worktree_a_subfolder_and_a_bare_clone_agree() {
    let (sandbox, ..) = diverged();
    let linked = sandbox.outside("linked").display().to_string();
    sandbox.git(&["worktree", "add", "-q", "--detach", &linked, "feature"]);
    sandbox.write(format!("{linked}/new.py"), "e = 1\n");
    assert_eq!(
        sandbox.review(&["-C", &linked]).paths(),
        ["app/committed.py", "new.py"]
    );

    let from_app = |args: &[&str]| {
        Run::of(
            sandbox
                .review_command(args)
                .current_dir(sandbox.repo.join("app")),
        )
        .paths()
    };
    assert_eq!(from_app(&[]), sandbox.review(&[]).paths());
    assert_eq!(
        from_app(&["--", "."]),
        ["app/committed.py", "app/untracked.py"]
    );
    assert_eq!(from_app(&["../staged.py"]), ["staged.py"]);

    let bare = clone(&sandbox, &["--bare"]);
    assert_eq!(
        sandbox.review(&["-C", &bare, "main..feature"]).paths(),
        ["app/committed.py"]
    );
    sandbox
        .review(&["-C", &bare])
        .assert_refused(&["no work tree"]);
}

#[test]
fn a_shallow_clone_is_named_as_the_cause() {
    let (sandbox, ..) = diverged();
    let clone = clone(&sandbox, &["--depth=1", "--no-single-branch"]);
    for scope in ["origin/main...feature", "HEAD", "HEAD~1", "gone..feature"] {
        sandbox
            .review(&["-C", &clone, scope])
            .assert_refused(&["shallow", "git fetch --unshallow"]);
    }
}

#[test]
fn sha256_repositories_work() {
    let sandbox = Sandbox::folder();
    sandbox.git(&["init", "-qb", "main", "--object-format=sha256"]);
    assert_eq!(
        sandbox.write("a.py", SWALLOWED).review(&[]).places(),
        ["a.py:4"]
    );
    sandbox.commit(&[]);
    assert_eq!(sandbox.review(&["HEAD"]).places(), ["a.py:4"]);
}

#[test]
fn an_empty_scope_has_no_verdict() {
    let sandbox = Sandbox::on_feature(&[]);
    let record = sandbox.review(&[]).exits(4).json();
    assert_eq!(
        (&record["verdict"], &record["score"]),
        (&Value::Null, &Value::Null)
    );
    assert!(
        sandbox
            .run(&["review", "--allow-empty"])
            .exits(0)
            .stdout
            .starts_with("nothing to review")
    );
}

#[test]
fn unclear_scopes_are_refused() {
    let (sandbox, ..) = diverged();
    sandbox.review(&["nowhere"]).assert_refused(&["`nowhere`"]);
    sandbox
        .review(&["main..nowhere"])
        .assert_refused(&["`nowhere`"]);
    sandbox
        .review(&["main", "feature"])
        .assert_refused(&["A..B"]);
    sandbox
        .review(&["123"])
        .assert_refused(&["pull request", "--forge"]);
    sandbox
        .review(&["-C", "nowhere"])
        .assert_refused(&["nowhere"]);
    sandbox.git(&["tag", "feature", "main"]);
    sandbox
        .review(&["feature"])
        .assert_refused(&["both a branch and a tag", "refs/heads/feature"]);
    assert_eq!(
        sandbox.review(&["refs/heads/feature"]).paths(),
        ["app/committed.py"]
    );
}

#[test]
fn an_amended_commit_is_read_afresh() {
    let sandbox = Sandbox::with_average();
    sandbox.review(&["feature"]).exits(0);
    sandbox
        .write("stats.py", SWALLOWED)
        .git(&["commit", "-qa", "--amend", "--no-edit"]);
    sandbox.review(&["feature"]).exits(1);
}

#[test]
fn an_unset_variable_is_no_scope_and_no_seat() {
    let sandbox = Sandbox::with_average();
    sandbox.review(&[""]).assert_refused(&["SCOPE"]);
    sandbox
        .review(&["--seat-command", ""])
        .assert_refused(&["--seat-command"]);
}

#[test]
fn a_mistyped_path_is_an_error_and_a_deleted_one_is_not() {
    let sandbox = Sandbox::on_feature(&[("src/a.py", "a = 1\n"), ("old/b.py", "b = 1\n")]);
    sandbox.git(&["rm", "-rq", "old"]);
    sandbox.commit(&[("src/a.py", "a = 2\n"), ("new/c.py", "c = 1\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox
        .review(&["feature", "--allow-empty", "--", "src", "scr/"])
        .assert_refused(&["`scr/`"]);
    assert_eq!(
        sandbox.review(&["feature", "--", "new/", "*.rs"]).paths(),
        ["new/c.py"]
    );
    sandbox.git(&["checkout", "-q", "feature"]);
    let run = sandbox.review(&["feature", "--", "old"]);
    assert_eq!(run.paths(), ["old/b.py"]);
    assert_eq!(
        run.json()["scope"]["label"],
        "feature against main, narrowed to old"
    );
}

#[test]
fn a_slip_on_the_command_line_gets_the_next_step_and_loses_nothing() {
    let sandbox = Sandbox::on_feature(&[("a.py", "a = 1\n")]);
    assert!(
        sandbox
            .run(&["review"])
            .exits(4)
            .stderr
            .contains("name `HEAD`")
    );
    assert!(
        sandbox
            .run(&["review", "--cached"])
            .exits(2)
            .stderr
            .contains("review staged`")
    );
    assert!(
        sandbox
            .write("a.patch", "x\n")
            .review(&["a.patch"])
            .stderr
            .contains("`--diff`")
    );
    sandbox
        .write("a.py", "a = 2\n")
        .review(&["--output", "a.py"])
        .assert_refused(&["overwrite"]);
    assert_eq!(
        std::fs::read_to_string(sandbox.repo.join("a.py")).unwrap(),
        "a = 2\n"
    );
}
