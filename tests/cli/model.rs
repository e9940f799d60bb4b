//! The Chat Completions back end, against a loopback fake.

use serde_json::json;

use crate::support::{DIVISION, Response, Run, Sandbox, Server, finding, reply};

const KEY: &str = "key-0f3a9c51d7e2b864";

fn review(responses: Vec<Response>) -> (Run, Server) {
    let server = Server::scripted(responses);
    let sandbox = Sandbox::with_average();
    let mut command =
        sandbox.review_command(&["--model", "openai-chat/org/small", "--base-url", &server.url]);
    (Run::of(command.env("OPENAI_API_KEY", KEY)), server)
}

fn valid() -> String {
    reply(&["stats.py"], &[finding("stats.py", DIVISION, "high")])
}

#[test]
fn the_request_is_plain_and_the_usage_is_counted() {
    let (run, server) = review(vec![Response::chat(&valid(), "stop")]);
    assert_eq!(
        run.exits(1).json()["usage"],
        json!({"requests": 1, "input_tokens": 900, "output_tokens": 40, "cached_tokens": 0, "stored_replies": 0})
    );
    let request = &server.requests()[0];
    assert_eq!(
        (&*request.path, &request.body["model"]),
        ("/v1/chat/completions", &json!("org/small"))
    );
    assert_eq!(request.header("authorization"), Some(&*format!("Bearer {KEY}")));
    assert!(request.body.get("temperature").is_none());
}

#[test]
fn what_asking_again_cannot_fix_is_asked_once() {
    let refusal = json!({"choices": [{"message": {"content": null, "refusal": "Not this."}}]});
    for (response, cause) in [
        (Response::error(429, "insufficient_quota", "Pay up."), "quota"),
        (Response::error(401, "invalid_api_key", &format!("Bad key {KEY}")), "OPENAI_API_KEY"),
        (Response::error(400, "context_length_exceeded", "Too much."), "too long"),
        (Response::error(307, "", "").with_header("location", "/elsewhere"), "307"),
        (Response::chat(&valid(), "length"), "cut off"),
        (Response::json(200, &refusal), "refused"),
        (Response::json(200, &json!("<html>")), "not a chat completion"),
    ] {
        let (run, server) = review(vec![response]);
        let run = run.exits(3);
        assert!(run.says("unverified", cause), "{run:?}");
        assert_eq!(server.requests().len(), 1, "{cause}");
        assert!(!run.stdout.contains(KEY) && !run.stderr.contains(KEY));
    }
}

#[test]
fn a_passing_fault_is_retried_twice() {
    let busy = Response::error(503, "busy", "Later.").with_header("retry-after", "0");
    review(vec![busy.clone(), busy.clone(), Response::chat(&valid(), "stop")]).0.exits(1);
    let (run, server) = review(vec![busy]);
    assert!(run.exits(3).says("unverified", "503"));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_model_that_only_talks_gets_one_repair() {
    let (run, server) = review(vec![Response::chat("Looks good to me!", "stop")]);
    run.exits(3);
    assert_eq!(server.requests().len(), 2);
}
