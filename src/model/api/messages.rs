//! Anthropic's Messages protocol.

use serde_json::{Value, json};

use super::protocol::{Protocol, not_a, unfinished};
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;
use crate::model::{
    Conversation, ConversationTurn, ModelError, ModelMessage, Tool, ToolCall, ToolResult,
};

#[derive(Debug)]
pub(super) struct Messages;

/// The version that compatible servers know too.
const VERSION: &str = "2023-06-01";
/// Thinking included. Much more would need a streamed reply.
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
        let mut messages = vec![("user", cached(text(&conversation.shared)))];
        for (at, turn) in turns.iter().enumerate() {
            let (role, blocks) = match turn {
                ConversationTurn::User(said) => ("user", text(said)),
                ConversationTurn::Assistant(answer) => ("assistant", replayed(answer)),
                ConversationTurn::ToolResults(all) if Some(at) == latest_results => {
                    ("user", cached(results(all)))
                }
                ConversationTurn::ToolResults(all) => ("user", results(all)),
            };
            // Roles must alternate, and no message may be empty.
            match messages.last_mut() {
                Some((last, content)) if *last == role || blocks.is_empty() => {
                    content.extend(blocks);
                }
                _ => messages.push((role, blocks)),
            }
        }
        let message = |(role, content)| json!({"role": role, "content": content});
        json!({
            "model": model,
            "max_tokens": MAX_TOKENS,
            "system": cached(text(&conversation.instructions)),
            "messages": messages.into_iter().map(message).collect::<Value>(),
        })
    }

    fn tool(
        &self,
        Tool {
            name,
            description,
            parameters,
        }: &Tool,
    ) -> Value {
        json!({"name": name, "description": description, "input_schema": parameters})
    }

    fn tokens(&self, usage: &Value) -> Tokens {
        Tokens::of_anthropic(usage)
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        let content = &body["content"];
        let call = |block: &Value| ToolCall {
            id: block["id"].text().into(),
            name: block["name"].text().into(),
            arguments: block["input"].clone(),
        };
        match body["stop_reason"].text() {
            "max_tokens" => Err(ModelError::CutOff),
            "model_context_window_exceeded" => Err(ModelError::Overflow(
                "the window was full before the reply ended".into(),
            )),
            reason @ "refusal" => {
                let category = body["stop_details"]["category"].as_str();
                Err(ModelError::Refused(category.unwrap_or(reason).into()))
            }
            // Only tools that run on the server pause a turn, and none is offered.
            reason @ ("pause_turn" | "schema_enforcement_failed") => Err(unfinished(reason)),
            _ if !content.is_array() => Err(not_a("an Anthropic message")),
            _ => Ok(ModelMessage {
                text: content
                    .of_type("text")
                    .map(|block| block["text"].text())
                    .collect(),
                calls: content.of_type("tool_use").map(call).collect(),
                verbatim: Some(content.clone()),
            }),
        }
    }
}

/// No block for blank text, which the API rejects.
fn text(said: &str) -> Vec<Value> {
    if said.trim().is_empty() {
        Vec::new()
    } else {
        vec![json!({"type": "text", "text": said})]
    }
}

fn results(results: &[ToolResult]) -> Vec<Value> {
    let block =
        |it: &ToolResult| json!({"type": "tool_result", "tool_use_id": it.id, "content": it.text});
    results.iter().map(block).collect()
}

/// Asks for all up to the end of these blocks to be cached.
fn cached(mut blocks: Vec<Value>) -> Vec<Value> {
    if let Some(last) = blocks.last_mut() {
        last["cache_control"] = json!({"type": "ephemeral"});
    }
    blocks
}

fn replayed(answer: &ModelMessage) -> Vec<Value> {
    if let Some(content) = &answer.verbatim {
        let is_blank = |it: &Value| it["type"] == "text" && it["text"].text().trim().is_empty();
        return content
            .items()
            .iter()
            .filter(|block| !is_blank(block))
            .cloned()
            .collect();
    }
    let calls = answer.calls.iter().map(|call| {
        let input = call.arguments.as_object().cloned().unwrap_or_default();
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    });
    text(&answer.text).into_iter().chain(calls).collect()
}
