//! Each protocol against a loopback fake.

#[path = "../../../tests/cli/support/server.rs"]
#[allow(dead_code, reason = "the tests of the binary use the rest")]
mod server;

use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde_json::{Value, json};
use server::{Response, Server};

use super::protocol::Protocol;
use super::url::with_path;
use super::{ApiModel, PROVIDERS, Provider, messages, responses};
use crate::model::meter::{Caps, Meter};
use crate::model::{
    CallLimits, Conversation, ConversationTurn, Model, ModelError, ModelMessage, Tool, ToolResult,
};
use crate::process::Cancel;
use crate::testing::seeded;

const CHAT: &str = "openai-chat";
const EACH_PROTOCOL: [&str; 3] = [CHAT, "openai", "anthropic"];

struct FakeProvider {
    api: ApiModel,
    server: Server,
    meter: Meter,
}

impl FakeProvider {
    fn new(provider: &str, responses: Vec<Response>) -> Self {
        let provider = named(provider);
        let server = Server::scripted(responses);
        let key = |name: &str| (name == "PROOFMARK_API_KEY").then(|| "dummy".into());
        let meter = Meter::new(Caps {
            requests: 20,
            tokens: u64::MAX,
        });
        Self {
            api: ApiModel::new(provider, "small", &server.url, &key),
            server,
            meter,
        }
    }

    fn ask(&self, conversation: &Conversation) -> Result<ModelMessage, ModelError> {
        let deadline = Instant::now() + Duration::from_secs(60);
        self.api.ask(
            conversation,
            &CallLimits {
                deadline,
                reply_bytes: 1 << 20,
                export: None,
                meter: &self.meter,
                cancel: &Cancel::default(),
            },
        )
    }

    fn bodies(&self) -> Vec<Value> {
        self.server
            .requests()
            .into_iter()
            .map(|request| request.body)
            .collect()
    }
}

fn named(provider: &str) -> &'static Provider {
    PROVIDERS
        .iter()
        .find(|known| known.name == provider)
        .unwrap()
}

fn conversation(own: &str) -> Conversation {
    let tool = Tool {
        name: "read",
        description: "Reads.",
        parameters: json!({"type": "object"}),
    };
    Conversation {
        role: "review",
        instructions: "Review.".into(),
        shared: "Shared. ".into(),
        turns: vec![ConversationTurn::User(own.into())],
        tools: vec![tool],
    }
}

