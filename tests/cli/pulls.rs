//! Finding a pull request, fetching it, and reading what surrounds it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::forge::{Fault, Forge, Place, TOKEN, refusal};
use crate::support::{DIVISION, Run, SWALLOWED, Sandbox, Server, finding, one_seat, reply};

const CRITERIA: &str =
    "## Acceptance criteria\n- Gives the mean\n- Takes an empty list\n- Logs each call\n";

pub fn average() -> Forge {
    Forge::github(Sandbox::with_average())
}

pub fn division() -> String {
    reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")])
}

/// A step of a workflow, on the event of a pull request.
pub fn in_actions(forge: &Forge, clone: &Sandbox, args: &[&str]) -> Command {
    let head = forge.sandbox.git(&["rev-parse", "feature"]);
    let event = json!({"pull_request": {"number": 7, "head": {"sha": head, "ref": "feature"}, "base": {"ref": "main"}}});
    fs::write(clone.outside("event.json"), event.to_string()).unwrap();
    let mut command = clone.review_command(args);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_EVENT_PATH", clone.outside("event.json"));
    command
        .env("GITHUB_REPOSITORY", "o/r")
        .env("GITHUB_SERVER_URL", &forge.origin)
        .env("GITHUB_API_URL", forge.api_url());
    command
}

/// Commits to `main`, and gives its new tip.
pub fn advance_main(forge: &Forge, files: &[(&str, &str)]) -> String {
    forge.sandbox.git(&["checkout", "-q", "main"]);
    let tip = forge.sandbox.commit(files);
    forge.sandbox.git(&["push", "-q", "origin", "main"]);
    forge.sandbox.git(&["checkout", "-q", "feature"]);
    tip
}

fn reply_with(key: &str, value: Value) -> String {
    json!({"reviewed": ["stats.py"], "findings": [], key: value}).to_string()
}

/// Puts a shell script first on the command's path.
fn stand_in(sandbox: &Sandbox, command: &mut Command, name: &str, script: &str) {
    let (folder, path) = (sandbox.outside("bin"), std::env::var("PATH").unwrap());
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join(name),
        format!("#!/bin/sh\nPATH='{path}'\n{script}\n"),
    )
    .unwrap();
    fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    command.env("PATH", format!("{}:{path}", folder.display()));
}

#[test]
fn a_number_or_a_url_is_fetched_and_no_other_ref_moves() {
    let forge = average();
    let clone = forge.clone_with(&[]);
    advance_main(&forge, &[("later.py", SWALLOWED)]);
    forge
        .sandbox
        .git(&["push", "-q", "origin", "feature:refs/tags/v1"]);
    let (before, url) = (
        clone.git(&["show-ref", "--head"]),
        format!("{}/o/r/pull/7", forge.origin),
    );
    for word in ["7", "#7", &url, &format!("{url}/files#diff-1")] {
        let run = forge.run(clone.review_command(&[word])).exits(0);
        assert_eq!(run.paths(), ["stats.py"]);
        assert_eq!(
            run.json()["scope"]["head"],
            forge.sandbox.git(&["rev-parse", "feature"])
        );
        assert_eq!(
            [&run.json()["pull"]["url"], &run.json()["pull"]["comments"]],
            [&url, "skipped"]
        );
    }
    let after = clone.git(&["show-ref", "--head"]);
    let (ours, others): (Vec<_>, Vec<_>) = after
        .lines()
        .partition(|it| it.contains(" refs/proofmark/"));
    assert_eq!((ours.len(), others.join("\n")), (2, before));
    assert!(!clone.repo.join(".git/FETCH_HEAD").exists() && !clone.repo.join("stats.py").exists());
    assert!(forge.writes().is_empty());
}

#[test]
fn a_forks_clone_reads_the_base_repository() {
    let forge = average();
    let clone = forge.clone_with(&["--origin", "upstream"]);
    clone.git(&[
        "remote",
        "add",
        "origin",
        clone.outside("me/r.git").to_str().unwrap(),
    ]);
    let run = forge.run(clone.review_command(&["7"])).exits(0);
    assert_eq!(
        (run.paths(), &run.json()["pull"]["project"]),
        (vec!["stats.py".into()], &json!("o/r"))
    );
    assert!(forge.requests().iter().all(|it| !it.path.contains("/me/")));
}

