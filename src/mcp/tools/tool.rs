//! What a tool is, and the check of its arguments' names that every call goes through.

use serde_json::Value;

use crate::code::error::{Error, Result};
use crate::mcp::schema::JsonObject;
use crate::mcp::server::{McpCall, McpServer};

/// Carries out a call with these arguments, and gives its result.
pub(super) type ToolFunction = fn(McpCall, JsonObject) -> Result<Value>;

/// One tool of the server.
pub(in crate::mcp) struct McpTool {
    pub name: &'static str,
    pub description: &'static str,
    /// The schema of all its arguments, whether or not this server allows them.
    pub(super) input_schema: fn() -> JsonObject,
    pub output_schema: fn() -> JsonObject,
    pub hints: fn(&McpServer) -> ToolHints,
    pub(super) run: ToolFunction,
}

/// What a client is told of a tool, so that it can decide whether to ask its user first.
pub(in crate::mcp) struct ToolHints {
    pub effect: ToolEffect,
    pub may_use_network: bool,
}

/// The most that a call of a tool may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::mcp) enum ToolEffect {
    /// It changes nothing.
    Reads,
    /// It writes only Proofmark's own records.
    WritesRecords,
    /// It may run a command, or post a review.
    RunsOrPosts,
}

/// The tool with this name.
pub(in crate::mcp) fn find_tool<'a>(tools: &'a [McpTool], name: &str) -> Result<&'a McpTool> {
    if let Some(tool) = tools.iter().find(|tool| tool.name == name) {
        return Ok(tool);
    }
    let names: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
    Err(Error::usage(
        format!("there is no tool `{name}`"),
        format!("use {}", names.join(", ")),
    ))
}

impl McpTool {
    /// The schema of the arguments that this server allows.
    pub fn input_schema_for(&self, server: &McpServer) -> JsonObject {
        let mut schema = (self.input_schema)();
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            fields.retain(|name, _| is_allowed(name, server));
        }
        schema
    }

    /// Calls the tool. A saved job's call comes this way too, so it has this server's permissions,
    /// and not those of the server that saved it.
    pub fn call(&self, call: McpCall, mut arguments: JsonObject) -> Result<Value> {
        tracing::debug!(tool = self.name, "calling a tool");
        arguments.retain(|_, value| !value.is_null());
        self.check_argument_names(&arguments, call.server)?;
        (self.run)(call, arguments)
    }

    fn check_argument_names(&self, arguments: &JsonObject, server: &McpServer) -> Result<()> {
        let schema = self.input_schema_for(server);
        let known: Vec<&str> = match schema.get("properties") {
            Some(Value::Object(fields)) => fields.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        let tool = self.name;
        for name in arguments.keys() {
            if !is_allowed(name, server) {
                let grant = if name == "setup" { "prove" } else { name };
                return Err(Error::usage(
                    format!("`{name}` is not allowed on this server"),
                    format!("call `{tool}` without it; only the user can grant `--allow-{grant}`"),
                ));
            }
            if !known.contains(&name.as_str()) {
                return Err(Error::usage(
                    format!("`{tool}` has no argument `{name}`"),
                    format!("it takes {}", known.join(", ")),
                ));
            }
        }
        Ok(())
    }
}

impl ToolHints {
    /// The hints of a tool that changes nothing, and stays on this machine.
    pub(super) fn read_only(_: &McpServer) -> Self {
        Self {
            effect: ToolEffect::Reads,
            may_use_network: false,
        }
    }

    /// The hints of a tool that writes Proofmark's records, and asks the server's model if it has one.
    pub(super) fn writes_records(server: &McpServer) -> Self {
        Self {
            effect: ToolEffect::WritesRecords,
            may_use_network: server.has_model(),
        }
    }
}

/// Whether the user has granted an argument, if it is one that needs granting.
fn is_allowed(argument: &str, server: &McpServer) -> bool {
    match argument {
        "verify" => server.options.allow_verify,
        "prove" | "setup" => server.options.may_run_code(),
        "post" => server.options.allow_post,
        _ => true,
    }
}
