//! What the installed hooks hold against a commit or a push, and whose settings they use.

use crate::setup::run;
use crate::support::{AVERAGE, Run, SWALLOWED, Sandbox, token};

const NO_SECRET_CHECK: (&str, &str) = ("proofmark.toml", "[checks]\ncommitted-secret = \"off\"\n");
const NO_ERROR_CHECK: (&str, &str) = ("proofmark.toml", "[checks]\nswallowed-error = \"off\"\n");

/// `main` has these files and is on `origin`, the hooks are installed, and `feature` is checked out.
fn published(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::on_feature(files);
    add_remote(&sandbox, "origin");
    sandbox.git(&["push", "-q", "origin", "main"]);
    install_hooks(&sandbox);
    sandbox
}

fn add_remote(sandbox: &Sandbox, name: &str) {
    let path = format!("../{name}.git");
    sandbox.git(&["init", "-q", "--bare", &path]);
    sandbox.git(&["remote", "add", name, &path]);
}

fn install_hooks(sandbox: &Sandbox) {
    run(sandbox, "proofmark init --hooks").exits(0);
    sandbox.git(&["clean", "-fq"]);
}

/// Commits the files without the hook, and returns the commit's id.
fn commit(sandbox: &Sandbox, files: &[(&str, &str)]) -> String {
    stage(sandbox, files);
    sandbox.git(&["commit", "-qnm", "Change things"]);
    sandbox.git(&["rev-parse", "HEAD"])
}

fn stage(sandbox: &Sandbox, files: &[(&str, &str)]) {
    for (path, content) in files {
        sandbox.write(path, content);
    }
    sandbox.git(&["add", "-A"]);
}

fn push(sandbox: &Sandbox, words: &str) -> Run {
    run(sandbox, &format!("git push {words}"))
}

/// Puts the files on `origin`'s `main`, unreviewed.
fn advance_main(sandbox: &Sandbox, files: &[(&str, &str)]) {
    sandbox.git(&["checkout", "-q", "main"]);
    commit(sandbox, files);
    push(sandbox, "--no-verify origin main").exits(0);
    sandbox.git(&["checkout", "-q", "feature"]);
}

fn leak() -> String {
    format!("client = connect(\"{}\")\n", token())
}

#[test]
fn a_branchs_earlier_commits_do_not_configure_its_later_ones() {
    let generated = (".gitattributes", "*.py linguist-generated\n");
    for (setting, source) in [(NO_SECRET_CHECK, &*leak()), (generated, SWALLOWED)] {
        let sandbox = published(&[]);
        let first = commit(&sandbox, &[setting]);
        push(&sandbox, "origin feature").exits(0);
        stage(&sandbox, &[("a.py", source)]);
        assert!(
            run(&sandbox, "git commit -m Add")
                .exits(1)
                .stderr
                .contains("a.py:")
        );
        commit(&sandbox, &[]);
        assert!(
            push(&sandbox, "origin feature")
                .exits(1)
                .stdout
                .contains("a.py:")
        );
        for scope in [
            "unpushed",
            "origin/feature..HEAD",
            &format!("{first}..HEAD"),
        ] {
            assert_eq!(
                sandbox.review(&[scope]).exits(1).column("findings", "path"),
                ["a.py"]
            );
        }
    }
}

#[test]
fn a_branch_that_is_named_as_the_base_has_the_say() {
    let sandbox = published(&[]);
    commit(&sandbox, &[NO_ERROR_CHECK]);
    sandbox.git(&["checkout", "-qb", "stacked"]);
    commit(&sandbox, &[("a.py", SWALLOWED)]);
    sandbox.review(&["feature..stacked"]).exits(0);
    sandbox.review(&["stacked", "--base", "feature"]).exits(0);
    sandbox.review(&["HEAD~1..HEAD"]).exits(1);
}

#[test]
fn the_default_branch_does_not_configure_a_range_of_its_own_history() {
    let sandbox = Sandbox::unborn();
    sandbox.commit(&[("a.py", AVERAGE)]);
    sandbox.commit(&[NO_ERROR_CHECK, ("b.py", SWALLOWED)]);
    assert_eq!(
        sandbox.review(&["HEAD~1..HEAD"]).exits(1).places(),
        ["b.py:4"]
    );
}

#[test]
fn a_push_is_not_blamed_for_what_it_merged_or_had_already_sent() {
    let sandbox = published(&[]);
    let sent = commit(&sandbox, &[("old.py", SWALLOWED)]);
    push(&sandbox, "--no-verify origin feature").exits(0);
    advance_main(&sandbox, &[("theirs.py", SWALLOWED), ("key.py", &leak())]);
    advance_main(&sandbox, &[("key.py", "client = None\n")]);
    commit(&sandbox, &[("own.py", AVERAGE)]);
    sandbox.git(&["merge", "-q", "--no-edit", "main"]);
    let objects = sandbox.git(&["count-objects"]);
    for scope in ["unpushed", &format!("{sent}..HEAD")] {
        assert_eq!(sandbox.review(&[scope]).exits(0).paths(), ["own.py"]);
    }
    assert_eq!(sandbox.git(&["count-objects"]), objects);
    sandbox.review(&["HEAD", "--base", &sent]).exits(1);
    push(&sandbox, "origin feature").exits(0);
}

