//! What is wrong with a line of a rules file.

use crate::code::error::Error;
use crate::code::text::shortened;

/// The most characters of a cell that a message quotes.
const MAX_QUOTE_CHARS: usize = 60;

/// What is wrong with a line of a rules file, and what to write instead.
#[derive(Debug)]
pub(super) struct RulesMistake {
    cause: String,
    help: &'static str,
}

impl RulesMistake {
    /// Describes a mistake by its cause, and by the advice that goes with it.
    pub fn new(cause: impl Into<String>, help: &'static str) -> Self {
        Self {
            cause: cause.into(),
            help,
        }
    }

    /// Describes a cell whose word is not one of the known kinds, severities or the like.
    pub fn unknown(what: &str, word: &str, help: &'static str) -> Self {
        Self::new(format!("unknown {what} {}", quoted(word)), help)
    }

    /// Makes the error for the user. `line` counts from 1.
    pub fn at(self, path: &str, line: usize) -> Error {
        Error::usage(format!("{path}:{line}: {}", self.cause), self.help)
    }
}

/// Quotes the start of a cell, for a message.
pub(super) fn quoted(cell: &str) -> String {
    format!("`{}`", shortened(cell, MAX_QUOTE_CHARS))
}
