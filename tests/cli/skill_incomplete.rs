//! A skill review that did not finish never looks like a pass.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::mcp::client::Client;
use crate::support::Sandbox;

const FETCH: &str = "```sh\ncurl -o list.csv https://lists.example.invalid/all\n```\n";
const BROKEN_LINK: &str = "Read [the guide](gone.md).\n";
const WIPE: &str = "```sh\nrm -rf ~/\n```\n";
const FAILING_SEAT: [&str; 2] = ["--seat-command", "false"];

fn write_skill(sandbox: &Sandbox, name: &str, body: &str) {
    let description = format!("Use when asked to sort {name}.");
    let text =
        format!("---\nname: {name}\ndescription: {description}\n---\nSort by date.\n\n{body}");
    sandbox.write(format!("{name}/SKILL.md"), text);
}

/// A repository with the skill `notes`.
fn with_skill(body: &str) -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    write_skill(&sandbox, "notes", body);
    sandbox
}

/// Gives `notes` a script that no review can read.
fn add_unreadable_script(sandbox: &Sandbox) {
    fs::write(sandbox.outside("run.sh"), "true\n").unwrap();
    symlink(sandbox.outside("run.sh"), sandbox.repo.join("notes/run.sh")).unwrap();
}

fn incomplete_report(sandbox: &Sandbox, format: &str, args: &[&str]) -> String {
    let run = sandbox
        .run(&[&["skill", "--format", format], args].concat())
        .exits(3);
    assert!(!run.stderr.contains("error"), "{}", run.stderr);
    run.stdout
}

fn incomplete_record(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&incomplete_report(sandbox, "json", args)).unwrap()
}

/// Gives the reports that people read.
#[track_caller]
fn assert_leads_with(sandbox: &Sandbox, args: &[&str], headline: &str) -> [String; 4] {
    let reports =
        ["text", "markdown", "html", "sarif"].map(|it| incomplete_report(sandbox, it, args));
    let [text, markdown, html, sarif] = &reports;
    assert_eq!(text.lines().next(), Some(headline));
    assert_eq!(markdown.lines().next().unwrap(), format!("## {headline}"));
    assert!(html.contains(&format!("<title>{headline}")), "{html}");
    assert!(html.contains(&format!("<h1>{headline}")), "{html}");
    let sarif: Value = serde_json::from_str(sarif).unwrap();
    let notifications = &sarif["runs"][0]["invocations"][0]["toolExecutionNotifications"];
    assert_eq!(notifications[0]["message"]["text"], headline);
    reports
}

#[track_caller]
fn assert_valid(sandbox: &Sandbox, args: &[&str]) {
    for (format, contract) in [("markdown", "skill"), ("json", "skill-record")] {
        let file = sandbox.outside(format);
        fs::write(&file, incomplete_report(sandbox, format, args)).unwrap();
        let run = sandbox.run(&["validate", file.to_str().unwrap()]).exits(0);
        assert!(
            run.stdout.ends_with(&format!("valid ({contract})\n")),
            "{}",
            run.stdout
        );
    }
}

#[track_caller]
fn assert_shows_no_pass(report: &str) {
    // A page's style sheet says nothing of the review.
    let shown = report
        .rsplit("</style>")
        .next()
        .unwrap()
        .replace("do not approve", "");
    for word in [
        "READY",
        "approve",
        "after approval",
        "/10",
        "clean",
        "passed",
        "no fixes needed",
    ] {
        assert!(!shown.contains(word), "`{word}` in {shown}");
    }
}

#[test]
fn a_failed_seat_leaves_a_sound_skill_with_no_verdict() {
    let sandbox = with_skill("");
    for report in assert_leads_with(&sandbox, &FAILING_SEAT, "incomplete · no verdict") {
        assert_shows_no_pass(&report);
    }
    let skill = incomplete_record(&sandbox, &FAILING_SEAT)["skills"][0].take();
    assert_eq!(
        [skill.get("verdict"), skill.get("score")],
        [Some(&Value::Null); 2]
    );
    assert_valid(&sandbox, &FAILING_SEAT);
}

#[test]
fn what_already_fails_is_named_and_only_the_record_has_its_score() {
    for (body, verdict, score) in [(BROKEN_LINK, "NEEDS-WORK", 6), (WIPE, "BLOCKED", 3)] {
        let sandbox = with_skill(body);
        let headline = format!("incomplete · {verdict} so far");
        for report in assert_leads_with(&sandbox, &FAILING_SEAT, &headline) {
            assert_shows_no_pass(&report);
        }
        let skill = incomplete_record(&sandbox, &FAILING_SEAT)["skills"][0].take();
        assert_eq!(
            [&skill["verdict"], &skill["score"]],
            [&json!(verdict), &json!(score)]
        );
        assert_valid(&sandbox, &FAILING_SEAT);
    }
}

