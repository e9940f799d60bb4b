//! What the checks could not do, and the guard that keeps a panic to one file.

use crate::code::panic::catch_panic;

/// The reason of the gap that a file leaves when its parser gives up.
pub const TOO_COMPLEX: &str = "it is too complex to parse, so no syntax check read it";

/// A file that the checks could not read in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub path: String,
    pub kind: GapKind,
    /// Why, as a clause in which "it" is the file.
    pub reason: String,
}

/// How much the checks missed in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GapKind {
    /// Each check ran, but may have missed something.
    Partial,
    /// A check did not run on it, or did not finish.
    Unchecked,
    /// A search in it was not run, so gate G5 is not examined.
    SearchNotRun,
}

impl Gap {
    /// A gap in the file at `path`.
    pub fn new(path: &str, kind: GapKind, reason: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            reason: reason.into(),
        }
    }
}

/// Runs `work`. A panic in it becomes a gap in the file at `path`, whose reason blames `who`.
pub(super) fn gap_on_panic<T>(path: &str, who: &str, work: impl FnOnce() -> T) -> Result<T, Gap> {
    catch_panic(who, work).map_err(|reason| {
        tracing::debug!(path, who, "a check panicked");
        Gap::new(path, GapKind::Unchecked, reason)
    })
}
