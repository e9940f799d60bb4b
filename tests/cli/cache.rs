//! A review asks only for the replies that it lacks.

use std::fs;
use std::process::Stdio;
use std::sync::mpsc;

use serde_json::json;

use crate::support::{
    AVERAGE, DIVISION, Panel, Response, Sandbox, finding, reply, ruling, token, wait_on,
};

fn panel() -> Panel {
    Panel::finding(vec![finding("stats.py", DIVISION, "high")])
}

#[test]
fn the_same_change_gives_the_same_review_without_a_request() {
    let (sandbox, panel) = (Sandbox::with_average(), panel());
    let [mut first, mut second] =
        [(); 2].map(|()| panel.review(&sandbox, &["feature"]).exits(1).json());
    assert_eq!(
        (panel.asked().len(), &second["usage"]["stored_replies"]),
        (3, &json!(3))
    );
    assert_ne!(first["usage"].take(), second["usage"].take());
    assert_eq!(first, second);
    panel.review(&sandbox, &["feature", "--no-cache"]).exits(1);
    assert_eq!(panel.asked().len(), 6);
}

#[test]
fn other_content_guidance_or_model_is_asked_afresh() {
    let (sandbox, panel) = (Sandbox::on_feature(&[]), panel());
    let requests = |args: &[&str]| {
        panel
            .review(&sandbox, &[&["--quick"], args].concat())
            .json()["usage"]["requests"]
            .clone()
    };
    sandbox
        .write("stats.py", AVERAGE.replace(" / len(items)", ""))
        .write(".git/info/exclude", "AGENTS.md\n");
    assert_ne!(requests(&[]), 0);
    sandbox.write("stats.py", AVERAGE);
    assert_eq!([requests(&[]), requests(&[])], [2, 0]);
    assert_eq!(requests(&["--refute-model", "openai-chat/other"]), 1);
    sandbox
        .write(".git/info/exclude", "")
        .write("AGENTS.md", "Divide with care.\n");
    assert_eq!(requests(&["--", "stats.py"]), 2);
}

#[test]
fn a_reply_holds_only_while_what_the_seat_looked_up_does() {
    let sandbox = Sandbox::on_feature(&[("seen.txt", "one\n"), ("unseen.txt", "one\n")]);
    let function =
        json!({"name": "read_file", "arguments": json!({"path": "seen.txt"}).to_string()});
    let message = json!({"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]});
    let panel = Panel::new(move |asked| match asked.prompt.contains("seen.txt") {
        true => asked.answer(&[], &json!({})),
        false => Response::json(
            200,
            &json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]}),
        ),
    });
    let seat = sandbox.seat(&[&reply(&["stats.py"], &[])]);
    let requests_after = |edited: &str| {
        sandbox.commit(&[(edited, "two\n")]);
        sandbox
            .write("stats.py", format!("{AVERAGE}# edited\n"))
            .git(&["rm", "-q", "--cached", "--ignore-unmatch", "-f", "stats.py"]);
        sandbox.git(&["commit", "-qm", "Untrack", "--allow-empty"]);
        let args = ["uncommitted", "--quick"];
        let runs = [
            panel.review(&sandbox, &args),
            sandbox.review(&[&args[..], &["--seat-command", &seat]].concat()),
        ];
        runs.map(|run| run.exits(0).json()["usage"]["requests"].as_u64().unwrap())
    };
    assert_eq!(
        ["first.txt", "unseen.txt", "seen.txt"].map(requests_after),
        [[2, 1], [0, 1], [2, 1]]
    );
}

#[test]
fn a_review_killed_at_any_request_resumes_from_there() {
    for stored in 0..5 {
        let (reached, at_request) = mpsc::channel();
        let (release, released) = mpsc::channel::<()>();
        let mut requests = 0;
        let panel = Panel::new(move |asked| {
            requests += 1;
            if requests == stored + 1 {
                reached.send(()).unwrap();
                released.recv().unwrap();
            }
            asked.answer(
                &[finding("stats.py", DIVISION, "high")],
                &ruling("confirmed"),
            )
        });
        let (sandbox, args) = (
            Sandbox::with_average(),
            ["feature", "--deep", "--jobs", "1"],
        );
        let mut review = panel
            .command(&sandbox, &args)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_on(&mut review, || at_request.try_recv().is_ok());
        review.kill().and_then(|()| review.wait()).unwrap();
        release.send(()).unwrap();
        assert_eq!(
            panel.review(&sandbox, &args).exits(1).json()["usage"]["requests"],
            5 - stored
        );
    }
}

#[test]
fn what_is_stored_is_masked_and_what_is_damaged_is_asked_again() {
    let sandbox = Sandbox::with_average();
    let mut claim = finding("stats.py", DIVISION, "high");
    claim["impact"] = token().into();
    let panel = Panel::finding(vec![claim]);
    panel.review(&sandbox, &["--no-save"]).exits(1);
    assert!(!sandbox.repo.join(".git/proofmark").exists());

    panel.review(&sandbox, &[]).exits(1);
    for entry in fs::read_dir(sandbox.repo.join(".git/proofmark/replies")).unwrap() {
        let path = entry.unwrap().path();
        let stored = fs::read_to_string(&path).unwrap();
        assert!(!stored.contains(&token()));
        fs::write(path, &stored[..20]).unwrap();
    }
    assert_eq!(
        panel.review(&sandbox, &[]).exits(1).json()["usage"]["requests"],
        3
    );
}

#[test]
fn a_store_that_cannot_be_written_costs_only_a_note() {
    let sandbox = Sandbox::with_average();
    assert!(
        panel()
            .review(sandbox.write(".git/proofmark", ""), &[])
            .exits(1)
            .says("notes", "not saved")
    );
}
