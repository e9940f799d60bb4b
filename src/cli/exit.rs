//! The exit codes.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    Incomplete = 3,
    NothingToReview = 4,
    Waiting = 5,
    Interrupted = 130,
}
