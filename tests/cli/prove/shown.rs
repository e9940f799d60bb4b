//! How a proof is asked for, and how it is shown.

use insta::assert_snapshot;
use serde_json::json;

use super::project::*;
use crate::mcp::client::Client;
use crate::outputs::without_assets;
use crate::support::forge::Forge;

#[test]
fn every_format_gives_the_command_both_results_and_the_fix() {
    let sandbox = regression(&[]);
    prove(&sandbox, &Script::new(&[sound_probe()]).serve(), &[]).exits(1);
    let mut shown = String::new();
    for format in ["text", "markdown", "github"] {
        let report = sandbox.run(&["render", "--format", format]).exits(0).stdout;
        let lines = report.lines().filter(|line| !line.contains("tokens in"));
        shown += &format!("===== {format}\n{}\n", lines.collect::<Vec<_>>().join("\n"));
    }
    let page = without_assets(&sandbox.run(&["render", "--format", "html"]).exits(0).stdout);
    let card = &page[page.find("<article").unwrap()..page.find("</article>").unwrap()];
    assert_snapshot!(format!("{shown}===== html\n{card}"));

    sandbox
        .run(&["render", "--format", "markdown", "--output", "../report.md"])
        .exits(0);
    sandbox.run(&["validate", "../report.md"]).exits(0);
}

#[test]
fn the_prompts_of_a_prover_and_of_its_refuter() {
    let panel = Script::new(&[probe_of("echo slip; false", "NO MEAN"), sound_probe()]).serve();
    prove(&regression(&[]), &panel, &["--setup", "true"]).exits(1);
    let retry = &prompts(&panel, "prove")[1];
    // The tools differ between machines.
    let lines = retry
        .lines()
        .filter(|line| !line.starts_with("A probe may run for"));
    let refuter = &prompts(&panel, "refute")[0];
    let candidate = &refuter[refuter.find("\nCandidate C1").unwrap()..];
    assert_snapshot!(format!(
        "{}\n=====\n{candidate}",
        lines.collect::<Vec<_>>().join("\n")
    ));
}

#[test]
fn a_posted_review_marks_what_is_proven_and_carries_the_probe_to_a_fresh_runner() {
    let forge = Forge::github(regression(&[]));
    let panel = Script::new(&[sound_probe()]).serve();
    let model = [
        "--post",
        "--no-save",
        "--quick",
        "--model",
        "openai-chat/m",
        "--base-url",
        panel.url(),
    ];
    forge.check(&proving(&model)).exits(1);
    let posts = forge.state().posts.clone();
    assert_eq!(posts.len(), 2);
    assert!(
        posts
            .iter()
            .any(|post| post.body.starts_with("**F1 · should-fix · proven**"))
    );
    for post in posts {
        assert!(
            post.body
                .contains("Command: `sh probe.sh`. At the head: exit 1"),
            "{}",
            post.body
        );
        assert!(post.body.contains(&format!("  +{GUARD}")), "{}", post.body);
    }

    let run = forge
        .check(&proving(&["--no-save", "--since", "last"]))
        .exits(1);
    assert_eq!(
        run.json()["round"]["earlier"][0]["evidence"],
        "its probe still fails"
    );
}

#[test]
fn a_client_proves_only_with_permission() {
    let sandbox = regression(&[]);
    let arguments = json!({"prove": true, "setup": "true", "tier": "quick"});
    Client::of(&sandbox, &[]).assert_refused("review", arguments.clone(), "--allow-prove");

    let flags: Vec<&str> = proving(&[])
        .into_iter()
        .skip(1)
        .chain(["--allow-prove"])
        .collect();
    let mut client = Client::of(&sandbox, &flags);
    client.assert_refused("review", json!({"verify": "true"}), "--allow-verify");
    client.call("review", arguments);
    let waiting = client.answer(&Script::new(&[]).findings, "confirmed");
    let answer =
        json!({"name": waiting["pending"][0]["name"], "reply": {"probes": [sound_probe()]}});
    client.call("answer_seat", answer);
    let result = client.answer(&[], "confirmed");
    assert_eq!(
        result["findings"][0]["proof"],
        "Proven: its probe passes before the change, and fails with it. Command: `sh probe.sh`. At the \
         head: exit 1, `NO MEAN: got ''`. At the base: exit 0. Patch: verified, and `proofmark apply F1` \
         makes it."
    );
}

#[test]
fn an_evaluation_counts_the_labels_that_are_proven_and_fixed() {
    let sandbox = regression(&[]);
    let label = json!({"path": "mean.sh", "line": 4, "text": "It divides by zero."});
    let case = json!({"id": "a", "repo": "o/r", "head": "feature", "labels": [label]});
    std::fs::write(sandbox.outside("cases.jsonl"), case.to_string()).unwrap();
    let panel = Script::new(&[sound_probe()]).serve();
    let eval = [
        "eval",
        "../cases.jsonl",
        "--quick",
        "--match",
        "location",
        "--model",
        "openai-chat/m",
        "--base-url",
        panel.url(),
    ];
    let text = sandbox
        .run(&[&eval[..], &proving(&[])].concat())
        .exits(0)
        .stdout;
    for row in ["  and proven ", "  with a verified fix "] {
        let found = text.lines().find(|line| line.starts_with(row));
        assert!(found.is_some_and(|line| line.contains("1 of 1")), "{text}");
    }
}
