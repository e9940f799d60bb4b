//! `skill --since last` means this branch, or else the default one.

use serde_json::Value;

use crate::support::Sandbox;

/// Reviews a version of the skill that differs by `order`, and gives its digest.
fn review(sandbox: &Sandbox, order: &str) -> Value {
    let front = "---\nname: notes\ndescription: Use when asked to sort notes.\n---\n";
    sandbox.write("notes/SKILL.md", format!("{front}Sort by {order}.\n"));
    sandbox
        .run(&["skill", "notes", "--format", "json"])
        .exits(0)
        .json()["digest"]
        .take()
}

/// The digest of the version that `--since last` compares with, or null.
fn last(sandbox: &Sandbox) -> Value {
    let run = sandbox
        .run(&["skill", "notes", "--since", "last", "--format", "json"])
        .exits(0);
    run.json()["skills"][0]["since"]["digest"].clone()
}

fn checkout(sandbox: &Sandbox, args: &[&str]) {
    sandbox.git(&[&["checkout", "-q"], args].concat());
}

#[test]
fn last_is_this_branchs_review_then_the_default_branchs_and_never_anothers() {
    let sandbox = Sandbox::on_feature(&[]);
    let on_feature = review(&sandbox, "size");
    checkout(&sandbox, &["main"]);
    assert_eq!(last(&sandbox), Value::Null);
    let on_main = review(&sandbox, "date");

    checkout(&sandbox, &["-b", "other"]);
    assert_eq!(last(&sandbox), on_main);
    let on_other = review(&sandbox, "title");

    for (branch, digest) in [
        ("feature", on_feature),
        ("main", on_main),
        ("other", on_other),
    ] {
        checkout(&sandbox, &[branch]);
        assert_eq!(last(&sandbox), digest, "{branch}");
    }
}

#[test]
fn a_detached_head_has_its_own_review_until_it_moves() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("more.txt", "More.\n")]);
    checkout(&sandbox, &["main"]);
    let on_main = review(&sandbox, "date");

    checkout(&sandbox, &["--detach", "feature"]);
    let detached = review(&sandbox, "size");
    assert_eq!(last(&sandbox), detached);
    checkout(&sandbox, &["--detach", "main"]);
    assert_eq!(last(&sandbox), on_main);
}

#[test]
fn a_review_before_the_first_commit_counts_until_a_later_one_replaces_it() {
    let sandbox = Sandbox::unborn();
    let first = review(&sandbox, "date");
    sandbox.commit(&[("README.md", "A project.\n")]);
    assert_eq!(last(&sandbox), first);
    let second = review(&sandbox, "size");
    assert_eq!(last(&sandbox), second);
}