fn done(provider: &str, input_tokens: u64) -> Response {
    let usage = json!({"input_tokens": input_tokens, "output_tokens": 5});
    let body = match provider {
        "openai" => json!({"status": "completed", "error": null, "usage": usage, "output": [
            {"type": "message", "content": [{"type": "output_text", "text": "Done."}]}]}),
        "anthropic" => json!({"stop_reason": "end_turn", "usage": usage,
            "content": [{"type": "text", "text": "Done."}]}),
        _ => json!({"choices": [{"message": {"content": "Done."}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": input_tokens, "completion_tokens": 5}}),
    };
    Response::json(200, &body)
}

/// Answers two rounds of one call each, and gives the last request. `body` must cost 100 tokens of
/// input, 60 of them cached, and 7 of output.
fn after_two_look_ups(provider: &str, body: &Value) -> Value {
    let asks = Response::json(200, body);
    let fake = FakeProvider::new(provider, vec![asks.clone(), asks, done(provider, 10)]);
    let mut conversation = conversation("Own.");
    for text in ["first", "second"] {
        let answer = fake.ask(&conversation).unwrap();
        let [call] = &answer.calls[..] else {
            panic!("{answer:?}")
        };
        assert_eq!(
            (&*call.name, &call.arguments),
            ("read", &json!({"path": "a"}))
        );
        let results = vec![ToolResult {
            id: call.id.clone(),
            text: text.into(),
        }];
        conversation.turns.extend([
            ConversationTurn::Assistant(answer),
            ConversationTurn::ToolResults(results),
        ]);
    }
    assert_eq!(fake.ask(&conversation).unwrap().text, "Done.");
    let usage = fake.meter.usage();
    assert_eq!(
        (usage.input_tokens, usage.cached_tokens, usage.output_tokens),
        (210, 120, 19)
    );
    let request = fake.bodies().remove(2);
    assert!(request.get("temperature").is_none() && request.get("tool_choice").is_none());
    request
}

#[test]
fn chat_replays_unknown_fields_and_names_a_nameless_call() {
    let mut message = json!({"role": "assistant", "content": null, "tool_calls": [{"id": "",
        "function": {"name": "read", "arguments": r#"{"path": "a"}"#},
        "extra_content": {"google": {"thought_signature": "signed"}}}]});
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 2, "total_tokens": 107,
        "prompt_tokens_details": {"cached_tokens": 60}});
    let body = json!({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage});
    let request = after_two_look_ups("gemini", &body);
    message["tool_calls"][0]["id"] = "call_0".into();
    let messages = &request["messages"];
    assert_eq!(
        messages[1],
        json!({"role": "user", "content": "Shared. Own."})
    );
    assert_eq!(messages[2], message);
    assert_eq!(
        messages[3],
        json!({"role": "tool", "tool_call_id": "call_0", "content": "first"})
    );
    assert_eq!(
        request["tools"][0]["function"]["parameters"],
        json!({"type": "object"})
    );
}

#[test]
fn responses_stores_nothing_and_replays_reasoning() {
    let output = [
        json!({"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "sealed"}),
        json!({"type": "function_call", "call_id": "c", "name": "read", "arguments": r#"{"path":"a"}"#}),
    ];
    let usage = json!({"input_tokens": 100, "output_tokens": 7,
        "input_tokens_details": {"cached_tokens": 60}});
    let request = after_two_look_ups("openai", &json!({"output": output, "usage": usage}));
    let input = request["input"].as_array().unwrap();
    assert_eq!(input[1..3], output);
    assert_eq!(
        input[3],
        json!({"type": "function_call_output", "call_id": "c", "output": "first"})
    );
    assert_eq!(request["store"], false);
    assert_eq!(request["include"], json!(["reasoning.encrypted_content"]));
    assert_eq!(request["tools"][0]["name"], "read");

    let key = |sent| responses::Responses.request("small", &sent)["prompt_cache_key"].take();
    assert_eq!(
        key(conversation("Another seat.")),
        request["prompt_cache_key"]
    );
    let unrelated = Conversation {
        shared: "Other. ".into(),
        ..conversation("Own.")
    };
    assert_ne!(key(unrelated), request["prompt_cache_key"]);
}

#[test]
fn messages_marks_the_cache_and_replays_thinking() {
    let content = json!([{"type": "thinking", "thinking": "Hm.", "signature": "signed"},
        {"type": "tool_use", "id": "c", "name": "read", "input": {"path": "a"}}]);
    let usage = json!({"input_tokens": 10, "cache_creation_input_tokens": 30,
        "cache_read_input_tokens": 60, "output_tokens": 7});
    let body = json!({"content": content, "stop_reason": "tool_use", "usage": usage});
    let request = after_two_look_ups("anthropic", &body);
    let messages = &request["messages"];
    let mark = json!({"type": "ephemeral"});
    assert_eq!(
        messages[1],
        json!({"role": "assistant", "content": content})
    );
    assert_eq!(messages[2]["content"][0]["tool_use_id"], "c");
    for block in [
        &request["system"][0],
        &messages[0]["content"][0],
        &messages[4]["content"][0],
    ] {
        assert_eq!(block["cache_control"], mark);
    }
    assert_eq!(request.to_string().matches("cache_control").count(), 3);
    assert_eq!(
        request["tools"][0]["input_schema"],
        json!({"type": "object"})
    );
}

#[test]
fn messages_sends_nothing_empty() {
    let mut conversation = Conversation {
        shared: String::new(),
        ..conversation("Own.")
    };
    conversation.turns.extend([
        ConversationTurn::Assistant(ModelMessage::default()),
        ConversationTurn::User("Again.".into()),
    ]);
    let content = ["Own.", "Again."].map(|text| json!({"type": "text", "text": text}));
    let request = messages::Messages.request("small", &conversation);
    assert_eq!(
        request["messages"],
        json!([{"role": "user", "content": content}])
    );
}

#[track_caller]
fn assert_final(provider: &str, response: &Response, start: &str) {
    let fake = FakeProvider::new(provider, vec![response.clone()]);
    let message = fake.ask(&conversation("Own.")).unwrap_err().to_string();
    assert!(
        message.starts_with(start) && message.contains("; "),
        "{response:?}: {message}"
    );
    assert_eq!(fake.bodies().len(), 1, "{response:?}");
}

#[test]
fn errors_that_last_are_asked_once() {
    let key = "the server refused access";
    let credit = "the account's";
    let long = "the prompt is too";
    for (status, code, message, start) in [
        (401, "", "Who?", key),
        (403, "", "Not you.", key),
        (
            400,
            "",
            "API key not valid. Please pass a valid API key.",
            key,
        ),
        (429, "insufficient_quota", "Pay.", credit),
        (402, "", "Pay.", credit),
        (
            400,
            "",
            "Your credit balance is too low to access the API.",
            credit,
        ),
        (
            400,
            "",
            "You have reached your specified API usage limits.",
            credit,
        ),
        (400, "context_length_exceeded", "No.", long),
        (
            400,
            "",
            "This model's maximum context length is 8192 tokens.",
            long,
        ),
        (400, "", "prompt is too long: 9 tokens > 8 maximum", long),
        (
            400,
            "",
            "input length and `max_tokens` exceed context limit",
            long,
        ),
        (
            400,
            "",
            "The input token count exceeds the maximum number of tokens allowed",
            long,
        ),
        (500, "exceed_context_size_error", "No.", long),
        (413, "", "Big.", long),
        (200, "context_length_exceeded", "No.", long),
        (200, "402", "Pay.", credit),
        (200, "invalid_prompt", "No.", "the server rejected"),
        (
            404,
            "",
            "No such model.",
            "the server rejected the request (HTTP 404: No such model.)",
        ),
    ] {
        let error = json!({"error": {"code": code, "message": message}});
        for provider in EACH_PROTOCOL {
            assert_final(provider, &Response::json(status, &error), start);
        }
        assert_final("gemini", &Response::json(status, &json!([error])), start);
    }
}

#[test]
fn a_reply_that_is_not_whole_is_a_failure() {
    let cut = "the reply was cut";
    let refused = "the model refused";
    let unfinished = "the model did not";
    let chat =
        |reason| json!({"choices": [{"message": {"content": "{}"}, "finish_reason": reason}]});
    let incomplete = |reason| json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": []});
    let stopped = |reason| json!({"stop_reason": reason, "content": []});
    let refusal = json!({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]});
    for (provider, body, start) in [
        (CHAT, chat("length"), cut),
        (CHAT, chat("content_filter"), refused),
        (
            CHAT,
            json!({"choices": [{"message": {"refusal": "No."}}]}),
            refused,
        ),
        ("gemini", chat("MAX_TOKENS"), cut),
        ("gemini", chat("PROHIBITED_CONTENT"), refused),
        ("gemini", chat("MALFORMED_FUNCTION_CALL"), unfinished),
        ("openai", incomplete("max_output_tokens"), cut),
        ("openai", incomplete("content_filter"), refused),
        ("openai", incomplete("something_new"), unfinished),
        (
            "openai",
            json!({"status": "completed", "output": [refusal]}),
            refused,
        ),
        ("anthropic", stopped("max_tokens"), cut),
        (
            "anthropic",
            stopped("model_context_window_exceeded"),
            "the prompt is too long",
        ),
        ("anthropic", stopped("refusal"), refused),
        ("anthropic", stopped("pause_turn"), unfinished),
        (
            "anthropic",
            stopped("schema_enforcement_failed"),
            unfinished,
        ),
    ] {
        assert_final(provider, &Response::json(200, &body), start);
    }
    for provider in EACH_PROTOCOL {
        assert_final(
            provider,
            &Response::json(200, &json!("<p>")),
            "the server's answer is not",
        );
    }
}

#[test]
fn errors_that_pass_are_retried_twice() {
    let error = |status| Response::error(status, "", "Quota exceeded for this minute.");
    let in_choice = json!({"choices": [{"error": {"code": 502, "message": "Lost."}}]});
    let others = [
        error(400).with_header("x-should-retry", "true"),
        Response::json(200, &in_choice),
    ];
    for busy in [200, 408, 409, 429, 500, 502, 503, 504, 529]
        .map(error)
        .into_iter()
        .chain(others)
    {
        let busy = busy.with_header("retry-after-ms", "0");
        for provider in EACH_PROTOCOL {
            let script = [vec![busy.clone(); 5], vec![done(provider, 9)]].concat();
            let fake = FakeProvider::new(provider, script);
            assert!(matches!(
                fake.ask(&conversation("Own.")),
                Err(ModelError::Other(_))
            ));
            assert_eq!(fake.bodies().len(), 3, "{busy:?}");
            assert_eq!(fake.ask(&conversation("Own.")).unwrap().text, "Done.");
        }
    }
}

#[test]
fn the_servers_advice_on_retrying_is_taken() {
    let busy = |name, value| Response::error(429, "", "Later.").with_header(name, value);
    let retry_info =
        json!([{"error": {"message": "Later.", "details": [{}, {"retryDelay": "90.5s"}]}}]);
    for provider in EACH_PROTOCOL {
        // Each of these waits would pass the deadline.
        for response in [
            busy("x-should-retry", "false"),
            busy("retry-after", "90"),
            busy("retry-after", "0").with_header("retry-after-ms", "90000"),
            busy("retry-after", "Fri, 31 Dec 9999 23:59:59 GMT"),
            Response::json(429, &retry_info),
        ] {
            assert_final(provider, &response, "the server failed (HTTP 429: Later.)");
        }
    }
    for soon in [
        busy("retry-after-ms", "90"),
        busy("retry-after", "Thu, 01 Jan 1970 00:00:00 GMT"),
    ] {
        assert!(
            FakeProvider::new(CHAT, vec![soon, done(CHAT, 9)])
                .ask(&conversation("Own."))
                .is_ok()
        );
    }
}

#[test]
fn a_server_without_tools_is_not_offered_them_again() {
    for (status, message) in [
        (
            400,
            r#""auto" tool choice requires --enable-auto-tool-choice to be set"#,
        ),
        (500, "tools param requires --jinja flag"),
        (400, "library/small does not support tools"),
    ] {
        for provider in EACH_PROTOCOL {
            let rejection = Response::error(status, "", message);
            let fake = FakeProvider::new(provider, vec![rejection.clone(), done(provider, 9)]);
            for _ in 0..2 {
                fake.ask(&conversation("Own.")).unwrap();
            }
            let offered: Vec<_> = fake
                .bodies()
                .iter()
                .map(|body| body["tools"].is_array())
                .collect();
            assert_eq!(offered, [true, false, false]);

            let stubborn = FakeProvider::new(provider, vec![rejection]);
            assert!(stubborn.ask(&conversation("Own.")).is_err());
            assert_eq!(stubborn.bodies().len(), 2);
        }
    }
}

#[test]
fn a_silent_cut_is_an_overflow_but_a_thrifty_tokeniser_is_not() {
    let code = "total = add(total, price)\n".repeat(2000);
    let airy = format!("{}x\n{}\n", " ".repeat(200), "=".repeat(80)).repeat(2000);
    for provider in EACH_PROTOCOL {
        let ask = |text, counted| {
            FakeProvider::new(provider, vec![done(provider, counted)]).ask(&conversation(text))
        };
        let cut = ask(&code, 4096).unwrap_err();
        assert!(
            matches!(&cut, ModelError::Overflow(message) if message.contains("silently")),
            "{cut}"
        );
        for (text, counted) in [
            (&*code, 12_000),
            (&code, 0),
            (&code[..5000], 1),
            (&airy, 4000),
        ] {
            assert!(ask(text, counted).is_ok(), "{counted}");
        }
    }
}

#[test]
fn a_providers_own_key_comes_first_only_at_its_own_url() {
    let openai = named("openai");
    assert_eq!(
        openai.key_variables_at(openai.base_url.unwrap(), &|_| None)[0],
        "OPENAI_API_KEY"
    );
    assert_eq!(
        openai.key_variables_at("http://a.test/v1", &|_| None)[0],
        "PROOFMARK_API_KEY"
    );
}

#[test]
fn a_query_stays_at_the_end_of_the_url() {
    assert_eq!(
        with_path("http://a.test/v1/?v=1", "/responses"),
        "http://a.test/v1/responses?v=1"
    );
}

fn any_reply() -> impl Strategy<Value = Value> {
    let word = || {
        let words = "choices message content tool_calls function output type text tool_use id";
        prop::sample::select(words.split(' ').map(String::from).collect::<Vec<_>>())
    };
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(u64::MAX.into()),
        word().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 40, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_answer_can_be_replayed(part in any_reply()) {
        let message = json!({"content": part, "tool_calls": part});
        let body = json!({"choices": [{"message": message}], "output": [part], "content": [part]});
        for protocol in EACH_PROTOCOL.map(|provider| named(provider).protocol) {
            let mut conversation = conversation("Own.");
            let answer = protocol.answer(&body).unwrap();
            conversation.turns.extend([ConversationTurn::Assistant(answer), ConversationTurn::User("Again.".into())]);
            prop_assert!(protocol.request("small", &conversation).to_string().contains("Again."));
        }
    }
}
