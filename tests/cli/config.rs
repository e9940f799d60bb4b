//! Where settings come from, and what a repository may not set.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Run, SWALLOWED, Sandbox, reply};

#[test]
fn a_branch_cannot_configure_its_own_review() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[
        (
            "proofmark.toml",
            "exclude = [\"**/*\"]\nfail_on = \"never\"\n",
        ),
        ("a.py", SWALLOWED),
    ]);
    sandbox.write(
        sandbox.outside("change.patch"),
        sandbox.git(&["diff", "main"]) + "\n",
    );
    for scope in [
        &["feature"][..],
        &["HEAD"],
        &["main..feature"],
        &[],
        &["--diff", "../change.patch"],
    ] {
        assert!(
            sandbox
                .review(scope)
                .exits(1)
                .says("notes", "edits proofmark.toml"),
            "{scope:?}"
        );
    }
}

#[test]
fn the_base_and_the_users_own_edits_do_configure_it() {
    let sandbox = Sandbox::on_feature(&[(
        "proofmark.toml",
        "\u{feff}exclude = [\"old/\"]\r\n[checks]\r\nswallowed-error = \"Medium\"\r\n",
    )]);
    sandbox.commit(&[("old/a.py", SWALLOWED), ("b.py", SWALLOWED)]);
    let run = sandbox.review(&["feature"]).exits(1);
    assert_eq!(
        (run.places(), run.column("findings", "severity")),
        (vec!["b.py:4".into()], vec!["medium".into()])
    );
    assert_eq!(run.file("old/a.py")["coverage"], "skipped");

    sandbox.write("proofmark.toml", "checks.swallowed-error = \"off\"\n");
    assert!(
        sandbox
            .review(&[])
            .exits(0)
            .says("notes", "edits proofmark.toml")
    );
    sandbox.review(&["feature"]).exits(1);
}

/// Files that set the bar, each with a text under which `NOTED` fails a review.
const BINDING: [(&str, &str); 2] = [
    ("proofmark.toml", "checks.debug-leftover = \"high\"\n"),
    (
        "app/CODE_REVIEW_RULES.md",
        "| Kind | Rule | Regex |\n|-|-|-|\n| Flag | No stops | `debugger` |\n",
    ),
];
const NOTED: (&str, &str) = ("app/a.js", "debugger;\n");

#[test]
fn settings_or_rules_that_cannot_be_read_are_not_passed_over() {
    for (path, text) in BINDING {
        for fault in ["is a symlink", "is over 2 MiB"] {
            let sandbox = Sandbox::unborn();
            sandbox.commit(&[("app/real", text)]);
            match fault {
                "is a symlink" => symlink("real", sandbox.repo.join(path)).unwrap(),
                _ => _ = sandbox.write(path, text.to_owned() + &"\n".repeat(2 << 20)),
            }
            sandbox
                .write(NOTED.0, NOTED.1)
                .review(&["uncommitted"])
                .assert_refused(&[path, fault]);

            sandbox.commit(&[]);
            sandbox.git(&["checkout", "-qb", "feature"]);
            sandbox.commit(&[("app/b.js", NOTED.1)]);
            for scope in [&["feature"][..], &[]] {
                sandbox.review(scope).assert_refused(&[path, fault]);
            }
        }
    }
}

#[test]
fn a_symlink_that_a_branch_commits_is_not_the_users_own_edit() {
    for (path, text) in BINDING {
        let sandbox = Sandbox::on_feature(&[(path, text)]);
        fs::remove_file(sandbox.repo.join(path)).unwrap();
        symlink("nowhere", sandbox.repo.join(path)).unwrap();
        sandbox.commit(&[NOTED]);
        let run = sandbox.review(&["--fail-on", "blocked"]).exits(1);
        assert_eq!(run.column("findings", "severity")[0], "high");
    }
}

#[test]
fn a_review_that_skips_every_file_is_not_a_clean_one() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "exclude = [\"old/\"]\n")]);
    sandbox.commit(&[("Cargo.lock", "version = 4\n")]);
    let run = sandbox.review_by("false", &[]).exits(0);
    assert_eq!(
        run.column("unverified", "text"),
        ["Every file is skipped, so none was reviewed (1 file): Cargo.lock."]
    );
    assert_eq!(run.json()["score"], 90);

    sandbox.commit(&[("old/a.py", SWALLOWED), ("b.py", "b = 1\n")]);
    assert_eq!(
        sandbox
            .review_with(&reply(&["b.py"], &[]), &[])
            .exits(0)
            .json()["score"],
        100
    );
}

#[test]
fn flags_beat_variables_which_beat_the_repository_which_beats_the_user() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", SWALLOWED).write(
        "../home/.config/proofmark/config.toml",
        "fail_on = \"never\"\n",
    );
    sandbox.review(&[]).exits(0);
    sandbox
        .write("proofmark.toml", "fail_on = \"blocked\"\n")
        .review(&[])
        .exits(1);
    Run::of(
        sandbox
            .review_command(&[])
            .env("PROOFMARK_FAIL_ON", "never"),
    )
    .exits(0);
    Run::of(
        sandbox
            .review_command(&["--fail-on", "checks"])
            .env("PROOFMARK_FAIL_ON", "never"),
    )
    .exits(1);
}

#[test]
fn only_a_named_model_is_asked() {
    let sandbox = Sandbox::with_average();
    let status = |variable, value: &str| {
        Run::of(sandbox.review_command(&[]).env(variable, value)).json()["status"].clone()
    };
    assert_eq!(status("OPENAI_API_KEY", "present"), "checks-only");
    assert_eq!(status("PROOFMARK_MODEL", ""), "checks-only");
    assert_eq!(
        status(
            "PROOFMARK_SEAT_COMMAND",
            &sandbox.seat(&[&reply(&["stats.py"], &[])])
        ),
        "complete"
    );
}

#[test]
fn a_bad_setting_is_named() {
    let sandbox = Sandbox::with_average();
    for (text, words) in [
        ("\nexclud = []\n", &["line 2", "exclud"][..]),
        ("seat_command = \"touch x\"\n", &["seat_command", "may not"]),
        (
            "base_url = \"http://127.0.0.1:9/v1\"\n",
            &["base_url", "may not"],
        ),
        ("[checks]\nswalowed = \"off\"\n", &["swalowed"]),
        (
            "[checks]\nswallowed-error = \"loud\"\n",
            &["line 2", "loud"],
        ),
        ("exclude = [\"a[\"]\n", &["a["]),
        (
            "limits.change_files = 1\n",
            &["2 files", "limits.change_files"],
        ),
        (
            "limits.change_bytes = 10\n",
            &["10 bytes", "limits.change_bytes"],
        ),
    ] {
        sandbox
            .write("proofmark.toml", text)
            .review(&[])
            .assert_refused(words);
    }
    sandbox
        .review(&["HEAD", "--model", "nobody/x"])
        .assert_refused(&["nobody/x"]);
    sandbox
        .review(&["HEAD", "--model", "openai-chat/x"])
        .assert_refused(&["--base-url"]);
}