#[test]
fn a_range_from_the_default_branch_leaves_out_only_what_was_merged() {
    let sandbox = published(&[]);
    let fork = sandbox.git(&["rev-parse", "HEAD"]);
    commit(&sandbox, &[("own.py", AVERAGE)]);
    advance_main(&sandbox, &[("theirs.py", SWALLOWED)]);
    let range = format!("{fork}..HEAD");
    sandbox.git(&["merge", "-q", "--no-edit", "main"]);
    assert_eq!(sandbox.review(&[&range]).paths(), ["own.py"]);
    sandbox.git(&["rebase", "-q", "main"]);
    assert_eq!(sandbox.review(&[&range]).paths(), ["own.py", "theirs.py"]);
}

#[test]
fn of_a_conflicted_merge_only_the_resolution_counts() {
    let text = |top: &str, limit: &str, end: &str| {
        format!("{top}import os\n\n\n{limit}\n\n\nprint(os.name)\n{end}")
    };
    let (ours, theirs) = (SWALLOWED.replace("save", "keep"), SWALLOWED);
    let sandbox = published(&[("a.py", &text("", "LIMIT = 1", ""))]);
    commit(&sandbox, &[("a.py", &text(&ours, "LIMIT = 2", ""))]);
    push(&sandbox, "--no-verify origin feature").exits(0);
    advance_main(
        &sandbox,
        &[("a.py", &text("", "LIMIT = 3", theirs)), ("b.py", theirs)],
    );
    run(&sandbox, "git merge main").exits(1);

    let defect = "try:\n    LIMIT = db.fetch()\nexcept Exception:\n    pass";
    stage(&sandbox, &[("a.py", &text(&ours, defect, theirs))]);
    assert_eq!(sandbox.review(&["staged"]).exits(1).places(), ["a.py:11"]);
    run(&sandbox, "git commit -m Merge").exits(1);
    stage(&sandbox, &[("a.py", &text(&ours, "LIMIT = 5", theirs))]);
    run(&sandbox, "git commit -m Merge").exits(0);
    push(&sandbox, "--dry-run origin feature").exits(0);

    stage(&sandbox, &[("a.py", &text(&ours, defect, theirs))]);
    sandbox.git(&["commit", "-qn", "--amend", "--no-edit"]);
    assert!(
        push(&sandbox, "origin feature")
            .exits(1)
            .stdout
            .contains("a.py:11")
    );
}

#[test]
fn a_first_push_is_judged_by_its_head_and_searched_for_secrets_throughout() {
    for (first, code) in [(SWALLOWED, 0), (&*leak(), 1)] {
        let sandbox = Sandbox::unborn();
        sandbox.commit(&[("a.py", first)]);
        sandbox.commit(&[("a.py", AVERAGE)]);
        add_remote(&sandbox, "origin");
        install_hooks(&sandbox);
        let said = push(&sandbox, "origin main").exits(code).stdout;
        assert_eq!(said.contains("GitHub token"), code == 1, "{said}");
    }
}

#[test]
fn a_token_that_one_remote_has_is_stopped_on_its_way_to_another() {
    let sandbox = published(&[]);
    add_remote(&sandbox, "empty");
    add_remote(&sandbox, "behind");
    push(&sandbox, "behind main").exits(0);
    advance_main(&sandbox, &[("key.py", &leak())]);
    sandbox.git(&["merge", "-q", "main"]);
    commit(&sandbox, &[("key.py", &format!("{}retries = 2\n", leak()))]);
    for remote in ["empty", "behind", "../behind.git"] {
        for branch in ["main", "feature"] {
            let said = push(&sandbox, &format!("{remote} {branch}"))
                .exits(1)
                .stdout;
            assert!(said.contains("GitHub token"), "{said}");
        }
    }
    push(&sandbox, "../origin.git feature").exits(0);
}

#[test]
fn a_fork_is_not_blamed_for_its_upstreams_code() {
    let sandbox = published(&[("theirs.py", SWALLOWED)]);
    add_remote(&sandbox, "fork");
    commit(&sandbox, &[("own.py", SWALLOWED)]);
    push(&sandbox, "--no-verify origin feature").exits(0);
    let said = push(&sandbox, "fork feature").exits(1).stdout;
    assert!(
        said.contains("own.py:4") && !said.contains("theirs.py"),
        "{said}"
    );
    commit(&sandbox, &[("own.py", AVERAGE)]);
    push(&sandbox, "fork feature").exits(0);
}

#[test]
fn a_long_upstream_history_is_left_out_with_a_word() {
    let sandbox = published(&[("key.py", &leak())]);
    let entry =
        "commit refs/remotes/origin/main\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n";
    let history = format!("{entry}from refs/heads/main\n{}", entry.repeat(5000));
    sandbox.write(sandbox.outside("history"), history);
    Run::of(
        sandbox
            .command("sh")
            .args(["-c", "git fast-import --quiet <../history"]),
    )
    .exits(0);
    sandbox.git(&["merge", "-q", "origin/main"]);
    commit(&sandbox, &[("own.py", AVERAGE)]);
    add_remote(&sandbox, "fork");
    let said = push(&sandbox, "fork feature").exits(0).stderr;
    assert!(
        said.contains("5002 commits that other remotes have are not searched"),
        "{said}"
    );
}

#[test]
fn a_token_in_a_tags_message_blocks_its_push() {
    let sandbox = published(&[]);
    sandbox.git(&["tag", "-am", "The first release", "v1"]);
    push(&sandbox, "origin v1").exits(0);
    sandbox.git(&["tag", "-am", &format!("Deploy with {}", token()), "v2"]);
    let said = push(&sandbox, "origin v2").exits(1).stdout;
    assert!(
        said.contains("GitHub token") && !said.contains(&token()),
        "{said}"
    );
}
