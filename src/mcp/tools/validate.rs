//! The `validate_report` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::parse_arguments;
use super::result::{capped, to_json};
use super::tool::{McpTool, ToolHints};
use crate::app::{CitationLookup, judge_report};
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::mcp::schema::{JsonObject, schema_of};
use crate::mcp::server::{McpCall, McpServer};
use crate::report::Violation;
use crate::store::read_document;

/// Checks a report against its contract.
pub(super) const VALIDATE_REPORT: McpTool = McpTool {
    name: "validate_report",
    description: "Check a review report, whoever wrote it, against its contract: layout, \
        arithmetic, and that the cited lines exist. Give `text` or `path`.",
    input_schema: schema_of::<ValidateToolArguments>,
    output_schema: schema_of::<ValidateToolResult>,
    hints: ToolHints::read_only,
    run,
};

// The arguments of `validate_report`, of which exactly one must be given.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ValidateToolArguments {
    text: Option<String>,
    path: Option<String>,
}

// Whether the report keeps its contract.
#[derive(Serialize, JsonSchema)]
struct ValidateToolResult {
    valid: bool,
    contract: Option<&'static str>,
    violations: Vec<ValidateToolViolation>,
    notes: Vec<String>,
}

// One way in which it does not.
#[derive(Serialize, JsonSchema)]
struct ValidateToolViolation {
    line: u32,
    rule: &'static str,
    message: String,
}

fn run(call: McpCall, arguments: JsonObject) -> Result<Value> {
    let text = read_report(parse_arguments(&arguments)?, call.server)?;
    let session = call.session();
    let repo = session.repo()?;
    let lookup = CitationLookup {
        start: &session.start,
        repo: repo.as_ref(),
        may_read: &|path| call.server.bounds.resolve_path(path).is_ok(),
    };
    let (contract, violations) = judge_report(text.as_str(), Some(lookup))?;

    let mut notes = Vec::new();
    to_json(&ValidateToolResult {
        valid: violations.is_empty(),
        contract,
        violations: capped(
            violations.into_iter().map(violation),
            "violations",
            &mut notes,
        ),
        notes,
    })
}

fn read_report(asked: ValidateToolArguments, server: &McpServer) -> Result<Text> {
    let help = "give the report as `text`, or the `path` of its file";
    match (asked.text, asked.path) {
        (Some(text), None) => Ok(Text::normalised(&text)),
        (None, Some(path)) => {
            let file = server.bounds.resolve_path(&path)?;
            if !file.is_file() {
                return Err(Error::usage(format!("there is no file `{path}`"), help));
            }
            read_document(&server.options.start, &file, server.config.sizes, help)
        }
        _ => Err(Error::usage(
            "exactly one of `text` and `path` is needed",
            help,
        )),
    }
}

fn violation(violation: Violation) -> ValidateToolViolation {
    ValidateToolViolation {
        line: violation.line,
        rule: violation.rule,
        message: violation.message,
    }
}