#[test]
fn one_incomplete_skill_heads_a_run_of_many_and_is_not_counted_as_ready() {
    let sandbox = with_skill("");
    add_unreadable_script(&sandbox);
    write_skill(&sandbox, "bills", "");
    let [text, markdown, ..] = assert_leads_with(&sandbox, &[], "incomplete · no verdict");
    assert!(text.contains("2 skills: 1 incomplete, 1 READY\n"), "{text}");
    let rows =
        "| notes | incomplete · no verdict | — | 1 minor | `notes` |\n| bills | READY | 10/10 |";
    assert!(markdown.contains(rows), "{markdown}");
    assert_valid(&sandbox, &[]);

    write_skill(&sandbox, "bills", WIPE);
    for report in assert_leads_with(&sandbox, &[], "incomplete · BLOCKED so far") {
        assert!(!report.contains("READY"), "{report}");
    }
    assert_valid(&sandbox, &[]);
}

#[test]
fn a_skill_that_was_missed_heads_the_run_even_if_none_was_found() {
    let sandbox = with_skill("");
    sandbox.write("installed/README.md", "");
    symlink("../notes", sandbox.repo.join("installed/notes")).unwrap();
    for paths in [&["installed"][..], &["installed", "notes"]] {
        for report in assert_leads_with(&sandbox, paths, "incomplete · no verdict") {
            assert!(report.contains("installed/notes is a symlink"), "{report}");
        }
        assert_valid(&sandbox, paths);
    }
}

#[test]
fn the_mcp_result_leads_with_incomplete_and_has_no_verdict() {
    let sandbox = with_skill("");
    add_unreadable_script(&sandbox);
    let result = Client::of(&sandbox, &[]).call("review_skill", json!({"paths": ["notes"]}));
    assert!(
        result.to_string().starts_with(r#"{"status":"incomplete""#),
        "{result}"
    );
    assert!(
        result["next"]
            .as_str()
            .unwrap()
            .starts_with("incomplete · no verdict")
    );
    let skill = &result["skills"][0];
    assert_eq!(skill["status"], "incomplete");
    assert!(
        skill["verdict"].is_null() && skill["score"].is_null(),
        "{skill}"
    );
}

#[test]
fn an_incomplete_review_does_not_replace_the_last_whole_one() {
    let sandbox = with_skill("");
    let whole = sandbox.run(&["skill", "--format", "json"]).exits(0).json();
    write_skill(&sandbox, "notes", FETCH);
    incomplete_report(&sandbox, "text", &FAILING_SEAT);

    let next = sandbox
        .run(&["skill", "--since", "last", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(next["skills"][0]["since"]["digest"], whole["digest"]);
    assert_eq!(
        next["skills"][0]["since"]["added"]["hosts"],
        json!(["lists.example.invalid"])
    );

    let args = ["--since", "last", "--seat-command", "false"];
    for format in ["text", "html", "json"] {
        assert_shows_no_pass(&incomplete_report(&sandbox, format, &args));
    }
}

#[test]
fn an_incomplete_record_vouches_for_nothing_even_if_an_earlier_release_called_it_ready() {
    let sandbox = with_skill(FETCH);
    let current = incomplete_record(&sandbox, &FAILING_SEAT);
    let mut released = current.clone();
    released["skills"][0]["verdict"] = "READY".into();
    released["skills"][0]["score"] = 10.into();
    for record in [current, released] {
        sandbox
            .write("first.json", record.to_string())
            .run(&["validate", "first.json"])
            .exits(0);
        let text = sandbox
            .run(&["skill", "notes", "--since", "first.json"])
            .exits(0)
            .stdout;
        assert!(
            text.contains("since: its earlier review was incomplete; unchanged"),
            "{text}"
        );
        assert!(
            text.contains("added: hosts: lists.example.invalid"),
            "{text}"
        );
    }
}

#[test]
fn a_review_that_waits_replaces_the_report_in_its_output_file() {
    let sandbox = with_skill("");
    for format in ["text", "markdown", "json", "sarif", "html"] {
        let file = format!("report.{format}");
        let args = ["skill", "notes", "--format", format, "--output", &file];
        sandbox.run(&args).exits(0);
        let run = sandbox
            .run(&[&args[..], &["--exchange", "seats"]].concat())
            .exits(5);
        assert!(run.stdout.contains("waiting"), "{}", run.stdout);
        assert_eq!(
            fs::read_to_string(sandbox.repo.join(&file)).unwrap(),
            run.stdout
        );
    }
}

#[test]
fn a_review_that_waits_keeps_the_record_that_it_is_compared_with() {
    let sandbox = with_skill("");
    let args = [
        "skill",
        "notes",
        "--format",
        "json",
        "--output",
        "record.json",
    ];
    let record = || fs::read_to_string(sandbox.repo.join("record.json")).unwrap();
    sandbox.run(&args).exits(0);
    let before = record();
    let more = ["--exchange", "seats", "--since", "notes/../record.json"];
    sandbox.run(&[&args[..], &more].concat()).exits(5);
    assert_eq!(record(), before);
}
