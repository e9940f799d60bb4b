//! OpenAI's Responses protocol, the only one on which its reasoning models take tools.

use serde_json::{Value, json};

use super::protocol::{Protocol, arguments, not_a, unfinished};
use crate::code::text::digest;
use crate::model::json::Lenient;
use crate::model::tokens::Tokens;
use crate::model::{Conversation, ConversationTurn, ModelError, ModelMessage, Tool, ToolCall};

#[derive(Debug)]
pub(super) struct Responses;

impl Protocol for Responses {
    fn path(&self) -> &'static str {
        "/responses"
    }

    fn request(&self, model: &str, conversation: &Conversation) -> Value {
        let Conversation {
            instructions,
            shared,
            ..
        } = conversation;
        let (mut input, mut prefix) = (Vec::new(), shared.clone());
        for turn in &conversation.turns {
            match turn {
                ConversationTurn::User(text) => input
                    .push(json!({"role": "user", "content": std::mem::take(&mut prefix) + text})),
                ConversationTurn::Assistant(ModelMessage { verbatim: Some(output), .. }) => {
                    input.extend_from_slice(output.items());
                }
                ConversationTurn::Assistant(answer) => input.extend(rebuilt(answer)),
                ConversationTurn::ToolResults(results) => input.extend(results.iter().map(
                    |it| json!({"type": "function_call_output", "call_id": it.id, "output": it.text}),
                )),
            }
        }
        json!({
            "model": model,
            "instructions": instructions,
            "input": input,
            // The server keeps nothing, so the reasoning has to travel with the conversation.
            "store": false,
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": digest([instructions, shared]),
        })
    }

    /// A strict schema could have no optional parameter.
    fn tool(
        &self,
        Tool {
            name,
            description,
            parameters,
        }: &Tool,
    ) -> Value {
        json!({"type": "function", "name": name, "description": description,
               "parameters": parameters, "strict": false})
    }

    fn tokens(&self, usage: &Value) -> Tokens {
        Tokens {
            input: usage["input_tokens"].count(),
            cached: usage["input_tokens_details"]["cached_tokens"].count(),
            output: usage["output_tokens"].count(),
        }
    }

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError> {
        let output = &body["output"];
        let parts = |kind| {
            output
                .of_type("message")
                .flat_map(move |it| it["content"].of_type(kind))
        };
        if let Some(part) = parts("refusal").next() {
            return Err(ModelError::Refused(part["refusal"].text().into()));
        }
        match (
            body["status"].text(),
            body["incomplete_details"]["reason"].text(),
        ) {
            (_, "max_output_tokens") => return Err(ModelError::CutOff),
            (_, reason @ "content_filter") => return Err(ModelError::Refused(reason.into())),
            _ if !output.is_array() => return Err(not_a("a Responses object")),
            ("completed" | "", "") => {}
            (reason, "") | (_, reason) => return Err(unfinished(reason)),
        }
        let call = |item: &Value| ToolCall {
            id: item["call_id"].text().into(),
            name: item["name"].text().into(),
            arguments: arguments(&item["arguments"]),
        };
        Ok(ModelMessage {
            text: parts("output_text")
                .map(|part| part["text"].text())
                .collect(),
            calls: output.of_type("function_call").map(call).collect(),
            verbatim: Some(output.clone()),
        })
    }
}

fn rebuilt(answer: &ModelMessage) -> impl Iterator<Item = Value> {
    let part = json!({"type": "output_text", "text": answer.text});
    let message = json!({"type": "message", "role": "assistant", "content": [part]});
    let calls = answer.calls.iter().map(|call| {
        json!({"type": "function_call", "call_id": call.id, "name": call.name,
               "arguments": call.arguments.to_string()})
    });
    (!answer.text.is_empty())
        .then_some(message)
        .into_iter()
        .chain(calls)
}
