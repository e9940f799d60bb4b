//! Secrets that the final diff does not show: in earlier commits, in messages and in large files.

use std::fs;

use crate::support::forge::Forge;
use crate::support::{Run, Sandbox, reply, token};

fn line(token: &str) -> String {
    format!("client = connect('{token}')\n")
}

fn other_token() -> String {
    token().replace('Z', "Y")
}

/// Commits `token` in `a.py`, then its removal. Returns the first commit.
fn add_and_remove(sandbox: &Sandbox, token: &str) -> String {
    let commit = sandbox.commit(&[("a.py", &line(token))]);
    sandbox.commit(&[("a.py", "client = None\n")]);
    commit
}

#[test]
fn a_token_that_a_later_commit_deletes_blocks_in_every_scope_that_has_both() {
    let sandbox = Sandbox::on_feature(&[("a.py", "a = 1\n")]);
    let commit = add_and_remove(&sandbox, &token());
    for scope in [
        &[][..],
        &["feature"],
        &["main..feature"],
        &["unpushed", "--base", "main"],
    ] {
        let run = sandbox.review(scope).exits(1);
        let finding = &run.json()["findings"][0];
        assert_eq!(run.column("findings", "severity"), ["critical"]);
        assert_eq!(
            finding["title"],
            format!("Committed secret: GitHub token, in commit {commit:.12}")
        );
        assert_eq!(
            (&finding["path"], &finding["commit"]),
            (&"a.py".into(), &(*commit).into())
        );
        assert!(run.says("findings", "rotate it. Then rewrite the history"));
        assert!(!run.stdout.contains(&token()));
    }
    sandbox.review(&["HEAD"]).exits(0);
    sandbox.review(&["feature", "--", "README.md"]).exits(4);
}

#[test]
fn a_token_that_a_later_patch_of_a_series_deletes_blocks() {
    let sandbox = Sandbox::on_feature(&[("a.py", "a = 1\n")]);
    let commit = add_and_remove(&sandbox, &token());
    sandbox.commit(&[("b.py", &line(&other_token()))]);
    sandbox.commit(&[("c.py", "c = 1\n")]);
    let series = sandbox.outside("series.patch");
    let series = series.to_str().unwrap();
    for command in [
        &["format-patch", "--stdout", "main"][..],
        &["log", "-p", "main.."],
    ] {
        fs::write(series, sandbox.git(command) + "\n").unwrap();
        let run = sandbox.review(&["--diff", series]).exits(1);
        let in_commit = format!("Committed secret: GitHub token, in commit {commit:.12}");
        let titles = [&*in_commit, "Committed secret: GitHub token"];
        assert_eq!(run.column("findings", "title"), titles);
        assert!(!run.stdout.contains(&token()));
        sandbox
            .run(&["review", "--diff", series, "--format", "markdown"])
            .exits(1);
    }
}

#[test]
fn a_private_key_that_a_later_commit_deletes_blocks() {
    let sandbox = Sandbox::on_feature(&[]);
    let armour = |edge| format!("-----{edge} PRIVATE {}-----\n", "KEY");
    let body = token()[4..].repeat(2);
    sandbox.commit(&[(
        "deploy.pem",
        &format!("{}{body}\n{}", armour("BEGIN"), armour("END")),
    )]);
    sandbox.commit(&[("deploy.pem", "gone\n")]);
    assert_eq!(
        sandbox.review(&[]).exits(1).column("findings", "severity"),
        ["critical"]
    );
}

#[test]
fn a_token_that_only_uncommitted_work_deletes_blocks() {
    let sandbox = Sandbox::on_feature(&[]);
    let commit = sandbox.commit(&[("a.py", &line(&token()))]);
    sandbox.write("a.py", "client = None\n");
    assert_eq!(
        sandbox.review(&[]).exits(1).column("findings", "commit"),
        [commit]
    );
}

