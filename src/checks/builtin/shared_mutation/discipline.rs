//! Holds a write to the locking that the rest of its file keeps.

use super::judge::Judge;
use super::model::{Action, Lock, State, Use};
use super::race::Race;
use super::signs::is_teardown;
use crate::code::syntax::{Node, Role, Slot};

impl<'t> Judge<'_, 't> {
    /// A write that lacks the lock that the file uses elsewhere.
    pub fn unlocked(&self, access: &Use<'t>) -> Option<Race> {
        let function = &self.model.functions[access.function];
        // Whoever runs a callback may hold the lock.
        let is_callback = function.node.is(Role::Lambda) && function.start.is_none();
        let is_array_slot = self.is_slot(access)
            && !self.may_be_collection(access)
            && matches!(access.state, State::Global(_));
        if matches!(access.state, State::Local(..))
            || is_callback
            || is_array_slot
            || is_teardown(function.name)
        {
            return None;
        }
        let is_foreign = matches!(access.state, State::Foreign(..));
        let released = match access.lock {
            Lock::Released(call) => Some(call),
            _ => None,
        };
        let locked = || {
            self.peers(access)
                .filter(|peer| matches!(peer.lock, Lock::Held | Lock::Shared))
        };
        let guards_root = |call: Node| match access.state {
            State::Foreign(root, _) => call.descendants().any(|node| node.text() == root),
            _ => true,
        };
        let is_guarded = self.is_mostly_locked(access);
        if is_foreign && !released.is_some_and(guards_root) {
            None
        } else if is_guarded || (access.lock == Lock::Shared && access.action != Action::Flag) {
            Some(if access.action == Action::Flag && released.is_none() {
                Race::PartlyLocked
            } else {
                Race::OutsideLock
            })
        } else if released.is_some_and(|call| call.lines().last + 1 == access.node.lines().first)
            && access.action == Action::Update
        {
            Some(Race::AfterUnlock)
        } else if is_foreign || matches!(access.action, Action::Flag | Action::Store) {
            None
        } else if locked().count() * 2
            >= self
                .peers(access)
                .filter(|peer| !self.excused[peer.function])
                .count()
            && matches!(access.state, State::Field(..))
        {
            Some(Race::PartlyLocked)
        } else {
            let is_monitor =
                matches!(access.state, State::Field(owner, _) if self.monitors.contains(owner));
            (is_monitor && access.action == Action::Mutate).then_some(Race::PlainCollection)
        }
    }

    /// Whether locking this state is the rule, and not an accident of where one write stands.
    fn is_mostly_locked(&self, access: &Use<'t>) -> bool {
        let is_telling = |other: &&Use<'t>| {
            let name = self.model.functions[other.function].name;
            !self.excused[other.function] && !is_teardown(name)
        };
        let (locked, free): (Vec<&Use>, Vec<&Use>) = self
            .peers(access)
            .filter(is_telling)
            .partition(|peer| peer.lock == Lock::Held);
        let writes = |all: &[&Use]| {
            all.iter()
                .filter(|other| other.is_write() && written_path(other) == written_path(access))
                .count()
        };
        writes(&locked) > 0
            && writes(&locked) * 2 >= writes(&free)
            && locked.len() * 4 >= free.len()
    }
}

/// The names that lead to what is written, so that two members of one struct differ.
fn written_path<'t>(access: &Use<'t>) -> Option<&'t str> {
    let target = access.node.get(Slot::Target)?.unwrapped();
    target
        .get(Slot::Name)
        .map(Node::text)
        .filter(|&name| name != access.state.name())
}
