//! `--verify`.

use std::fs;

use crate::support::{Run, Sandbox, token};

/// Fails, as a compiler would, on each line that says `broken`.
const CHECK: &str = "! grep -Hn broken *.txt";

fn breaking() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[("b.txt", "one\ntwo\n")]);
    sandbox.commit(&[("a.txt", "fine\n"), ("b.txt", "one\nbroken\n")]);
    sandbox
}

#[test]
fn a_failure_that_the_change_brought_is_a_finding() {
    let run = breaking().review(&["feature", "--verify", CHECK]);
    assert_eq!(run.places(), ["b.txt:2"]);
    assert_eq!(run.column("findings", "source"), ["verify:command"]);
    assert_eq!(run.column("findings", "severity"), ["high"]);
    assert!(run.column("findings", "impact")[0].ends_with("b.txt:2:broken"));
}

#[test]
fn output_that_names_no_line_cites_a_whole_path() {
    let sandbox = Sandbox::on_feature(&[("test.sh", "true\n")]);
    sandbox.git(&["rm", "-q", "test.sh"]);
    assert_eq!(
        sandbox
            .review(&["staged", "--verify", "sh test.sh"])
            .places(),
        ["test.sh:null"]
    );
}

#[test]
fn a_pass_is_a_note_however_much_it_prints() {
    let run = breaking()
        .review(&["--verify", "yes | head -c 30000000"])
        .exits(0);
    assert!(run.says("notes", "passes with the change") && run.places().is_empty());
}

#[test]
fn a_failure_at_both_ends_is_no_finding_and_no_pass() {
    let run = breaking()
        .review(&["--verify", "echo 2 failed; false"])
        .exits(3);
    assert_eq!(run.places(), [""; 0]);
    assert!(run.says("unverified", "at the base too") && run.says("unverified", "2 failed"));
}

#[test]
fn a_new_test_that_fails_is_a_finding_which_nothing_dismisses() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("new_test.sh", "echo FAILED; exit 1\n")]);
    let verify = ["--verify", "sh ./new_test.sh"];
    assert_eq!(
        sandbox
            .review(&verify)
            .exits(1)
            .column("findings", "source"),
        ["verify:command"]
    );
    sandbox
        .run(&["dismiss", "F1", "--reason", "flaky"])
        .assert_refused(&["failing command"]);

    // Only the command can say that it passes again.
    sandbox.commit(&[("new_test.sh", "exit 0\n")]);
    sandbox.review(&["--since", "last"]).exits(1);
    sandbox
        .review(&[&["--since", "last"], &verify[..]].concat())
        .exits(0);
}

#[test]
fn a_run_that_shows_nothing_leaves_the_review_incomplete() {
    let sandbox = breaking();
    fs::write(
        sandbox.outside("patch"),
        sandbox.git(&["diff", "main"]) + "\n",
    )
    .unwrap();
    let cases: [(&[&str], &str); 4] = [
        (
            &["--verify", "sleep 60", "--verify-timeout", "1"],
            "--verify-timeout",
        ),
        (&["--verify", "./no-such-program"], "could not start"),
        (&["--verify", "true", "--diff", "../patch"], "no checkout"),
        (&["--verify", "false", "a.txt"], "no base"),
    ];
    for (args, words) in cases {
        let run = sandbox.review(args);
        assert_eq!(run.json()["status"], "incomplete", "{args:?}");
        assert!(
            run.says("unverified", words) && run.places().is_empty(),
            "{run:?}"
        );
    }
}

#[test]
fn the_clone_holds_uncommitted_work_and_does_not_lead_back() {
    let sandbox = breaking();
    sandbox.git(&["remote", "add", "origin", "../elsewhere"]);
    sandbox.write("new.txt", "new\n");
    let state = || {
        [
            "for-each-ref",
            "worktree list",
            "status --short",
            "count-objects -v",
        ]
        .map(|words| sandbox.git(&words.split(' ').collect::<Vec<_>>()))
    };
    let before = state();
    let command = format!(
        "git fsck && git cat-file -e HEAD:new.txt && test -z \"$(git remote; git status -s)\" \
         && ! grep -r {0} .git && ! env | grep {0} && git tag made && rm a.txt new.txt",
        sandbox.repo.display()
    );
    let mut review = sandbox.review_command(&["--verify", &command]);
    let run = Run::of(review.env("GIT_DIR", sandbox.repo.join(".git")));
    assert!(run.says("notes", "passes with the change"), "{run:?}");
    assert_eq!(state(), before);
    assert_eq!(fs::read_dir(sandbox.outside("tmp")).unwrap().count(), 0);
}

#[test]
fn secrets_reach_neither_the_command_nor_the_report() {
    let sandbox = breaking();
    fs::write(sandbox.outside("home/note"), token()).unwrap();
    let command = format!("echo \"<$DEPLOY_KEY$INNOCENT$PLAIN>\"; cat ~/note; {CHECK}");
    let mut review = sandbox.review_command(&["--verify", &command]);
    let run = Run::of(
        review
            .env("DEPLOY_KEY", "k")
            .env("INNOCENT", token())
            .env("PLAIN", "kept"),
    );
    assert!(
        run.says("findings", "<kept>") && run.says("findings", "[masked:"),
        "{run:?}"
    );
    assert!(!run.stdout.contains(&token()));
}

#[test]
fn only_a_flag_starts_the_command() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "verify = \"touch ~/ran\"\n")]);
    sandbox
        .write("a.txt", "a\n")
        .review(&[])
        .assert_refused(&["verify"]);
    breaking()
        .review(&["--verify", " "])
        .assert_refused(&["--verify"]);
    assert!(!sandbox.outside("home/ran").exists());
}

#[test]
fn a_dry_run_or_a_wait_for_replies_runs_nothing() {
    let sandbox = breaking();
    for args in [&["--dry-run"][..], &["--exchange", "../exchange"]] {
        let run = sandbox.review(&[args, &["--verify", "touch ~/ran"]].concat());
        assert!(
            run.code != Some(2) && !sandbox.outside("home/ran").exists(),
            "{run:?}"
        );
    }
}