#[test]
fn commits_that_undo_each_other_are_not_an_empty_change_and_every_report_is_valid() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("gone/a.py", &line(&token()))]);
    sandbox.git(&["rm", "-q", "gone/a.py"]);
    sandbox.git(&[
        "commit",
        "-qm",
        &format!("Drop it, and use {}", other_token()),
    ]);
    let run = sandbox.review(&["--allow-empty"]).exits(1);
    assert_eq!(run.column("findings", "path"), ["COMMIT_MSG", "gone/a.py"]);
    sandbox
        .review_with(&reply(&[], &[]), &["--allow-empty"])
        .exits(1);

    for format in ["text", "html", "sarif", "github"] {
        let run = sandbox.run(&["review", "--format", format]).exits(1);
        assert!(
            run.stdout.contains("in the message of commit"),
            "{}",
            run.stdout
        );
    }
    let report = sandbox.outside("report");
    for format in ["markdown", "json", "envelope"] {
        fs::write(
            &report,
            sandbox.run(&["review", "--format", format]).exits(1).stdout,
        )
        .unwrap();
        sandbox
            .run(&["validate", report.to_str().unwrap()])
            .exits(0);
    }
}

#[test]
fn the_pre_push_hook_keeps_a_deleted_token_off_the_remote() {
    let sandbox = Sandbox::on_feature(&[("a.py", "client = None\n")]);
    let remote = sandbox.outside("remote.git");
    sandbox.git(&["init", "-q", "--bare", remote.to_str().unwrap()]);
    sandbox.git(&["remote", "add", "origin", remote.to_str().unwrap()]);
    sandbox.git(&["push", "-q", "origin", "main"]);
    add_and_remove(&sandbox, &token());
    sandbox.run(&["init", "--hooks"]).exits(0);

    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_proofmark"))
        .parent()
        .unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let push = Run::of(
        sandbox
            .command("git")
            .args(["push", "origin", "feature"])
            .env("PATH", path),
    );
    assert!(push.exits(1).stdout.contains("GitHub token, in commit"));
    assert_eq!(sandbox.git(&["ls-remote", "origin", "feature"]), "");
}

#[test]
fn a_pull_request_is_told_which_commit_holds_the_token() {
    let sandbox = Sandbox::on_feature(&[("a.py", "client = None\n")]);
    let commit = add_and_remove(&sandbox, &token());
    let forge = Forge::github(sandbox);
    forge.check(&["--post"]).exits(1);
    let summary = forge.summaries().concat();
    assert!(
        summary.contains(&format!("in commit {commit:.12}")),
        "{summary}"
    );
    assert!(!summary.contains(&token()));
}

#[test]
fn an_earlier_version_that_the_clone_lacks_is_unverified() {
    let sandbox = Sandbox::on_feature(&[]);
    let commit = add_and_remove(&sandbox, &token());
    let blob = sandbox.git(&["rev-parse", &format!("{commit}:a.py")]);
    fs::remove_file(
        sandbox
            .repo
            .join(".git/objects")
            .join(&blob[..2])
            .join(&blob[2..]),
    )
    .unwrap();
    let run = sandbox.review(&["feature"]).exits(0);
    assert!(run.says(
        "unverified",
        "this clone lacks earlier versions of 1 file: a.py"
    ));
}

#[test]
fn what_the_base_held_or_the_diff_shows_is_not_reported_for_a_commit() {
    let sandbox = Sandbox::on_feature(&[("old.py", &line(&token()))]);
    add_and_remove(&sandbox, &token());
    sandbox.commit(&[("old.py", &(line(&token()) + "a = 1\n"))]);
    sandbox.commit(&[("old.py", "a = 1\n")]);
    sandbox.review(&[]).exits(0);

    sandbox.commit(&[("b.py", &line(&other_token()))]);
    sandbox.commit(&[("b.py", &format!("a = 1\n{}", line(&other_token())))]);
    assert_eq!(sandbox.review(&[]).exits(1).places(), ["b.py:2"]);
}

