//! Finds a write that breaks the locking which the rest of its file keeps.
//!
//! This needs no thread in sight: that the file locks the state elsewhere shows that it is shared.

use super::analysis::SharingAnalysis;
use super::locks::is_teardown;
use super::model::{AccessKind, LockState, StateAccess, StateId};
use super::race::Race;
use crate::code::syntax::{Node, Role, Slot};

/// Locking is the rule only if there are at most this many unlocked writes for each locked one.
const MAX_FREE_WRITES_PER_LOCKED: usize = 2;
/// And only if there are at most this many unlocked accesses of any kind for each locked one.
const MAX_FREE_ACCESSES_PER_LOCKED: usize = 4;

/// The race of a write that lacks the lock which the file holds for that state elsewhere.
pub(super) fn race_outside_lock<'t>(
    write: &StateAccess<'t>,
    analysis: &SharingAnalysis<'_, 't>,
) -> Option<Race> {
    if !is_bound_by_locking(write, analysis) {
        return None;
    }
    let unlock = match write.lock {
        LockState::Released(call) => Some(call),
        _ => None,
    };
    let sets_literal = write.kind == AccessKind::StoreLiteral;

    let is_under_read_lock = write.lock == LockState::HeldForReading && !sets_literal;
    if is_under_read_lock || is_mostly_locked(write, analysis) {
        if sets_literal && unlock.is_none() {
            return Some(Race::PartlyLocked);
        }
        return Some(Race::OutsideLock);
    }
    let follows_unlock =
        unlock.is_some_and(|call| call.lines().last + 1 == write.node.lines().first);
    if follows_unlock && write.kind == AccessKind::Update {
        return Some(Race::AfterUnlock);
    }

    // The weakest signs count only for a field, and for more than a plain store.
    let StateId::Field { owner, .. } = write.state else {
        return None;
    };
    if sets_literal || write.kind == AccessKind::Store {
        None
    } else if is_half_locked(write, analysis) {
        Some(Race::PartlyLocked)
    } else if write.kind == AccessKind::Mutate && analysis.is_locking_type(owner) {
        Some(Race::PlainCollection)
    } else {
        None
    }
}

/// Whether the file's habits of locking say anything about this write.
fn is_bound_by_locking<'t>(write: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> bool {
    let function = &analysis.model.functions[write.function];
    // Whoever runs a callback may hold the lock.
    let is_callback = function.node.is(Role::Lambda) && function.launch.is_none();
    if is_callback || is_teardown(function.name) {
        return false;
    }
    match write.state {
        StateId::Local { .. } => false,
        StateId::Field { .. } => true,
        // A global array may have an element for each worker.
        StateId::Global(_) => {
            !analysis.may_write_own_element(write) || analysis.may_be_collection(write)
        }
        // Of another object, only a lock that was just let go on that very object tells.
        StateId::Foreign { object, .. } => match write.lock {
            LockState::Released(call) => call.descendants().any(|node| node.text() == object),
            _ => false,
        },
    }
}

/// Whether locking this state is the rule, and not an accident of where one write stands.
fn is_mostly_locked<'t>(write: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> bool {
    let is_ordinary = |function| {
        !analysis.is_exempt(function) && !is_teardown(analysis.model.functions[function].name)
    };
    let (locked, free): (Vec<&StateAccess>, Vec<&StateAccess>) = analysis
        .peers(write)
        .filter(|peer| is_ordinary(peer.function))
        .partition(|peer| peer.lock == LockState::Held);
    let member = written_member(write);
    let locked_writes = count_writes(&locked, member);
    locked_writes > 0
        && count_writes(&free, member) <= locked_writes * MAX_FREE_WRITES_PER_LOCKED
        && free.len() <= locked.len() * MAX_FREE_ACCESSES_PER_LOCKED
}

/// Whether at least half as many accesses of this state hold a lock, if only for reading, as there
/// are accesses that need one.
fn is_half_locked<'t>(write: &StateAccess<'t>, analysis: &SharingAnalysis<'_, 't>) -> bool {
    let locked = analysis
        .peers(write)
        .filter(|peer| matches!(peer.lock, LockState::Held | LockState::HeldForReading));
    let in_need = analysis
        .peers(write)
        .filter(|peer| !analysis.is_exempt(peer.function));
    locked.count() * 2 >= in_need.count()
}

/// How many of `accesses` write this `member` of their state.
fn count_writes(accesses: &[&StateAccess], member: Option<&str>) -> usize {
    accesses
        .iter()
        .filter(|access| access.is_write() && written_member(access) == member)
        .count()
}

/// The member within the state that is written, so that two members of one struct differ.
fn written_member<'t>(write: &StateAccess<'t>) -> Option<&'t str> {
    let target = write.node.get(Slot::Target)?.unwrapped();
    target
        .get(Slot::Name)
        .map(Node::text)
        .filter(|&name| name != write.state.name())
}
