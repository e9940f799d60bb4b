//! OpenAI's Responses protocol, the only one on which its reasoning models take tools.

use serde_json::{Value, json};

use super::protocol::{Protocol, parse_arguments, unexpected_answer, unfinished};
use crate::code::text::digest;
use crate::model::conversation::{
    Conversation, ConversationTurn, ModelMessage, Tool, ToolCall, ToolResult,
};
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The Responses protocol.
#[derive(Debug)]
pub(super) struct Responses;

impl Protocol for Responses {
    fn path(&self) -> &'static str {
        "/responses"
    }

    fn request(&self, model: &str, conversation: &Conversation) -> Value {
        let mut input = Vec::new();
        // Only the first user turn starts with the shared text.
        let mut prefix = conversation.shared.as_str();
        for turn in &conversation.turns {
            match turn {
                ConversationTurn::User(text) => {
                    input.push(json!({"role": "user", "content": format!("{prefix}{text}")}));
                    prefix = "";
                }
                ConversationTurn::Assistant(answer) => input.extend(assistant_items(answer)),
                ConversationTurn::ToolResults(results) => {
                    input.extend(results.iter().map(result_item));
                }
            }
        }
        json!({
            "model": model,
            "instructions": conversation.instructions,
            "input": input,
            // The server keeps nothing, so the reasoning has to travel with the conversation.
            "store": false,
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": digest([&conversation.instructions, &conversation.shared]),
        })
    }

    /// The tool is not strict, since a strict schema could have no optional parameter.
    fn tool(&self, tool: &Tool) -> Value {
        json!({"type": "function", "name": tool.name, "description": tool.description,
               "parameters": tool.parameters, "strict": false})
    }

    fn tokens(&self, usage: &Value) -> TokenCounts {
        TokenCounts {
            input: usage["input_tokens"].count(),
            cached: usage["input_tokens_details"]["cached_tokens"].count(),
            output: usage["output_tokens"].count(),
        }
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        check_finished(body)?;
        let output = &body["output"];
        let texts = message_parts(output, "output_text");
        Ok(ModelMessage {
            text: texts.map(|part| part["text"].text()).collect(),
            calls: output.of_type("function_call").map(parse_call).collect(),
            verbatim: Some(output.clone()),
        })
    }
}

/// Fails unless the body is a response that was completed.
fn check_finished(body: &Value) -> Result<(), ModelError> {
    if let Some(part) = message_parts(&body["output"], "refusal").next() {
        return Err(ModelError::Refused(part["refusal"].text().into()));
    }
    let status = body["status"].text();
    let reason = body["incomplete_details"]["reason"].text();
    if reason == "max_output_tokens" {
        Err(ModelError::CutOff)
    } else if reason == "content_filter" {
        Err(ModelError::Refused(reason.into()))
    } else if !body["output"].is_array() {
        Err(unexpected_answer("a Responses object"))
    } else if !reason.is_empty() {
        Err(unfinished(reason))
    } else if !matches!(status, "completed" | "") {
        Err(unfinished(status))
    } else {
        Ok(())
    }
}

/// The parts of one type in all the messages of an output.
fn message_parts<'a>(output: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    output
        .of_type("message")
        .flat_map(move |message| message["content"].of_type(kind))
}

fn parse_call(item: &Value) -> ToolCall {
    ToolCall {
        id: item["call_id"].text().into(),
        name: item["name"].text().into(),
        arguments: parse_arguments(&item["arguments"]),
    }
}

/// An earlier answer as the server sent it, or else built from its text and its calls.
fn assistant_items(answer: &ModelMessage) -> Vec<Value> {
    if let Some(output) = &answer.verbatim {
        return output.items().to_vec();
    }
    let mut items = Vec::new();
    if !answer.text.is_empty() {
        let part = json!({"type": "output_text", "text": answer.text});
        items.push(json!({"type": "message", "role": "assistant", "content": [part]}));
    }
    for call in &answer.calls {
        items.push(json!({
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": call.arguments.to_string(),
        }));
    }
    items
}

fn result_item(result: &ToolResult) -> Value {
    json!({"type": "function_call_output", "call_id": result.id, "output": result.text})
}
