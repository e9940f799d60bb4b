//! The kinds of harm that outside data can do, and what a finding says of each.

use super::taint::DataOrigin;
use crate::checks::engine::HitMessage;

/// A use of outside data that does harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(super) enum Sink {
    /// It is spliced into SQL.
    Query,
    /// It is run as a command or as code.
    Command,
    /// It is the path of a file.
    Path,
    /// It is stored with all its keys.
    Store,
    /// It is indexed, and may be too short.
    Length,
    /// It is an index, and may be out of range.
    Range,
    /// It is used as a number, and may be NaN.
    NaN,
}

impl Sink {
    /// Whether the worst that it does is to crash the code or give a wrong result.
    pub fn is_mild(self) -> bool {
        matches!(self, Self::Length | Self::Range | Self::NaN)
    }

    /// What a finding says when data from `origin` reaches this sink.
    pub fn message(self, origin: DataOrigin) -> HitMessage {
        let subject = match origin {
            DataOrigin::Request => "Request data",
            DataOrigin::Operator => "An argument or environment variable",
            DataOrigin::Caller => "A function's argument",
            DataOrigin::FileOrReply => "Data read from outside",
        };
        match self {
            Self::Query => HitMessage {
                title: format!("{subject} is spliced into a query"),
                impact: "A quote in the value rewrites the query, which can then read or change any row.",
                fix: "Pass the value as a bound parameter, or pick it from a fixed list.",
            },
            Self::Command => HitMessage {
                title: format!("{subject} is run as a command or as code"),
                impact: "Whoever supplies the value can run what they like with this program's rights.",
                fix: "Pass the value as one argument of a fixed program, with no shell or `eval`.",
            },
            Self::Path => HitMessage {
                title: format!("{subject} chooses a file's path"),
                impact: "A value such as `../secret` reaches files outside the intended folder.",
                fix: "Keep only the base name, or resolve the path and test that it stays in the folder.",
            },
            Self::Store => HitMessage {
                title: format!("{subject} is stored whole, with no parse"),
                impact: "The sender chooses the fields and their types, including those it must not set.",
                fix: "Parse it with a schema, and store only the fields that the schema names.",
            },
            Self::Length => HitMessage {
                title: format!("{subject} is indexed with no test of its length"),
                impact: "Input that is shorter than expected crashes the code instead of being refused.",
                fix: "Test the length first, and report input that is too short.",
            },
            Self::Range => HitMessage {
                title: format!("{subject} is an index with no test of its range"),
                impact: "A number out of range crashes the code or reads the wrong element.",
                fix: "Compare the number with the bounds first.",
            },
            Self::NaN => HitMessage {
                title: format!("{subject} is used as a number with no test for NaN"),
                impact: "Text that is not a number becomes NaN, and fails later or matches nothing.",
                fix: "Refuse the request unless the result passes `Number.isFinite`.",
            },
        }
    }
}
