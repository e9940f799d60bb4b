//! Finds a write that a thread or a request handler makes to state which others share.

use super::analysis::SharingAnalysis;
use super::model::{AccessKind, FunctionId, LockState, StateAccess, StateId, TaskLaunch};
use super::race::Race;
use crate::code::syntax::Threads;

/// A function that runs beside other code.
#[derive(Clone, Copy)]
struct ConcurrentTask {
    function: FunctionId,
    launch: TaskLaunch,
}

/// The race of a write within a thread or a handler, to state that lives outside it.
pub(super) fn race_in_task<'t>(
    write: &StateAccess<'t>,
    analysis: &SharingAnalysis<'_, 't>,
) -> Option<Race> {
    let model = analysis.model;
    let task = model.enclosing(write.function).find_map(|function| {
        let launch = analysis.launch_of(function)?;
        Some(ConcurrentTask { function, launch })
    })?;
    if write.kind == AccessKind::StoreLiteral || !lives_outside(write, task, analysis) {
        return None;
    }
    if task.launch == TaskLaunch::Request {
        return Some(Race::Handler);
    }
    if analysis.may_write_own_element(write) {
        return None;
    }

    // The task races with its own copies, if they share the state.
    if task.launch == TaskLaunch::Many && !model.loop_locals.contains(&write.state) {
        return Some(Race::Thread);
    }
    // They share a global, and whoever starts the task may be called again.
    let launcher = model.functions[task.function].parent;
    if analysis.is_global(write) && launcher.is_some_and(|launcher| !analysis.is_exempt(launcher)) {
        return Some(Race::Thread);
    }
    // A task that runs once needs other code to race with.
    if analysis
        .peers(write)
        .any(|other| overlaps(other, task, analysis))
    {
        return Some(Race::Thread);
    }
    None
}

/// The race of an update of a global by a class of tasks, or by a helper that handlers or workers
/// call with no lock.
pub(super) fn race_in_helper<'t>(
    write: &StateAccess<'t>,
    analysis: &SharingAnalysis<'_, 't>,
) -> Option<Race> {
    let is_update = matches!(write.kind, AccessKind::Update | AccessKind::Mutate);
    if !is_update || !analysis.is_global(write) {
        return None;
    }
    let has_parallel_caller = analysis
        .calls_of(write.function)
        .iter()
        .filter(|call| call.lock != LockState::Held)
        .any(|call| {
            matches!(
                analysis.launch_of(call.caller),
                Some(TaskLaunch::Many | TaskLaunch::Request)
            )
        });
    if has_parallel_caller || analysis.model.functions[write.function].is_task_body {
        return Some(Race::Thread);
    }
    None
}

/// Whether the state that `write` changes outlives one run of `task`.
fn lives_outside<'t>(
    write: &StateAccess<'t>,
    task: ConcurrentTask,
    analysis: &SharingAnalysis<'_, 't>,
) -> bool {
    let is_handler = task.launch == TaskLaunch::Request;
    match write.state {
        StateId::Foreign { .. } => false,
        StateId::Local { function, .. } => {
            let is_captured = function < task.function;
            // What a handler captures from another handler or task belongs to one run of that.
            let is_per_request = is_handler && analysis.launch_of(function).is_some();
            is_captured && !is_per_request
        }
        // A call on a global that the file does not declare may be on anything.
        StateId::Global(_) => {
            write.kind != AccessKind::Mutate
                || analysis.model.declarations.contains_key(&write.state)
        }
        StateId::Field { .. } => {
            let shares_handlers = write.node.spec().sharing.threads == Threads::SharedHandlers;
            !is_handler || shares_handlers || analysis.is_static(write)
        }
    }
}

/// Whether the access `other` lies outside `task`, and can happen while the task runs.
fn overlaps(other: &StateAccess, task: ConcurrentTask, analysis: &SharingAnalysis) -> bool {
    let model = analysis.model;
    if model
        .enclosing(other.function)
        .any(|outer| outer == task.function)
    {
        return false;
    }
    // In the function that starts the task, any access does until that function waits.
    let task = &model.functions[task.function];
    if task.parent == Some(other.function) {
        let started_at = task.node.bytes().end;
        let launcher = &model.functions[other.function];
        return other.start() > started_at && !launcher.waits_between(started_at, other.start());
    }
    // Elsewhere a write does, if it is in another task or anyone may call its function.
    let is_local = matches!(other.state, StateId::Local { .. });
    let may_run_any_time = !is_local && !analysis.is_exempt(other.function);
    other.is_write() && (may_run_any_time || analysis.launch_of(other.function).is_some())
}