#[test]
fn a_merge_is_read_for_what_it_adds_itself() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("b.py", "b = 1\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    add_and_remove(&sandbox, &other_token());
    sandbox.git(&["checkout", "-q", "feature"]);
    sandbox.git(&["merge", "-q", "--no-commit", "main"]);
    let merge = add_and_remove(&sandbox, &token());
    assert_eq!(
        sandbox.review(&[]).exits(1).column("findings", "commit"),
        [merge]
    );
}

#[test]
fn a_dismissal_outlives_a_rebase_and_covers_no_other_token() {
    let sandbox = Sandbox::on_feature(&[]);
    add_and_remove(&sandbox, &token());
    sandbox.review(&[]).exits(1);
    sandbox
        .run(&["dismiss", "F1", "--reason", "revoked"])
        .exits(0);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit(&[("b.py", "b = 1\n")]);
    sandbox.git(&["rebase", "-q", "main", "feature"]);
    sandbox.review(&[]).exits(0);

    sandbox.git(&["reset", "-q", "--hard", "main"]);
    add_and_remove(&sandbox, &other_token());
    sandbox.review(&[]).exits(1);
}

#[test]
fn a_dismissal_covers_no_other_token_on_the_same_line() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", line(&token()));
    sandbox.review(&[]).exits(1);
    sandbox
        .run(&["dismiss", "F1", "--reason", "revoked"])
        .exits(0);
    sandbox.write("a.py", format!("a = 1\n{}", line(&token())));
    sandbox.review(&[]).exits(0);

    sandbox.write("a.py", line(&other_token()));
    for round in [&["--since", "last"][..], &[]] {
        assert_eq!(
            sandbox
                .review(round)
                .exits(1)
                .column("findings", "severity"),
            ["critical"]
        );
    }
}

#[test]
fn a_later_round_keeps_the_finding_until_the_history_is_rewritten() {
    let sandbox = Sandbox::on_feature(&[]);
    add_and_remove(&sandbox, &token());
    sandbox.review(&[]).exits(1);
    assert_eq!(
        sandbox.review(&["--since", "last"]).exits(1).places().len(),
        1
    );
    sandbox.git(&["reset", "-q", "--soft", "main"]);
    sandbox.commit(&[]);
    sandbox.review(&["--since", "last"]).exits(0);
}

#[test]
fn the_checks_level_also_holds_for_commits() {
    for (level, code) in [("off", 0), ("low", 0), ("medium", 1)] {
        let config = format!("[checks]\ncommitted-secret = \"{level}\"\n");
        let sandbox = Sandbox::on_feature(&[("proofmark.toml", &config)]);
        add_and_remove(&sandbox, &token());
        let severities = sandbox
            .review(&[])
            .exits(code)
            .column("findings", "severity");
        assert_eq!(severities.concat(), level.replace("off", ""));
    }
}

#[test]
fn a_secret_in_a_commit_message_is_reported_and_masked() {
    let value = ["Kd9Fh3Lm", "2xPw8Zq7"].concat();
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", "a = 1\n").git(&["add", "a.py"]);
    sandbox.git(&["commit", "-qm", &format!("Set DB_PASSWORD: {value}")]);
    let run = sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(1);
    assert_eq!(run.column("findings", "path"), ["COMMIT_MSG"]);
    assert!(
        sandbox
            .prompts()
            .contains("Set DB_PASSWORD: [masked:password]")
    );
}

#[test]
fn the_number_of_git_processes_does_not_grow_with_the_commits() {
    let processes = |commits: usize| {
        let sandbox = Sandbox::on_feature(&[]);
        add_and_remove(&sandbox, &token());
        for number in 0..commits {
            sandbox.commit(&[("b.py", &format!("b = {number}\n"))]);
        }
        let trace = sandbox.outside("trace");
        Run::of(sandbox.review_command(&[]).env("GIT_TRACE", &trace)).exits(1);
        fs::read_to_string(trace)
            .unwrap()
            .matches("built-in: git")
            .count()
    };
    assert_eq!(processes(2), processes(20));
}

