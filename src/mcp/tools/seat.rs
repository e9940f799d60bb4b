//! The `take_seat` and `answer_seat` tools, through which a caller stands in for a model.

use std::num::NonZeroUsize;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::arguments::parse_arguments;
use super::result::{ToolStatus, to_json};
use super::review;
use super::tool::{McpTool, ToolFunction, ToolHints, find_tool};
use crate::code::error::{Error, Result};
use crate::code::text::counted;
use crate::mcp::job::{read_prompt, save_reply};
use crate::mcp::schema::{JsonObject, schema_of};
use crate::mcp::server::McpCall;
use crate::seats::{PublishedPrompt, tool_list};

/// The longest page of a prompt. Hosts refuse or cut a result at about 25,000 tokens.
const PAGE_BYTES: usize = 40_000;

/// Gives a pending seat's prompt, or looks at its code.
pub(super) const TAKE_SEAT: McpTool = McpTool {
    name: "take_seat",
    description: "Get a pending seat's prompt: one read-only job, which ends in a JSON reply for \
        answer_seat. A long prompt comes in pages; read them all. The code that it is about, with \
        secrets masked, is in the folder `code`; `look` reads there if you cannot.",
    input_schema: schema_of::<TakeSeatArguments>,
    output_schema: schema_of::<TakeSeatResult>,
    hints: ToolHints::read_only,
    run: take,
};

/// The `answer_seat` tool. `run` is to call [`answer`] with the list of tools, which this one is in.
pub(super) const fn answer_seat_tool(run: ToolFunction) -> McpTool {
    McpTool {
        name: "answer_seat",
        description: "Give a seat's reply. An invalid one is an error, and changes nothing. Returns \
            the seats still pending; after the last, the review, review_skill or loop_turn that asked \
            goes on, and this returns that tool's result, which may be more seats.",
        input_schema: schema_of::<AnswerSeatArguments>,
        output_schema: schema_of::<ToolStatus>,
        // The last answer repeats a call, and no call may do more than a review.
        hints: review::hints,
        run,
    }
}

// The arguments of `take_seat`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TakeSeatArguments {
    /// Default: the first that is pending
    name: Option<String>,
    /// From 1
    page: Option<NonZeroUsize>,
    /// In place of the prompt: lines `start` to `end` of a `path`, a search for `text`, or a `name` in the code
    #[serde(default)]
    #[schemars(schema_with = "look_schema")]
    look: Option<JsonObject>,
}

// A page of the prompt or, for `look`, what was found.
#[derive(Default, Serialize, JsonSchema)]
struct TakeSeatResult {
    name: String,
    role: String,
    prompt: Option<String>,
    pages: Option<usize>,
    code: Option<String>,
    found: Option<String>,
    next: String,
}

// The arguments of `answer_seat`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnswerSeatArguments {
    name: String,
    /// The JSON object that the prompt asks for
    #[schemars(extend("anyOf" = [{"type": "object"}, {"type": "string"}]))]
    reply: Value,
}

/// Saves a seat's reply. If it was the last that its job awaited, repeats that job's call of one of `tools`.
pub(super) fn answer(call: McpCall, arguments: JsonObject, tools: &[McpTool]) -> Result<Value> {
    let asked: AnswerSeatArguments = parse_arguments(&arguments)?;
    let reply = match asked.reply {
        Value::String(text) => text,
        other => other.to_string(),
    };
    let job = save_reply(call, &asked.name, &reply)?;
    let pending = job.pending_seats();
    if !pending.is_empty() {
        return to_json(&ToolStatus::waiting(pending));
    }
    find_tool(tools, &job.tool)?.call(call, job.arguments)
}

fn take(call: McpCall, arguments: JsonObject) -> Result<Value> {
    let asked: TakeSeatArguments = parse_arguments(&arguments)?;
    let (seat, published) = read_prompt(call, asked.name.as_deref())?;
    let next = "Do what the prompt asks, then call answer_seat with this name and your reply.";
    let mut result = TakeSeatResult {
        name: seat.name,
        role: seat.role,
        next: next.into(),
        ..TakeSeatResult::default()
    };
    if let Some(look) = asked.look {
        result.found = Some(look_at_code(&published, &look.into())?);
        return to_json(&result);
    }

    let pages = split_into_pages(&published.prompt);
    let page_number = asked.page.map_or(1, NonZeroUsize::get);
    let Some(&page) = pages.get(page_number - 1) else {
        let cause = format!("the prompt has {}", counted(pages.len(), "page"));
        return Err(Error::usage(cause, "ask for one of those"));
    };
    result.prompt = Some(page.into());
    result.pages = Some(pages.len());
    result.code = published
        .code
        .as_ref()
        .map(|folder| folder.display().to_string());
    if page_number < pages.len() {
        let next_page = page_number + 1;
        result.next =
            format!("The prompt goes on: call take_seat with this name and page {next_page}.");
    }
    to_json(&result)
}

/// Runs one of the tools that a model's seat has, on the code beside the prompt.
fn look_at_code(published: &PublishedPrompt, look: &Value) -> Result<String> {
    let tool = look["tool"].as_str().unwrap_or_default();
    published.look(tool, look).ok_or_else(|| {
        Error::usage(
            "this seat has no code beside its prompt",
            "answer from the prompt alone",
        )
    })
}

/// The schema of `look`: the name of one of those tools, and the parameters of them all.
fn look_schema(_: &mut SchemaGenerator) -> Schema {
    let tools = tool_list();
    let names: Vec<_> = tools.iter().map(|tool| tool.name).collect();
    let mut fields = JsonObject::new();
    fields.insert("tool".into(), json!({"type": "string", "enum": names}));
    for tool in tools.iter() {
        if let Some(parameters) = tool.parameters["properties"].as_object() {
            fields.extend(parameters.clone());
        }
    }
    json_schema!({"type": "object", "properties": fields, "required": ["tool"]})
}

/// Cuts a text at the ends of lines, unless a line is longer than a page.
fn split_into_pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > PAGE_BYTES {
        let limit = text.floor_char_boundary(PAGE_BYTES);
        let end = text[..limit]
            .rfind('\n')
            .map_or(limit, |newline| newline + 1);
        let (page, rest) = text.split_at(end);
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_bounded_and_lose_nothing() {
        for text in [
            String::new(),
            "€".repeat(PAGE_BYTES),
            "a line\n".repeat(PAGE_BYTES),
        ] {
            assert_eq!(split_into_pages(&text).concat(), text);
            assert!(
                split_into_pages(&text)
                    .iter()
                    .all(|page| page.len() <= PAGE_BYTES)
            );
        }
    }
}
