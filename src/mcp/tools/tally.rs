//! The `tally` tool.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::parse_arguments;
use super::result::{spelling, to_json};
use super::tool::{McpTool, ToolHints};
use crate::code::error::Result;
use crate::mcp::schema::{JsonObject, schema_of};
use crate::mcp::server::McpCall;
use crate::record::{Contract, Tally, TallyExtras, TallyResult};

/// Computes the verdict of a list of findings, under the `pr` contract.
pub(super) const TALLY: McpTool = McpTool {
    name: "tally",
    description: "Compute the verdict and the score, out of 100, of a list of findings.",
    input_schema: schema_of::<TallyToolArguments>,
    output_schema: schema_of::<TallyToolResult>,
    hints: ToolHints::read_only,
    run,
};

// The arguments of `tally`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TallyToolArguments {
    /// Each with a `severity` (critical, high, medium, low) or a `mergeClass` (must-fix, should-fix, nit)
    #[schemars(extend("items" = {"type": "object"}))]
    findings: Vec<Value>,
    /// How many items remain unverified
    #[serde(default)]
    unverified: usize,
    /// How many acceptance criteria are unmet, but safe to ship without
    #[serde(default)]
    unmet_safe: u16,
    /// And how many are unsafe
    #[serde(default)]
    unmet_unsafe: u16,
}

// What the findings add up to.
#[derive(Serialize, JsonSchema)]
struct TallyToolResult {
    verdict: Option<String>,
    score: Option<u8>,
    tally: Tally,
}

fn run(_: McpCall, arguments: JsonObject) -> Result<Value> {
    let asked: TallyToolArguments = parse_arguments(&arguments)?;
    let extras = TallyExtras {
        unverified: asked.unverified,
        unmet_safe: asked.unmet_safe,
        unmet_unsafe: asked.unmet_unsafe,
    };
    let result =
        TallyResult::from_json("`findings`", &asked.findings.into(), extras, Contract::Pr)?;
    to_json(&TallyToolResult {
        verdict: result.verdict.map(spelling),
        score: result.score,
        tally: result.tally,
    })
}