#[test]
fn an_oversized_file_is_searched_for_the_secrets_that_it_gains() {
    let rows = "a row of no interest\n".repeat(110_000);
    let old = format!("{}{rows}", line(&other_token()));
    let sandbox = Sandbox::on_feature(&[("data.txt", &old)]);
    sandbox.write("data.txt", format!("More.\n{old}{}", line(&token())));
    let uncommitted = sandbox.review(&[]).exits(1);
    assert_eq!(uncommitted.places(), ["data.txt:110003"]);
    assert!(!uncommitted.stdout.contains(&token()));

    let commit = sandbox.commit(&[]);
    assert_eq!(
        sandbox.review(&["feature"]).exits(1).places(),
        ["data.txt:110003"]
    );
    let patch = sandbox.outside("a.patch");
    let diff = sandbox.git(&["diff", "-U200000", "main", "feature"]);
    fs::write(&patch, diff + "\n").unwrap();
    let patched = sandbox
        .review(&["--diff", patch.to_str().unwrap()])
        .exits(1);
    assert_eq!(patched.places(), ["data.txt:110003"]);

    sandbox.commit(&[("data.txt", &old), ("a.py", "a = 1\n")]);
    assert_eq!(
        sandbox.review(&[]).exits(1).column("findings", "commit"),
        [commit]
    );
}

#[test]
fn a_token_in_the_message_of_a_patch_blocks() {
    for message in [
        format!("Grüße, und nimm ab heute {}", token()),
        format!("Ü\n\n{}", token()),
    ] {
        let sandbox = Sandbox::on_feature(&[]);
        sandbox.write("a.py", "a = 1\n").git(&["add", "a.py"]);
        sandbox.git(&["commit", "-qm", &message]);
        let commit = sandbox.git(&["rev-parse", "HEAD"]);
        for command in [
            "format-patch --stdout -1",
            "format-patch --stdout --attach -1",
            "show",
        ] {
            let words: Vec<&str> = command.split(' ').collect();
            sandbox.write("../p", sandbox.git(&words) + "\n");
            let run = sandbox.review(&["--diff", "../p"]).exits(1);
            assert_eq!(run.column("findings", "path"), ["COMMIT_MSG"], "{command}");
            assert_eq!(run.column("findings", "commit"), [&*commit]);
        }
    }
}

#[test]
fn a_password_that_only_an_earlier_commit_names_is_masked_though_not_reported() {
    let password = ["admin", "4otter"].concat();
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[(".env", &format!("DB_PASSWORD={password}\n"))]);
    sandbox.git(&["rm", "-q", ".env"]);
    sandbox.commit(&[("a.py", &format!("start(\"{password}\")\n"))]);
    sandbox.write(
        "../p",
        sandbox.git(&["format-patch", "--stdout", "main"]) + "\n",
    );
    for scope in [&[][..], &["--diff", "../p"]] {
        assert!(
            sandbox
                .review_with(&reply(&["a.py"], &[]), scope)
                .places()
                .is_empty()
        );
        let prompts = sandbox.prompts();
        assert!(
            prompts.contains("start(\"[masked:") && !prompts.contains(&password),
            "{prompts}"
        );
    }
}

#[test]
fn a_new_token_in_an_unreadable_file_blocks() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("k.ps1", wide(&line(&token()))).commit(&[]);
    sandbox.write(
        "../p",
        sandbox.git(&["format-patch", "--stdout", "main"]) + "\n",
    );
    for scope in [&[][..], &["--diff", "../p"]] {
        assert_eq!(sandbox.review(scope).exits(1).places(), ["k.ps1:1"]);
    }
    sandbox.write("k.ps1", wide(&(line(&token()) + "exit\n")));
    assert!(sandbox.review(&["uncommitted"]).places().is_empty());
}