#[test]
fn the_base_is_the_requests_own_even_after_the_merge() {
    let forge = average();
    forge
        .sandbox
        .git(&["push", "-q", "origin", "feature:refs/heads/release/1"]);
    let base = forge.sandbox.git(&["rev-parse", "feature"]);
    forge.state().base_branch = "release/1";
    forge.push(&[("save.py", SWALLOWED)]);
    assert_eq!(forge.check(&[]).exits(1).paths(), ["save.py"]);

    forge
        .sandbox
        .git(&["push", "-q", "origin", "feature:refs/heads/release/1"]);
    forge.state().merged_from = Some(base);
    assert_eq!(forge.check(&[]).exits(1).paths(), ["save.py"]);
}

#[test]
fn what_cannot_be_found_or_trusted_is_refused() {
    let forge = average();
    forge
        .run(forge.sandbox.review_command(&["8"]))
        .assert_refused(&["no pull request 8"]);
    forge.sandbox.review(&["7"]).assert_refused(&["--forge"]);
    forge
        .sandbox
        .review(&["feature", "--post"])
        .assert_refused(&["needs a pull request"]);
    forge.state().claimed_head = Some(forge.sandbox.commit(&[("unpushed.py", "a = 1\n")]));
    forge
        .check(&[])
        .assert_refused(&["refs/pull/7/head is not at"]);
    forge.state().claimed_head = Some("main".into());
    forge.check(&[]).assert_refused(&["no valid head"]);
}

#[test]
fn a_shallow_clone_is_deepened_to_the_merge_base() {
    let forge = average();
    let base = forge.sandbox.git(&["rev-parse", "main"]);
    advance_main(&forge, &[("one.py", SWALLOWED)]);
    advance_main(&forge, &[("two.py", SWALLOWED)]);
    let run = forge
        .run(forge.clone_with(&["--depth=1"]).review_command(&["7"]))
        .exits(0);
    assert_eq!(
        (run.paths(), &run.json()["scope"]["base"]),
        (vec!["stats.py".into()], &json!(base))
    );
}

#[test]
fn a_change_too_large_for_the_diff_api_is_reviewed_and_posted() {
    let forge = average();
    for number in 0..301 {
        forge
            .sandbox
            .write(format!("notes/{number}.txt"), format!("Note {number}.\n"));
    }
    forge.push(&[("z.py", SWALLOWED)]);
    assert_eq!(
        forge
            .ask(
                "GET",
                "/repos/o/r/pulls/7",
                "application/vnd.github.diff",
                Value::Null
            )
            .status,
        406
    );
    assert_eq!(forge.check(&["--post"]).exits(1).paths().len(), 303);
    assert!(
        forge.places()[0].starts_with("z.py RIGHT 4"),
        "{:?}",
        forge.places()
    );
}

#[test]
fn in_ci_the_head_is_reviewed_and_not_the_trial_merge() {
    let forge = average();
    advance_main(&forge, &[("later.py", SWALLOWED)]);
    let (author, head) = (&forge.sandbox, forge.sandbox.git(&["rev-parse", "feature"]));
    author.git(&["checkout", "-qb", "trial", "main"]);
    author.git(&["merge", "-q", "--no-edit", "feature"]);
    author.git(&["push", "-q", "origin", "trial"]);
    forge.state().is_private = true;
    for token in [TOKEN, ""] {
        let clone = forge.clone_with(&["--depth=1", "--branch=trial"]);
        let run = Run::of(in_actions(&forge, &clone, &[]).env("GITHUB_TOKEN", token)).exits(0);
        assert_eq!(
            (run.paths(), &run.json()["scope"]["head"]),
            (vec!["stats.py".into()], &json!(head))
        );
        assert_eq!(
            run.says("notes", "comments were not read"),
            token.is_empty()
        );
    }
}

#[test]
fn a_host_that_only_a_url_names_gets_no_token() {
    let forge = average();
    let mut command = forge
        .sandbox
        .review_command(&[&format!("{}/o/r/pull/7", forge.origin)]);
    Run::of(
        command.envs(["GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN"].map(|name| (name, TOKEN))),
    )
    .exits(0);
    assert!(
        forge
            .requests()
            .iter()
            .all(|it| it.header("authorization").is_none())
    );
}

#[test]
fn the_token_may_come_from_gh() {
    let forge = average();
    forge.state().is_private = true;
    let mut command = forge
        .sandbox
        .review_command(&["7", "--api-url", &forge.api_url()]);
    let host = forge.origin.trim_start_matches("http://");
    stand_in(
        &forge.sandbox,
        &mut command,
        "gh",
        &format!("[ \"$*\" = 'auth token --hostname {host}' ] && echo {TOKEN}"),
    );
    Run::of(&mut command).exits(0);
}

