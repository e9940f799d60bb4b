//! `take_seat` and `answer_seat`.

use std::num::NonZeroUsize;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Entry, ToolStatus, json, parse};
use crate::code::error::{Error, Result};
use crate::code::text::counted;
use crate::mcp::schema::{self, Object};
use crate::mcp::seats;
use crate::mcp::server::Call;
use crate::seats::tool_list;

/// Hosts refuse or cut a result at about 25,000 tokens.
const PAGE_BYTES: usize = 40_000;

pub(super) const TAKE: Entry = Entry {
    name: "take_seat",
    description: "Get a pending seat's prompt: one read-only job, which ends in a JSON reply for \
        answer_seat. A long prompt comes in pages; read them all. The code that it is about, with \
        secrets masked, is in the folder `code`; `look` reads there if you cannot.",
    input: schema::of::<Take>,
    output: schema::of::<Taken>,
    effect: |_| (Effect::Reads, false),
    run: take,
};

pub(super) const ANSWER: Entry = Entry {
    name: "answer_seat",
    description: "Give a seat's reply. An invalid one is an error, and changes nothing. Returns \
        the seats still pending; after the last, the review, review_skill or loop_turn that asked \
        goes on, and this returns that tool's result, which may be more seats.",
    input: schema::of::<Answer>,
    output: schema::of::<ToolStatus>,
    effect: super::review::effect,
    run: answer,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Take {
    /// Default: the first that is pending
    name: Option<String>,
    /// From 1
    page: Option<NonZeroUsize>,
    /// In place of the prompt: lines `start` to `end` of a `path`, a search for `text`, or a `name` in the code
    #[serde(default)]
    #[schemars(schema_with = "look")]
    look: Option<Object>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Taken {
    name: String,
    role: String,
    prompt: Option<String>,
    pages: Option<usize>,
    code: Option<String>,
    found: Option<String>,
    next: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    name: String,
    /// The JSON object that the prompt asks for
    #[schemars(extend("anyOf" = [{"type": "object"}, {"type": "string"}]))]
    reply: Value,
}

fn take(call: Call, arguments: Object) -> Result<Value> {
    let Take { name, page, look } = parse(&arguments)?;
    let (seat, published) = seats::take(call, name.as_deref())?;
    let next = "Do what the prompt asks, then call answer_seat with this name and your reply.";
    let taken = Taken {
        name: seat.name,
        role: seat.role,
        next: next.into(),
        ..Taken::default()
    };
    if let Some(look) = look.map(Value::from) {
        let found = published
            .look(look["tool"].as_str().unwrap_or_default(), &look)
            .ok_or_else(|| {
                Error::usage(
                    "this seat has no code beside its prompt",
                    "answer from the prompt alone",
                )
            })?;
        return json(&Taken {
            found: Some(found),
            ..taken
        });
    }
    let (pages, page) = (pages(&published.prompt), page.map_or(1, NonZeroUsize::get));
    let prompt = pages.get(page - 1).ok_or_else(|| {
        let cause = format!("the prompt has {}", counted(pages.len(), "page"));
        Error::usage(cause, "ask for one of those")
    })?;
    let read_on = || {
        format!(
            "The prompt goes on: call take_seat with this name and page {}.",
            page + 1
        )
    };
    json(&Taken {
        prompt: Some((*prompt).into()),
        pages: Some(pages.len()),
        code: published
            .code
            .as_ref()
            .map(|code| code.display().to_string()),
        next: if page < pages.len() {
            read_on()
        } else {
            next.into()
        },
        ..taken
    })
}

fn answer(call: Call, arguments: Object) -> Result<Value> {
    let Answer { name, reply } = parse(&arguments)?;
    let reply = reply.as_str().map_or_else(|| reply.to_string(), Into::into);
    let job = seats::answer(call, &name, &reply)?;
    match job.pending() {
        pending if pending.is_empty() => super::named(&job.tool)?.call(call, job.arguments),
        pending => ToolStatus::waiting(pending),
    }
}

/// The tools that a model's seat has, as one object.
fn look(_: &mut SchemaGenerator) -> Schema {
    let tools = tool_list();
    let names = Vec::from_iter(tools.iter().map(|tool| tool.name));
    let mut fields = Object::from_iter([(
        "tool".into(),
        serde_json::json!({"type": "string", "enum": names}),
    )]);
    fields.extend(
        tools
            .iter()
            .filter_map(|it| it.parameters["properties"].as_object().cloned())
            .flatten(),
    );
    json_schema!({"type": "object", "properties": fields, "required": ["tool"]})
}

/// Each ends with a line, unless a line is longer than a page.
fn pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > PAGE_BYTES {
        let most = text.floor_char_boundary(PAGE_BYTES);
        let (page, rest) = text.split_at(text[..most].rfind('\n').map_or(most, |end| end + 1));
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
            assert_eq!(pages(&text).concat(), text);
            assert!(pages(&text).iter().all(|page| page.len() <= PAGE_BYTES));
        }
    }
}
