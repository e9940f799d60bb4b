//! The command that the user gives to `--verify`.

use std::time::Duration;

use crate::code::change::{Change, Side};
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::shortened;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
/// How much of a command a report shows.
const MAX_NAME_CHARS: usize = 80;
/// Besides white space, the characters that can stand next to a path in a command.
const PATH_DELIMITERS: &str = "'\";&|():=";

/// A command that the change must not break.
#[derive(Debug, Clone)]
pub struct VerifyCommand {
    command: String,
    /// The time that each of its two runs may take.
    pub(super) timeout: Duration,
}

impl VerifyCommand {
    /// Refuses a blank command, as an unset variable leaves it, since that would always pass.
    pub fn new(command: String, timeout: Option<Duration>) -> Result<Self> {
        if command.trim().is_empty() {
            let help = "give it the command that runs the tests";
            let error = Error::usage("`--verify` is blank", help);
            return Err(error.with_tool_cause("`verify` is blank"));
        }
        Ok(Self {
            command,
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
        })
    }

    /// The command as the user gave it, for a shell.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The command as reports show it: masked, shortened and in backticks.
    pub(crate) fn name(&self, masker: &Masker) -> String {
        let masked = masker.mask(&self.command);
        format!("`{}`", shortened(&masked, MAX_NAME_CHARS))
    }

    /// Whether a word of the command is the path of a file that the change adds.
    pub(super) fn names_a_new_file(&self, change: &Change) -> bool {
        self.command
            .split(|letter: char| letter.is_whitespace() || PATH_DELIMITERS.contains(letter))
            .filter_map(|word| change.file(word.trim_start_matches("./")))
            .any(|file| file.version(Side::Base).is_none())
    }
}