#[test]
fn the_token_is_in_no_argument_prompt_output_or_store() {
    let forge = average();
    forge.state().description = format!("Pasted by mistake: {TOKEN}");
    forge.state().faults.push_back(Fault::Refuse(refusal(
        403,
        &format!("{TOKEN} may not write"),
    )));
    let sandbox = &forge.sandbox;
    let seat = sandbox.seat(&[&division()]);
    let mut command = sandbox.review_command(&one_seat(&seat, &["7", "--post"]));
    let log = sandbox.outside("arguments");
    stand_in(
        sandbox,
        &mut command,
        "git",
        &format!("echo \"$*\" >> {}; exec git \"$@\"", log.display()),
    );
    let run = forge.run(command).exits(3);
    assert!(
        run.stderr.contains("may not write") && sandbox.prompts().contains("Pasted by mistake")
    );
    assert!(
        fs::read_to_string(log)
            .unwrap()
            .contains("refs/pull/7/head")
    );
    assert!(!format!("{run:?}").contains(TOKEN));
    let holders = Run::of(sandbox.command("grep").args(["-rl", TOKEN, ".."]));
    assert_eq!((holders.stdout.as_str(), holders.code), ("", Some(1)));
}

#[test]
fn a_redirect_is_not_followed() {
    let (forge, elsewhere) = (average(), Server::scripted(vec![refusal(200, "")]));
    let moved = Server::scripted(vec![
        refusal(301, "Moved").with_header("location", &elsewhere.url),
    ]);
    let run = forge.run(forge.sandbox.review_command(&[
        "7",
        "--forge",
        "github",
        "--api-url",
        &moved.url,
    ]));
    run.assert_refused(&["301", "--api-url"]);
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn an_issue_past_the_limit_is_named() {
    let forge = average();
    forge.state().description = (1..=6).map(|number| format!("Fixes #{number}. ")).collect();
    assert!(
        forge
            .check(&[])
            .says("unverified", "#6 were not read: a review reads 5 issues")
    );
}

#[test]
fn a_closed_issues_criteria_count_towards_the_verdict() {
    let forge = average();
    assert!(forge.check(&[]).exits(0).says("notes", "no spec available"));
    forge.state().description = "Fixes #1.".into();
    assert!(
        forge
            .check(&[])
            .exits(0)
            .says("unverified", "issue #1 were not read")
    );

    forge.state().issue = Some(CRITERIA.into());
    for (second, statuses, verdict, score, exit) in [
        (
            json!({"id": "AC2", "status": "met"}),
            "met met cut",
            "ship it",
            100,
            0,
        ),
        (
            json!({"id": "AC2", "status": "unmet"}),
            "met unmet cut",
            "needs fixes",
            85,
            1,
        ),
        (
            json!({"id": "AC2", "status": "unmet", "unsafe": true}),
            "met unmet cut",
            "blocked",
            60,
            1,
        ),
        (
            json!({"id": "AC2", "status": "perhaps"}),
            "met unverified cut",
            "ship it",
            90,
            0,
        ),
    ] {
        let judged =
            json!([{"id": "AC1", "status": "met"}, second, {"id": "AC3", "status": "cut"}]);
        let run = forge
            .review_with(&reply_with("criteria", judged), &[])
            .exits(exit);
        assert_eq!(run.column("criteria", "status").join(" "), statuses);
        assert_eq!(
            [&run.json()["verdict"], &run.json()["score"]],
            [&json!(verdict), &json!(score)]
        );
        assert_eq!(run.column("criteria", "source"), ["#1"; 3]);
    }
    assert!(forge.sandbox.prompts().contains("AC2: Takes an empty list"));
}

#[test]
fn a_spec_serves_any_scope() {
    let sandbox = Sandbox::with_average();
    fs::write(sandbox.outside("spec.md"), CRITERIA).unwrap();
    let reply = reply_with(
        "criteria",
        json!([{"id": "AC2", "status": "unmet", "reason": "It raises."}]),
    );
    let run = sandbox
        .review_with(&reply, &["--spec", "../spec.md"])
        .exits(1);
    assert_eq!(
        run.column("criteria", "status"),
        ["unverified", "unmet", "unverified"]
    );
    assert!(run.says("unverified", "AC1") && run.says("criteria", "It raises."));
    sandbox
        .review_with(&reply, &["--spec", "../spec.md", "--fail-on", "blocked"])
        .exits(0);
    sandbox
        .review(&["--spec", "absent.md"])
        .assert_refused(&["absent.md"]);
}

#[test]
fn ci_at_the_head_is_held_against_the_base() {
    for forge in [average(), Forge::gitlab(Sandbox::with_average())] {
        let [base, head] = ["main", "feature"].map(|name| forge.sandbox.git(&["rev-parse", name]));
        forge.state().failed_jobs = vec![(head.clone(), "unit"), (head, "flaky"), (base, "flaky")];
        let run = forge.check(&[]).exits(0);
        assert!(run.says("notes", "did not at the base: unit."), "{run:?}");
        assert!(run.says("notes", "not because of this change: flaky."));
    }
}

#[test]
fn a_point_already_raised_counts_but_is_not_made_again() {
    let forge = average();
    forge.say(
        "stranger",
        "Doesn't this divide by zero on empty input?",
        Place::line("stats.py", 2),
    );
    let run = forge.review_with(&division(), &["--post"]).exits(1);
    assert!(
        run.says("notes", "F1 was already raised by stranger"),
        "{run:?}"
    );
    assert_eq!((forge.summaries().len(), forge.inline().len()), (1, 0));

    let forge = average();
    forge.say(
        "stranger",
        "Could this be called `mean`?",
        Place::line("stats.py", 2),
    );
    forge.review_with(&division(), &["--post"]).exits(1);
    assert_eq!(forge.places(), ["stats.py RIGHT 2-2"]);
}

#[test]
fn the_comments_of_others_are_judged() {
    let forge = average();
    forge.say("stranger", "This leaks a file.", Place::line("stats.py", 1));
    forge.say(
        "maintainer",
        "Floats lose precision.",
        Place::line("stats.py", 2),
    );
    let judged = json!([{"id": "R1", "valid": false, "reason": "It opens none."}, {"id": "R2", "valid": true}]);
    let run = forge
        .review_with(&reply_with("comments", judged), &[])
        .exits(0);
    assert!(
        forge
            .sandbox
            .prompts()
            .contains("R1 at stats.py:1: This leaks a file.")
    );
    assert!(run.says("notes", "stranger on stats.py is not valid: It opens none."));
    assert!(run.says("notes", "maintainer on stats.py is valid"));
}

#[test]
fn only_a_writer_can_dismiss_and_it_holds_in_later_rounds() {
    for forge in [average(), Forge::gitlab(Sandbox::with_average())] {
        forge.review_with(&division(), &["--post"]).exits(1);
        forge.say(
            "stranger",
            "/proofmark dismiss F1 trust me",
            Place::Conversation,
        );
        assert!(
            forge
                .review_with(&division(), &["--post"])
                .exits(1)
                .says("notes", "cannot dismiss F1")
        );

        forge.say(
            "maintainer",
            "Thanks.\r\n/proofmark dismiss F1 never empty\r\n",
            Place::Conversation,
        );
        for note in ["One.\n", "Two.\n"] {
            forge.push(&[("stats.py", &format!("{}# {note}", crate::support::AVERAGE))]);
            let run = forge.review_with(&division(), &["--post"]).exits(0);
            assert_eq!(run.column("dismissed", "reason"), ["never empty"]);
        }
        assert_eq!(forge.inline().len(), 1);
    }
}

#[test]
fn an_id_means_the_same_finding_in_every_round() {
    let (forge, lesser) = (average(), [finding("stats.py", DIVISION, "medium")]);
    let round = || forge.review_with(&reply(&["stats.py", "save.py"], &lesser), &["--post"]);
    round().exits(1);
    forge.push(&[("save.py", SWALLOWED)]);
    let second = round().exits(1);
    assert_eq!(
        [
            second.column("findings", "path"),
            second.column("findings", "id")
        ],
        [["save.py", "stats.py"], ["F2", "F1"]]
    );
    assert!(forge.inline()[1].1.starts_with("**F2 "));

    forge.say(
        "maintainer",
        "/proofmark dismiss F1 never empty",
        Place::line("stats.py", 2),
    );
    assert_eq!(round().exits(1).column("findings", "path"), ["save.py"]);
    forge.push(&[("save.py", "a = 1\n")]);
    round().exits(0);
    forge.push(&[("load.py", "fetch()\n")]);
    let fresh = reply(
        &["load.py", "save.py", "stats.py"],
        &[finding("load.py", "fetch()", "high")],
    );
    let fifth = forge.review_with(&fresh, &["--post"]).exits(1);
    assert_eq!(fifth.column("findings", "id"), ["F3"]);
}
