//! The tools, and what they share.

mod loop_turn;
mod reports;
mod review;
mod seat;
mod skill;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::Object;
use super::seats::Seat;
use crate::code::error::{Error, Result};
use crate::mcp::server::{Call, Server};
use crate::sandbox::VerifyCommand;

pub(super) static ALL: [Entry; 7] = [
    review::TOOL,
    seat::TAKE,
    seat::ANSWER,
    skill::TOOL,
    reports::VALIDATE,
    reports::TALLY,
    loop_turn::TOOL,
];

/// A result has to fit in its caller's context.
const MAX_LISTED: usize = 50;
const VERIFY_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    input: fn() -> Object,
    pub output: fn() -> Object,
    /// With whether it may reach beyond this machine.
    pub effect: fn(&Server) -> (Effect, bool),
    run: fn(Call, Object) -> Result<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    /// Writes only Proofmark's own records.
    Records,
    /// May run a command, or post.
    Any,
}

/// How every job's result begins.
#[derive(Serialize, JsonSchema)]
struct ToolStatus {
    status: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pending: Vec<Seat>,
    next: String,
}

pub(super) fn named(name: &str) -> Result<&'static Entry> {
    ALL.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names = Vec::from_iter(ALL.iter().map(|tool| tool.name));
        Error::usage(
            format!("there is no tool `{name}`"),
            format!("use {}", names.join(", ")),
        )
    })
}

impl Entry {
    /// Without the arguments that this server has no permission for.
    pub fn input_for(&self, server: &Server) -> Object {
        let mut schema = (self.input)();
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            fields.retain(|name, _| !is_forbidden(name, server));
        }
        schema
    }

    /// The one way into a tool, for a stored call too: it has this server's permissions, and not
    /// those of the server that stored it.
    pub fn call(&self, call: Call, mut arguments: Object) -> Result<Value> {
        arguments.retain(|_, value| !value.is_null());
        let schema = self.input_for(call.server);
        let known = schema
            .get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let known = Vec::from_iter(known.map(|(name, _)| name.as_str()));
        match arguments
            .keys()
            .find(|name| !known.contains(&name.as_str()))
        {
            None => (self.run)(call, arguments),
            Some(name) if is_forbidden(name, call.server) => Err(Error::usage(
                format!("`{name}` is not allowed on this server"),
                format!(
                    "call `{}` without it; only the user can grant `--allow-{name}`",
                    self.name
                ),
            )),
            Some(name) => Err(Error::usage(
                format!("`{}` has no argument `{name}`", self.name),
                format!("it takes {}", known.join(", ")),
            )),
        }
    }
}

fn is_forbidden(argument: &str, Server { options, .. }: &Server) -> bool {
    argument == "verify" && !options.allow_verify || argument == "post" && !options.allow_post
}

impl ToolStatus {
    fn new(status: impl Serialize, next: &str) -> Self {
        Self {
            status: word(status),
            pending: Vec::new(),
            next: next.into(),
        }
    }

    fn waiting(pending: Vec<Seat>) -> Result<Value> {
        let next = "Nothing is decided yet. For each pending seat, call take_seat and then \
                    answer_seat, from a fresh subagent if you can start one.";
        json(&Self {
            pending,
            ..Self::new("waiting", next)
        })
    }

    fn with(self, result: impl Serialize) -> Result<Value> {
        let mut whole = json(&self)?;
        if let (Some(fields), Value::Object(more)) = (whole.as_object_mut(), json(&result)?) {
            fields.extend(more);
        }
        Ok(whole)
    }
}

/// Reads a tool's arguments. An error names the argument at fault.
fn parse<T: DeserializeOwned>(arguments: &Object) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments.clone())).map_err(|error| {
        let cause = match error.path().iter().next() {
            Some(name) => format!("`{name}` is invalid: {}", error.inner()),
            None => format!("the arguments are invalid: {}", error.inner()),
        };
        Error::usage(cause, "follow the tool's input schema")
    })
}

fn without(arguments: &Object, names: &[&str]) -> Object {
    let kept = arguments
        .iter()
        .filter(|(name, _)| !names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// With no `null` in it.
fn json(result: &impl Serialize) -> Result<Value> {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(prune);
            }
            _ => {}
        }
    }
    let mut value = serde_json::to_value(result).map_err(|error| Error::bug(error.to_string()))?;
    prune(&mut value);
    Ok(value)
}

/// An enum's value, as the record spells it.
fn word(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|it| Some(it.as_str()?.to_owned()))
        .unwrap_or_default()
}

/// The first of a list, with a note if there are more.
fn capped<T>(items: impl IntoIterator<Item = T>, what: &str, notes: &mut Vec<String>) -> Vec<T> {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MAX_LISTED).collect();
    if let more @ 1.. = items.count() {
        notes.push(format!("Of the {what}, {more} more are not shown."));
    }
    shown
}

fn verify(command: Option<String>) -> Result<Option<VerifyCommand>> {
    command
        .map(|command| VerifyCommand::new(command, VERIFY_TIMEOUT))
        .transpose()
}
