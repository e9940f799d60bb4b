//! OpenAI's Chat Completions protocol, which most other servers speak too.

use serde_json::{Value, json};

use super::meter::Ticket;
use super::{Conversation, Failure, Turn};

pub(super) const PATH: &str = "/chat/completions";

/// No `temperature` and no output cap: current models reject the one, and servers disagree on the
/// other's name.
pub(super) fn request(model: &str, conversation: &Conversation) -> Value {
    let system = json!({"role": "system", "content": conversation.instructions});
    let mut shared = conversation.shared.clone();
    let turns = conversation.turns.iter().filter_map(|turn| match turn {
        Turn::User(text) => {
            Some(json!({"role": "user", "content": std::mem::take(&mut shared) + text}))
        }
        Turn::Assistant(answer) => Some(json!({"role": "assistant", "content": answer.text})),
        Turn::ToolResults(_) => None,
    });
    json!({"model": model, "messages": std::iter::once(system).chain(turns).collect::<Vec<_>>()})
}

pub(super) fn answer(body: &Value, ticket: Ticket) -> Result<String, Failure> {
    let tokens = |name: &str| body["usage"][name].as_u64().unwrap_or(0);
    ticket.settle(tokens("prompt_tokens"), 0, tokens("completion_tokens"));
    let choice = &body["choices"][0];
    let message = &choice["message"];
    if let Some(refusal) = message["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        return Err(Failure::Refused(refusal.to_owned()));
    }
    match (choice["finish_reason"].as_str(), &message["content"]) {
        (Some("length"), _) => Err(Failure::CutOff),
        (Some("content_filter"), _) => Err(Failure::Refused("content filter".into())),
        (_, Value::String(text)) => Ok(text.clone()),
        (_, Value::Array(parts)) => {
            Ok(parts.iter().filter_map(|part| part["text"].as_str()).collect())
        }
        _ if message.is_object() => Ok(String::new()),
        _ => Err(Failure::Other(
            "the server's answer is not a chat completion; check `--base-url`".into(),
        )),
    }
}
