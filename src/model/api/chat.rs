//! OpenAI's Chat Completions protocol, which most other servers speak too.

use serde_json::{Map, Value, json};

use super::protocol::{Protocol, parse_arguments, unexpected_answer, unfinished};
use crate::model::conversation::{
    Conversation, ConversationTurn, ModelMessage, Tool, ToolCall, ToolResult,
};
use crate::model::error::ModelError;
use crate::model::error_patterns::mentions;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The Chat Completions protocol.
#[derive(Debug)]
pub(super) struct Chat;

// The finish reasons of a message that is not whole. Gateways pass on the reasons of the provider
// behind them, such as Gemini's.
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

    /// Sets no cap on the output, since servers disagree on its name.
    fn request(&self, model: &str, conversation: &Conversation) -> Value {
        let mut messages = vec![json!({"role": "system", "content": conversation.instructions})];
        // Only the first user turn starts with the shared text.
        let mut prefix = conversation.shared.as_str();
        for turn in &conversation.turns {
            match turn {
                ConversationTurn::User(text) => {
                    messages.push(json!({"role": "user", "content": format!("{prefix}{text}")}));
                    prefix = "";
                }
                ConversationTurn::Assistant(answer) => messages.push(assistant_message(answer)),
                ConversationTurn::ToolResults(results) => {
                    messages.extend(results.iter().map(result_message));
                }
            }
        }
        json!({"model": model, "messages": messages})
    }

    fn tool(&self, tool: &Tool) -> Value {
        let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
        json!({"type": "function", "function": function})
    }

    fn tokens(&self, usage: &Value) -> TokenCounts {
        let input = usage["prompt_tokens"].count();
        // Gemini counts its thinking in the total alone.
        let beyond_input = usage["total_tokens"].count().saturating_sub(input);
        let cached = usage["prompt_tokens_details"]["cached_tokens"].count();
        TokenCounts {
            input,
            cached,
            output: usage["completion_tokens"].count().max(beyond_input),
        }
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        let choice = &body["choices"][0];
        check_finished(choice)?;
        let Some(message) = choice["message"].as_object() else {
            return Err(unexpected_answer("a chat completion"));
        };
        let message = replayable(message.clone());
        let text = match &message["content"] {
            Value::Array(parts) => parts.iter().map(|part| part["text"].text()).collect(),
            content => content.text().to_owned(),
        };
        Ok(ModelMessage {
            text,
            calls: message["tool_calls"]
                .items()
                .iter()
                .map(parse_call)
                .collect(),
            verbatim: Some(message),
        })
    }
}

/// Fails if the choice was refused, cut off or broken off.
fn check_finished(choice: &Value) -> Result<(), ModelError> {
    let refusal = choice["message"]["refusal"].text();
    let reason = choice["finish_reason"].text().to_lowercase();
    if !refusal.is_empty() {
        Err(ModelError::Refused(refusal.into()))
    } else if mentions(&reason, CUT_OFF) {
        Err(ModelError::CutOff)
    } else if mentions(&reason, REFUSED) {
        Err(ModelError::Refused(reason))
    } else if mentions(&reason, UNFINISHED) {
        Err(unfinished(&reason))
    } else {
        Ok(())
    }
}

fn parse_call(call: &Value) -> ToolCall {
    ToolCall {
        id: call["id"].text().into(),
        name: call["function"]["name"].text().into(),
        arguments: parse_arguments(&call["function"]["arguments"]),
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

/// An earlier answer as the server sent it, or else built from its text and its calls.
fn assistant_message(answer: &ModelMessage) -> Value {
    if let Some(message) = &answer.verbatim {
        return message.clone();
    }
    let mut message = json!({"role": "assistant", "content": answer.text});
    if !answer.calls.is_empty() {
        message["tool_calls"] = answer.calls.iter().map(call_json).collect();
    }
    message
}

fn call_json(call: &ToolCall) -> Value {
    let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
    json!({"id": call.id, "type": "function", "function": function})
}

fn result_message(result: &ToolResult) -> Value {
    json!({"role": "tool", "tool_call_id": result.id, "content": result.text})
}
