//! What a client runs without being asked.

use super::Package;

#[derive(Debug, Clone, PartialEq)]
pub struct Automatic {
    /// `SessionStart hook`, `MCP server github`, `` `!` command ``.
    pub label: String,
    pub path: String,
    pub line: u32,
    /// The shell command line, with its file's escapes undone.
    pub command: Option<String>,
    /// What a hook tells the model.
    pub prompt: Option<String>,
    /// Where a hook or a server connects.
    pub url: Option<String>,
}

pub(super) fn of(_package: &Package) -> Vec<Automatic> {
    Vec::new()
}
