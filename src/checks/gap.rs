//! What the checks could not do, and the guard that keeps a panic to one file.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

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
pub(super) type Problem = (GapKind, String);

/// Runs `work`. A panic in it prints nothing, and becomes a problem that names `who`.
pub(super) fn contained<T>(who: &str, work: impl FnOnce() -> T) -> Result<T, Problem> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                usual(info);
            }
        }));
    });
    let before = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(before);
    result.map_err(|_| {
        let reason = format!("{who} failed on it, which is a bug in Proofmark: please report it");
        (GapKind::Unchecked, reason)
    })
}
