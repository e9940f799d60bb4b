//! One function for each command, shared by the command line, the MCP server and the library.

mod citations;
mod validate;

pub use self::validate::{CitationLookup, judge_report};
