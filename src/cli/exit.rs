//! The exit codes.

use crate::code::error::{Error, ErrorKind};
use crate::record::ReviewResult;

/// How the program ends. `docs/reference/reports.md` lists these for users.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// The review passed, or another command did what it was asked.
    Passed = 0,
    /// The work or the report was judged, and found wanting.
    Failed = 1,
    /// The command could not run: its input is wrong, or git, the disk or a server failed.
    CannotRun = 2,
    /// The command ran, but something that was asked for did not happen.
    Incomplete = 3,
    NothingToReview = 4,
    /// Replies, or the user's answer, are awaited.
    Waiting = 5,
    /// A bug in Proofmark; `EX_SOFTWARE` in `sysexits.h`.
    Bug = 70,
    /// What a shell reports after Ctrl-C.
    Interrupted = 130,
}

impl Exit {
    /// The code of a command that ended in an error.
    pub fn for_error(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Usage | ErrorKind::System | ErrorKind::Network => Self::CannotRun,
            ErrorKind::Bug => Self::Bug,
            ErrorKind::Interrupted => Self::Interrupted,
        }
    }
}

impl From<ReviewResult> for Exit {
    fn from(result: ReviewResult) -> Self {
        match result {
            ReviewResult::Passed => Self::Passed,
            ReviewResult::Failed => Self::Failed,
            ReviewResult::Incomplete => Self::Incomplete,
            ReviewResult::NothingToReview => Self::NothingToReview,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_of_ours_is_no_usage_error() {
        let errors = [
            Error::usage("a", "b"),
            Error::network("a", "b"),
            Error::bug("a"),
            Error::interrupted(),
        ];
        assert_eq!(
            errors.map(|error| Exit::for_error(&error) as u8),
            [2, 2, 70, 130]
        );
    }
}
