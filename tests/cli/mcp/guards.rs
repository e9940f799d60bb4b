//! What no client can make the server do.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::SKILL;
use super::client::{Client, Era};
use crate::support::forge::{Forge, TOKEN};
use crate::support::{Sandbox, Server, eventually, token};

#[test]
fn the_tool_list_is_small_and_follows_the_permissions() {
    let sandbox = Sandbox::with_average();
    let (plain, free) = (
        Client::of(&sandbox, &[]),
        Client::of(&sandbox, &["--allow-verify", "--allow-post"]),
    );
    let names = |hint: &str, client: &Client| -> Vec<String> {
        let tools = client
            .tools
            .iter()
            .filter(|tool| tool["annotations"][hint].as_bool().unwrap());
        tools
            .map(|tool| tool["name"].as_str().unwrap().into())
            .collect()
    };
    assert_eq!(plain.tools.len(), 7);
    assert!(json!(plain.tools).to_string().len() < 11_000);
    assert_eq!(
        names("readOnlyHint", &plain),
        ["take_seat", "validate_report", "tally"]
    );
    assert_eq!(names("destructiveHint", &plain), [""; 0]);
    assert_eq!(
        names("destructiveHint", &free),
        ["review", "answer_seat", "loop_turn"]
    );
    for (tool, argument) in [
        ("review", "verify"),
        ("review", "post"),
        ("loop_turn", "verify"),
    ] {
        let has = |client: &Client| {
            client.tool(tool)["inputSchema"]["properties"]
                .get(argument)
                .is_some()
        };
        assert!(has(&free) && !has(&plain));
    }
    assert_eq!(plain.tool("review")["inputSchema"].get("required"), None);
}

#[test]
fn a_command_runs_only_with_permission() {
    let sandbox = Sandbox::with_average();
    let (ran, mut plain) = (sandbox.outside("ran"), Client::of(&sandbox, &[]));
    let verify = format!("touch {}", ran.display());
    plain.assert_refused(
        "review",
        json!({"verify": verify, "checks_only": true}),
        "--allow-verify",
    );
    plain.assert_refused(
        "loop_turn",
        json!({"task": "a", "verify": verify}),
        "--allow-verify",
    );
    for name in ["seat_command", "model", "base_url", "editor"] {
        plain.assert_refused("review", json!({name: verify}), "has no argument");
    }
    assert_eq!(
        plain.ask("tools/call", json!({"name": "run"}))["error"]["code"],
        -32602
    );

    // Nor does a call that another server stored bring its permission along.
    let mut free = Client::of(&sandbox, &["--allow-verify"]);
    let waiting = free.call("review", json!({"verify": verify, "tier": "quick"}));
    let answer = json!({"name": waiting["pending"][0]["name"], "reply": {"reviewed": ["stats.py"], "findings": []}});
    plain.assert_refused("answer_seat", answer.clone(), "--allow-verify");
    assert!(!ran.exists());
    assert_eq!(free.call("answer_seat", answer)["status"], "complete");
    assert!(ran.exists());
    free.assert_refused("review", json!({"verify": " "}), "blank");
}

#[test]
fn a_review_is_posted_only_with_permission() {
    let forge = Forge::github(Sandbox::with_average());
    let start = |flags: &[&str]| {
        let mut command = forge.sandbox.proofmark(flags);
        command
            .env("PROOFMARK_API_URL", forge.api_url())
            .env("PROOFMARK_FORGE", "github")
            .env("GITHUB_TOKEN", TOKEN);
        Client::start(command, Era::Stateless)
    };
    let (mut plain, post) = (start(&["mcp"]), json!({"scope": ["7"], "post": true}));
    plain.assert_refused("review", post.clone(), "--allow-post");
    assert_eq!(
        plain.finish("review", json!({"scope": ["7"]}), &super::division())["verdict"],
        "blocked"
    );
    assert!(forge.writes().is_empty());
    assert!(
        start(&["mcp", "--allow-post"]).call("review", post)["notes"]
            .to_string()
            .contains("Posted: ")
    );
    assert_eq!(forge.summaries().len(), 1);
}

