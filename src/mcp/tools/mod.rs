//! The list of tools. Each has a file of its own, and `tool.rs` says what a tool is.
//!
//! A tool's schemas are derived from its types, and their doc comments are sent to every client. So
//! those types are described in plain `//` comments.

mod arguments;
mod caller_seats;
mod loop_turn;
mod result;
mod review;
mod seat;
mod skill;
mod tally;
mod tool;
mod validate;

use serde_json::Value;

pub(super) use self::tool::{McpTool, ToolEffect, find_tool};
use super::schema::JsonObject;
use super::server::McpCall;
use crate::code::error::Result;

/// Every tool, in the order in which a client is shown them.
pub(super) static TOOLS: [McpTool; 7] = [
    review::REVIEW,
    seat::TAKE_SEAT,
    seat::answer_seat_tool(answer_seat),
    skill::REVIEW_SKILL,
    validate::VALIDATE_REPORT,
    tally::TALLY,
    loop_turn::LOOP_TURN,
];

/// Hands `answer_seat` the list, in which it finds the tool that was waiting for the answer.
fn answer_seat(call: McpCall, arguments: JsonObject) -> Result<Value> {
    seat::answer(call, arguments, &TOOLS)
}
