//! Keeps a panic to the one piece of work that caused it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Runs `work`. A panic in it prints nothing, and becomes a reason that names `who`.
pub fn catch_panic<T>(who: &str, work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_CONTAINED.get() {
                previous_hook(info);
            }
        }));
    });
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    result.map_err(|_| format!("{who} failed on it, which is a bug in Proofmark: please report it"))
}
