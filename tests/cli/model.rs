//! Model APIs, against a loopback fake. Each protocol's details are tested beside its code.

use std::process::Command;

use serde_json::json;

use crate::support::{DIVISION, ONE_SEAT, Response, Run, Sandbox, Server, finding, reply};

const KEY: &str = "key-0f3a9c51d7e2b864";

/// A review that asks exactly one seat.
pub fn one_seat(sandbox: &Sandbox, args: &[&str]) -> Command {
    sandbox.review_command(&[&ONE_SEAT[..], args].concat())
}

fn review_by(provider: &str, server: &Server, variables: &[(&str, &str)]) -> Run {
    let (sandbox, model) = (Sandbox::with_average(), format!("{provider}/org/small"));
    let mut command = one_seat(&sandbox, &["--model", &model, "--base-url", &server.url]);
    Run::of(command.envs(variables.iter().copied()))
}

fn review(responses: Vec<Response>) -> (Run, Server) {
    let server = Server::scripted(responses);
    (
        review_by("openai-chat", &server, &[("OPENAI_API_KEY", KEY)]),
        server,
    )
}

pub fn valid() -> String {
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
    assert_eq!(
        request.header("authorization"),
        Some(&*format!("Bearer {KEY}"))
    );
    assert!(request.body.get("temperature").is_none());
}

