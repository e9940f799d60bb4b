//! What the checks could not do, and the guard that keeps a panic to one file.

use crate::code::panic::catch_panic;

/// The reason of the gap that a file leaves when its parser gives up.
pub const TOO_COMPLEX: &str = "it is too complex to parse, so no syntax check read it";

/// A file that the checks could not read in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub path: String,
    pub kind: GapKind,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GapKind {
    /// Each check ran, but may have missed something.
    Partial,
    /// A check did not run on it, or did not finish.
    Unchecked,
    /// A search in it was not run, so gate G5 is not examined.
    SearchNotRun,
}

/// A gap whose file is known from where it is kept.
pub type Problem = (GapKind, String);

/// Runs `work`. A panic in it becomes a problem that names `who`.
pub(super) fn contained<T>(who: &str, work: impl FnOnce() -> T) -> Result<T, Problem> {
    catch_panic(who, work).map_err(|reason| (GapKind::Unchecked, reason))
}
