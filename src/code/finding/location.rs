//! The places in the code that a finding cites.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::change::{Lines, Side};

/// Some lines of a file, or the whole path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub path: String,
    /// `Base` for lines that the change removes.
    pub side: Side,
    line: Option<u32>,
    end_line: Option<u32>,
}

impl Location {
    /// Some lines on one side of a file, or the whole path if `lines` is `None`.
    pub fn new(path: &str, side: Side, lines: Option<Lines>) -> Self {
        Self {
            path: path.to_owned(),
            side,
            line: lines.map(|lines| lines.first),
            end_line: lines.map(|lines| lines.last),
        }
    }

    /// Some lines of a file at the head.
    pub fn at(path: &str, lines: Lines) -> Self {
        Self::new(path, Side::Head, Some(lines))
    }

    /// The cited lines. `None` for the whole path.
    pub fn lines(&self) -> Option<Lines> {
        self.line
            .map(|first| Lines::new(first, self.end_line.unwrap_or(first)))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.lines() {
            None => write!(out, "{}", self.path),
            Some(Lines { first, last }) if first == last => write!(out, "{}:{first}", self.path),
            Some(Lines { first, last }) => write!(out, "{}:{first}-{last}", self.path),
        }
    }
}

/// Another place that a finding involves.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    #[serde(flatten)]
    pub location: Location,
    pub label: String,
}
