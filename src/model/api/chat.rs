//! OpenAI's Chat Completions protocol, which most other servers speak too.

use serde_json::{Map, Value, json};

use super::protocol::{Protocol, arguments, not_a, unfinished};
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;
use crate::model::{Conversation, ConversationTurn, ModelError, ModelMessage, Tool, ToolCall};

#[derive(Debug)]
pub(super) struct Chat;

/// Gateways pass on the reasons of the provider behind them, such as Gemini's.
const CUT_OFF: &[&str] = &["length", "max_tokens", "continuation"];
const REFUSED: &[&str] = &[
    "content_filter",
    "refusal",
    "safety",
    "recitation",
    "prohibited",
    "blocklist",
    "spii",
];
const UNFINISHED: &[&str] = &["error", "abort", "malformed"];

impl Protocol for Chat {
    fn path(&self) -> &'static str {
        "/chat/completions"
    }

    /// No output cap, since servers disagree on its name.
    fn request(&self, model: &str, conversation: &Conversation) -> Value {
        let mut messages = vec![json!({"role": "system", "content": conversation.instructions})];
        let mut shared = conversation.shared.clone();
        for turn in &conversation.turns {
            match turn {
                ConversationTurn::User(text) => messages
                    .push(json!({"role": "user", "content": std::mem::take(&mut shared) + text})),
                ConversationTurn::Assistant(answer) => {
                    messages.push(answer.verbatim.clone().unwrap_or_else(|| rebuilt(answer)));
                }
                ConversationTurn::ToolResults(results) => messages.extend(results.iter().map(
                    |result| json!({"role": "tool", "tool_call_id": result.id, "content": result.text}),
                )),
            }
        }
        json!({"model": model, "messages": messages})
    }

    fn tool(
        &self,
        Tool {
            name,
            description,
            parameters,
        }: &Tool,
    ) -> Value {
        let function = json!({"name": name, "description": description, "parameters": parameters});
        json!({"type": "function", "function": function})
    }

    fn tokens(&self, usage: &Value) -> Tokens {
        let input = usage["prompt_tokens"].count();
        // Gemini counts its thinking in the total alone.
        let rest = usage["total_tokens"].count().saturating_sub(input);
        let cached = usage["prompt_tokens_details"]["cached_tokens"].count();
        Tokens {
            input,
            cached,
            output: usage["completion_tokens"].count().max(rest),
        }
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        let choice = &body["choices"][0];
        let reason = choice["finish_reason"].text().to_lowercase();
        let is = |signs: &[&str]| signs.iter().any(|sign| reason.contains(sign));
        match choice["message"]["refusal"].text() {
            "" if is(CUT_OFF) => return Err(ModelError::CutOff),
            "" if is(REFUSED) => return Err(ModelError::Refused(reason)),
            "" if is(UNFINISHED) => return Err(unfinished(&reason)),
            "" => {}
            refusal => return Err(ModelError::Refused(refusal.into())),
        }
        let message = choice["message"]
            .as_object()
            .ok_or_else(|| not_a("a chat completion"))?;
        let message = replayable(message.clone());
        let text = match &message["content"] {
            Value::Array(parts) => parts.iter().map(|part| part["text"].text()).collect(),
            content => content.text().to_owned(),
        };
        let call = |call: &Value| ToolCall {
            id: call["id"].text().into(),
            name: call["function"]["name"].text().into(),
            arguments: arguments(&call["function"]["arguments"]),
        };
        let calls = message["tool_calls"].items().iter().map(call).collect();
        Ok(ModelMessage {
            text,
            calls,
            verbatim: Some(message),
        })
    }
}

/// The message with all its fields, known or not, mended only where servers send what they would
/// not take back.
fn replayable(mut message: Map<String, Value>) -> Value {
    message.entry("role").or_insert("assistant".into());
    match message.get_mut("tool_calls").and_then(Value::as_array_mut) {
        Some(calls) if !calls.is_empty() => {
            for (number, call) in calls.iter_mut().enumerate() {
                if call.is_object() && call["id"].text().is_empty() {
                    call["id"] = format!("call_{number}").into();
                }
            }
        }
        _ => {
            message.shift_remove("tool_calls");
            if message.get("content").is_none_or(Value::is_null) {
                message.insert("content".into(), "".into());
            }
        }
    }
    message.into()
}

fn rebuilt(answer: &ModelMessage) -> Value {
    let call = |call: &ToolCall| {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        json!({"id": call.id, "type": "function", "function": function})
    };
    let mut message = json!({"role": "assistant", "content": answer.text});
    if !answer.calls.is_empty() {
        message["tool_calls"] = answer.calls.iter().map(call).collect();
    }
    message
}
