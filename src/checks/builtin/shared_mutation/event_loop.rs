//! Finds the races of a program with one event loop, where other code runs only at an `await`.

use super::analysis::SharingAnalysis;
use super::model::{AccessKind, StateAccess, StateId, TaskLaunch};
use crate::code::syntax::{Role, Slot};

/// Whether `write` is a handler's write to a module's variable, whose value the handler relies on
/// across an `await`.
pub(super) fn spans_await<'t>(write: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> bool {
    let is_module_variable = matches!(write.state, StateId::Global(_))
        && analysis.model.declarations.contains_key(&write.state);
    if !is_module_variable || analysis.launch_of(write.function) != Some(TaskLaunch::Request) {
        return false;
    }
    let handler = &analysis.model.functions[write.function];
    let bytes = write.node.bytes();
    let reads: Vec<usize> = analysis
        .peers(write)
        .filter(|other| other.function == write.function && !other.is_write())
        .map(StateAccess::start)
        .collect();
    let awaits_within = handler.waits_between(bytes.start, bytes.end);
    let awaits_since_read = reads
        .iter()
        .any(|&read| handler.waits_between(read, bytes.start));
    let awaits_before_read = reads
        .iter()
        .any(|&read| handler.waits_between(bytes.end, read));

    let value = write.node.get(Slot::Value);
    let is_computed = value.is_some_and(|value| value.unwrapped().is(Role::Operation));
    match write.kind {
        // `total += await f()`, or an update after a test of the old value.
        AccessKind::Update | AccessKind::UpdateElement => {
            awaits_within || (value.is_some() && awaits_since_read)
        }
        // `old = total; await f(); total = old + 1`.
        AccessKind::Store | AccessKind::StoreElement if is_computed && awaits_since_read => true,
        // `user = request.user; await f(); use(user)`.
        AccessKind::Store => awaits_before_read && !awaits_within,
        _ => false,
    }
}
