//! The one error type: what went wrong, and what to do next.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a review could not start or finish. A failed seat is no error: it makes a review incomplete.
#[derive(Debug)]
pub struct Error(Kind);

#[derive(Debug)]
enum Kind {
    Problem { cause: String, help: String },
    Interrupted,
}

impl Error {
    /// The next step for the user, where there is one.
    pub fn help(&self) -> Option<&str> {
        match &self.0 {
            Kind::Problem { help, .. } => Some(help),
            Kind::Interrupted => None,
        }
    }

    pub(crate) fn new(cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Kind::Problem { cause: cause.into(), help: help.into() })
    }

    pub(crate) fn bug(cause: impl Into<String>) -> Self {
        Self::new(cause, "this is a bug in Proofmark; please report it")
    }

    pub(crate) fn interrupted() -> Self {
        Self(Kind::Interrupted)
    }

    /// The cause and the next step, for a report or a record that has room for one sentence.
    pub(crate) fn with_help(&self) -> String {
        self.help().map_or_else(|| self.to_string(), |help| format!("{self}; {help}"))
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        matches!(self.0, Kind::Interrupted)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Problem { cause, .. } => out.write_str(cause),
            Kind::Interrupted => out.write_str("interrupted"),
        }
    }
}

impl std::error::Error for Error {}
