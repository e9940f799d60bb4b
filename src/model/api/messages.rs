//! Anthropic's Messages protocol.

use serde_json::{Value, json};

use super::protocol::{Protocol, unexpected_answer, unfinished};
use crate::model::conversation::{
    Conversation, ConversationTurn, ModelMessage, Tool, ToolCall, ToolResult,
};
use crate::model::error::ModelError;
use crate::model::json::LenientJson;
use crate::model::token_counts::TokenCounts;

/// The Messages protocol.
#[derive(Debug)]
pub(super) struct Messages;

/// The version of the API, which compatible servers know too.
const VERSION: &str = "2023-06-01";
/// The cap on the output, thinking included. Much more would need a streamed reply.
const MAX_TOKENS: u64 = 20_000;

impl Protocol for Messages {
    fn path(&self) -> &'static str {
        "/messages"
    }

    fn headers(&self, key: &str) -> Vec<(&'static str, String)> {
        vec![
            ("x-api-key", key.into()),
            ("anthropic-version", VERSION.into()),
        ]
    }

    /// Uses three of the four cache marks that a request may have.
    fn request(&self, model: &str, conversation: &Conversation) -> Value {
        let turns = &conversation.turns;
        let latest_results = turns
            .iter()
            .rposition(|turn| matches!(turn, ConversationTurn::ToolResults(_)));
        let mut messages = vec![("user", with_cache_mark(text_blocks(&conversation.shared)))];
        for (index, turn) in turns.iter().enumerate() {
            let (role, mut blocks) = match turn {
                ConversationTurn::User(text) => ("user", text_blocks(text)),
                ConversationTurn::Assistant(answer) => ("assistant", assistant_blocks(answer)),
                ConversationTurn::ToolResults(results) => {
                    ("user", results.iter().map(result_block).collect())
                }
            };
            if Some(index) == latest_results {
                blocks = with_cache_mark(blocks);
            }
            // Roles must alternate, and no message may be empty.
            match messages.last_mut() {
                Some((last_role, content)) if *last_role == role || blocks.is_empty() => {
                    content.extend(blocks);
                }
                _ => messages.push((role, blocks)),
            }
        }
        let message = |(role, content)| json!({"role": role, "content": content});
        json!({
            "model": model,
            "max_tokens": MAX_TOKENS,
            "system": with_cache_mark(text_blocks(&conversation.instructions)),
            "messages": messages.into_iter().map(message).collect::<Value>(),
        })
    }

    fn tool(&self, tool: &Tool) -> Value {
        json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
    }

    fn tokens(&self, usage: &Value) -> TokenCounts {
        TokenCounts::from_anthropic(usage)
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        check_finished(body)?;
        let content = &body["content"];
        if !content.is_array() {
            return Err(unexpected_answer("an Anthropic message"));
        }
        Ok(ModelMessage {
            text: content
                .of_type("text")
                .map(|block| block["text"].text())
                .collect(),
            calls: content.of_type("tool_use").map(parse_call).collect(),
            verbatim: Some(content.clone()),
        })
    }
}

/// Fails if the message was refused, cut off or broken off.
fn check_finished(body: &Value) -> Result<(), ModelError> {
    let reason = body["stop_reason"].text();
    match reason {
        "max_tokens" => Err(ModelError::CutOff),
        "model_context_window_exceeded" => Err(ModelError::Overflow(
            "the window was full before the reply ended".into(),
        )),
        "refusal" => {
            let category = body["stop_details"]["category"].as_str();
            Err(ModelError::Refused(category.unwrap_or(reason).into()))
        }
        // Only tools that run on the server pause a turn, and none is offered.
        "pause_turn" | "schema_enforcement_failed" => Err(unfinished(reason)),
        _ => Ok(()),
    }
}

fn parse_call(block: &Value) -> ToolCall {
    ToolCall {
        id: block["id"].text().into(),
        name: block["name"].text().into(),
        arguments: block["input"].clone(),
    }
}

/// One block of text, or none for blank text, which the API rejects.
fn text_blocks(text: &str) -> Vec<Value> {
    if text.trim().is_empty() {
        Vec::new()
    } else {
        vec![json!({"type": "text", "text": text})]
    }
}

fn result_block(result: &ToolResult) -> Value {
    json!({"type": "tool_result", "tool_use_id": result.id, "content": result.text})
}

/// Asks for all up to the end of these blocks to be cached.
fn with_cache_mark(mut blocks: Vec<Value>) -> Vec<Value> {
    if let Some(last) = blocks.last_mut() {
        last["cache_control"] = json!({"type": "ephemeral"});
    }
    blocks
}

/// An earlier answer as the server sent it, or else built from its text and its calls.
fn assistant_blocks(answer: &ModelMessage) -> Vec<Value> {
    if let Some(content) = &answer.verbatim {
        let mut blocks = content.items().to_vec();
        blocks.retain(|block| !is_blank_text(block));
        return blocks;
    }
    let mut blocks = text_blocks(&answer.text);
    for call in &answer.calls {
        let input = call.arguments.as_object().cloned().unwrap_or_default();
        blocks.push(json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input}));
    }
    blocks
}

fn is_blank_text(block: &Value) -> bool {
    block["type"] == "text" && block["text"].text().trim().is_empty()
}