#[test]
fn only_a_pull_request_of_a_remote_is_asked_for() {
    let missing = || Server::answering(|_| crate::support::forge::refusal(404, "Not Found"));
    let (sandbox, ours, other) = (Sandbox::with_average(), missing(), missing());
    let origin = |server: &Server| server.url.trim_end_matches("/v1").to_owned();
    sandbox.git(&[
        "remote",
        "add",
        "origin",
        &format!("{}/o/r.git", origin(&ours)),
    ]);
    sandbox.git(&["remote", "add", "local", "../o/r.git"]);
    let mut client = Client::of(&sandbox, &[]);
    for (server, project) in [(&other, "o/r"), (&ours, "o/another"), (&ours, "mount/o/r")] {
        let url = format!("{}/{project}/pulls/7", origin(server));
        client.assert_refused("review", json!({"scope": [url]}), "outside the repository");
        client.assert_refused(
            "review",
            json!({"scope": ["7", url]}),
            "outside the repository",
        );
    }
    assert!(ours.requests().is_empty() && other.requests().is_empty());
    let url = format!("{}/o/r/pulls/7", origin(&ours));
    client.assert_refused("review", json!({"scope": [url]}), "has no pull request 7");
}

#[test]
fn every_name_is_confined_to_the_repository() {
    let sandbox =
        Sandbox::on_feature(&[("tax/SKILL.md", &format!("{SKILL}\nSee [more](more.md).\n"))]);
    let away = sandbox.outside("away");
    fs::create_dir(&away).unwrap();
    fs::write(away.join("SKILL.md"), SKILL).unwrap();
    symlink(&away, sandbox.repo.join("link")).unwrap();
    symlink(away.join("SKILL.md"), sandbox.repo.join("SKILL.md")).unwrap();
    let mut command = sandbox.proofmark(&["mcp", "-C", "repo"]);
    command.current_dir(sandbox.outside(""));
    let mut client = Client::start(command, Era::Stateless);
    let absolute = away.to_str().unwrap();
    for path in [
        "..",
        "../away",
        "../none",
        absolute,
        "link",
        "link/SKILL.md",
        "link/..",
        "SKILL.md",
        "none/../link",
        ".git/config",
    ] {
        client.assert_refused("review", json!({"scope": [path]}), "outside");
        client.assert_refused("review", json!({"paths": [path]}), "outside");
        client.assert_refused("review_skill", json!({"paths": ["tax", path]}), "outside");
        client.assert_refused("validate_report", json!({"path": path}), "outside");
        client.assert_refused(
            "loop_turn",
            json!({"task": "a", "scope": [path]}),
            "outside",
        );
        client.assert_refused("take_seat", json!({"name": path}), "no pending seat");
        client.assert_refused(
            "answer_seat",
            json!({"name": path, "reply": {}}),
            "no pending seat",
        );
    }
    client.assert_refused(
        "loop_turn",
        json!({"task": "../../../away/a"}),
        "cannot name a task",
    );
    client.assert_refused(
        "review",
        json!({"base": format!("--output={absolute}/a")}),
        "--output",
    );
    client.assert_refused(
        "review",
        json!({"scope": [format!("../{}", token())]}),
        "[masked:",
    );
    assert_eq!(fs::read_dir(&away).unwrap().count(), 1);

    // A citation must not tell whether a file out there exists, or how long it is.
    let report = sandbox
        .run(&["skill", "tax", "--format", "markdown"])
        .stdout;
    let judged = client.call(
        "validate_report",
        json!({"text": report.replace("tax/SKILL.md", "link/SKILL.md")}),
    );
    assert!(
        judged["violations"]
            .to_string()
            .contains("outside the repository"),
        "{judged}"
    );

    Sandbox::folder()
        .run(&["mcp"])
        .assert_refused(&["git repository", "-C"]);
    assert_eq!(sandbox.run(&["mcp"]).exits(0).stdout, "");
}

#[test]
fn cancelling_a_call_or_closing_the_input_stops_every_child() {
    let sandbox = Sandbox::with_average();
    let pid_file = sandbox.outside("pid");
    let seat = format!(
        "echo noise; sleep 300 & echo $! > {}; wait",
        pid_file.display()
    );
    let pid = || fs::read_to_string(&pid_file).unwrap_or_default();
    let is_dead = || sandbox.has_ended(&pid());
    for (era, cancels) in [
        (Era::Handshake, true),
        (Era::Stateless, true),
        (Era::Handshake, false),
    ] {
        fs::write(&pid_file, "").unwrap();
        let mut client = Client::start(sandbox.proofmark(&["mcp", "--seat-command", &seat]), era);
        let id = client.send(
            "tools/call",
            json!({"name": "review", "arguments": {"tier": "quick"}}),
        );
        eventually(|| pid().ends_with('\n'));
        if cancels {
            client.notify("notifications/cancelled", json!({"requestId": id}));
            eventually(is_dead);
            assert_eq!(
                client.call("review", json!({"checks_only": true}))["status"],
                "checks-only"
            );
        }
        assert_eq!(client.close(), Some(0));
        eventually(is_dead);
        assert_eq!(fs::read_dir(sandbox.outside("tmp")).unwrap().count(), 0);
    }
}