#[test]
fn what_asking_again_cannot_fix_is_asked_once() {
    let refusal = json!({"choices": [{"message": {"content": null, "refusal": "Not this."}}]});
    for (response, cause) in [
        (
            Response::error(429, "insufficient_quota", "Pay up."),
            "quota",
        ),
        (
            Response::error(401, "invalid_api_key", &format!("Bad key {KEY}")),
            "OPENAI_API_KEY",
        ),
        (
            Response::error(400, "context_length_exceeded", "Too much."),
            "too long",
        ),
        (Response::chat(&valid(), "length"), "cut off"),
        (Response::json(200, &refusal), "refused"),
        (
            Response::json(200, &json!("<html>")),
            "not a chat completion",
        ),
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
    review(vec![
        busy.clone(),
        busy.clone(),
        Response::chat(&valid(), "stop"),
    ])
    .0
    .exits(1);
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

#[test]
fn each_provider_gets_its_own_key_and_no_other() {
    let keys = ["OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"]
        .map(|name| (format!("{name}_API_KEY"), format!("{KEY}-{name}")));
    let variables: Vec<_> = keys.iter().map(|(name, key)| (&**name, &**key)).collect();
    for (provider, path, header, owner) in [
        ("openai", "/v1/responses", "authorization", Some("OPENAI")),
        ("anthropic", "/v1/messages", "x-api-key", Some("ANTHROPIC")),
        (
            "gemini",
            "/v1/chat/completions",
            "authorization",
            Some("GEMINI"),
        ),
        (
            "openrouter",
            "/v1/chat/completions",
            "authorization",
            Some("OPENROUTER"),
        ),
        ("ollama", "/v1/chat/completions", "authorization", None),
    ] {
        let server = Server::scripted(vec![Response::error(401, "", "Who?")]);
        review_by(provider, &server, &variables).exits(3);
        let request = &server.requests()[0];
        assert_eq!(request.path, path);
        assert_eq!(
            request
                .header(header)
                .and_then(|key| key.rsplit('-').next()),
            owner
        );
        assert_eq!(
            format!("{request:?}").matches(KEY).count(),
            owner.iter().len()
        );
    }
}

#[test]
fn a_missing_or_broken_key_is_named_before_any_request() {
    let server = Server::scripted(vec![Response::chat(&valid(), "stop")]);
    for variable in [("OPENAI_API_KEY", KEY), ("ANTHROPIC_API_KEY", "two\nlines")] {
        let run = review_by("anthropic", &server, &[variable]).exits(3);
        assert!(run.says("unverified", "ANTHROPIC_API_KEY"), "{run:?}");
    }
    assert!(server.requests().is_empty());
}

/// Reviews with no `--base-url`. A request for any other host ends at a proxy on loopback.
fn review_by_variables(provider: &str, variables: &[(&str, &str)]) -> Run {
    let proxy = Server::scripted(vec![Response::error(403, "", "No way out.")]);
    let sandbox = Sandbox::with_average();
    let mut command = one_seat(&sandbox, &["--model", &format!("{provider}/small")]);
    let run = Run::of(
        command
            .env("ALL_PROXY", &proxy.url)
            .envs(variables.iter().copied()),
    );
    assert!(proxy.requests().is_empty(), "{:?}", proxy.requests());
    run
}

#[test]
fn a_providers_own_variable_names_the_server_and_its_key_goes_there() {
    for (provider, variable, form, path) in [
        (
            "openai",
            "OPENAI_BASE_URL",
            "http://HOST/gate/v1/",
            "/gate/v1/responses",
        ),
        (
            "openai",
            "OPENAI_API_BASE",
            "http://HOST/v1",
            "/v1/responses",
        ),
        (
            "openai-chat",
            "OPENAI_BASE_URL",
            "http://HOST/v1",
            "/v1/chat/completions",
        ),
        (
            "anthropic",
            "ANTHROPIC_BASE_URL",
            "http://HOST/gate",
            "/gate/v1/messages",
        ),
        (
            "gemini",
            "GOOGLE_GEMINI_BASE_URL",
            "http://HOST",
            "/v1beta/openai/chat/completions",
        ),
        (
            "openrouter",
            "OPENROUTER_BASE_URL",
            "http://HOST/api/v1",
            "/api/v1/chat/completions",
        ),
        ("ollama", "OLLAMA_HOST", "HOST", "/v1/chat/completions"),
    ] {
        let server = Server::scripted(vec![Response::error(401, "", "Who?")]);
        let url = form.replace("HOST", server.url.split('/').nth(2).unwrap());
        let own_key = format!(
            "{}_API_KEY",
            provider.trim_end_matches("-chat").to_uppercase()
        );
        let variables = [
            (variable, &*url),
            (&own_key, KEY),
            ("PROOFMARK_API_KEY", "general"),
        ];
        review_by_variables(provider, &variables).exits(3);
        let request = &server.requests()[0];
        assert_eq!(request.path, path);
        assert!(format!("{request:?}").contains(KEY), "{provider}");
    }
}

#[test]
fn a_variable_that_names_no_server_is_refused_and_not_shown() {
    let variables = [
        ("OPENAI_BASE_URL", "hidden.test/v1"),
        ("OPENAI_API_KEY", KEY),
    ];
    let run = review_by_variables("openai", &variables);
    assert!(!run.stderr.contains("hidden"));
    run.assert_refused(&["OPENAI_BASE_URL", "--base-url"]);
}

#[test]
fn base_url_beats_the_variable_and_takes_anthropics_form() {
    let [named, other] = [(); 2].map(|()| Server::scripted(vec![Response::error(401, "", "Who?")]));
    let sandbox = Sandbox::with_average();
    let url = named.url.trim_end_matches("/v1");
    let mut command = one_seat(&sandbox, &["--model", "anthropic/small", "--base-url", url]);
    Run::of(
        command
            .env("ANTHROPIC_API_KEY", KEY)
            .env("ANTHROPIC_BASE_URL", &other.url),
    )
    .exits(3);
    assert_eq!(named.requests()[0].path, "/v1/messages");
    assert!(other.requests().is_empty());
}

#[test]
fn a_seat_commands_reply_that_is_not_utf8_is_a_failure() {
    let seat = r#"printf '{"summary": "Caf\351", "reviewed": ["stats.py"], "findings": []}'"#;
    let run = Sandbox::with_average().review_by(seat, &[]).exits(3);
    assert!(run.says("unverified", "not UTF-8"), "{run:?}");
}

#[test]
fn neither_a_redirect_nor_a_proxy_diverts_a_loopback_request() {
    let elsewhere = Server::scripted(vec![Response::chat(&valid(), "stop")]);
    let moved = Response::error(302, "", "").with_header("location", &elsewhere.url);
    let variables = [("OPENAI_API_KEY", KEY), ("HTTP_PROXY", &elsewhere.url)];
    let run = review_by("openai-chat", &Server::scripted(vec![moved]), &variables).exits(3);
    assert!(run.says("unverified", "redirected"), "{run:?}");
    assert!(elsewhere.requests().is_empty());
}
