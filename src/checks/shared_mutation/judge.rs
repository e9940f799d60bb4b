//! Decides which writes can race.

use std::collections::{HashMap, HashSet};

use super::model::{Action, Lock, Model, Start, State, Use};
use super::race::Race;
use super::signs::{head, holds_lock, is_teardown};
use crate::checks::check::Hit;
use crate::syntax::{Node, Role, Slot, Threads, Words, words_of};

/// A write is compared with this many other uses of its state.
const PEERS: usize = 200;
const COLLECTIONS: Words = Words("map list set dictionary queue deque stack vector builder");

pub fn hits(model: &Model) -> Vec<Hit> {
    let judge = Judge::new(model);
    let mut seen = HashSet::new();
    let hit = |it: &Use| {
        let race = judge.race(it)?;
        // These are faults of the declaration, and its type is what to change.
        let is_declared = race == Race::PlainCollection;
        let site = if is_declared { *model.declarations.get(&it.state)? } else { it.node };
        let hit = Hit::in_syntax(site, site, race.severity(), race.message());
        let function = model.functions[it.function].node;
        let extent = if is_declared { site } else { function }.lines();
        Some(Hit { identity: it.state.name().to_owned(), extent, ..hit })
    };
    let mut hits: Vec<Hit> = model.uses.iter().filter_map(hit).collect();
    // One finding for each state in each function.
    hits.retain(|it| seen.insert((it.extent.first, it.identity.clone(), it.severity.name())));
    hits
}

struct Judge<'m, 't> {
    model: &'m Model<'t>,
    uses: HashMap<State<'t>, Vec<&'m Use<'t>>>,
    /// For each function, whether it runs alone or under its caller's lock.
    excused: Vec<bool>,
    /// The types that have a method that holds a lock throughout.
    monitors: HashSet<&'t str>,
}

impl<'m, 't> Judge<'m, 't> {
    fn new(model: &'m Model<'t>) -> Self {
        let mut uses: HashMap<_, Vec<_>> = HashMap::new();
        model.uses.iter().for_each(|it| uses.entry(it.state).or_default().push(it));
        let locking = model.functions.iter().filter(|it| holds_lock(it.node));
        let monitors = locking.map(|it| it.owner).collect();
        let excused = model.functions.iter().map(|it| it.is_excused).collect();
        let mut judge = Self { model, uses, excused, monitors };
        // Helpers call helpers.
        for _ in 0..4 {
            judge.excused = (0..model.functions.len()).map(|it| judge.is_covered(it)).collect();
        }
        judge
    }

    fn is_covered(&self, index: usize) -> bool {
        let function = &self.model.functions[index];
        let is_public = function.node.header().contains("public ")
            || (function.receiver.is_some() && function.name.starts_with(char::is_uppercase));
        let callers = self.model.calls.get(function.name).filter(|_| !is_public);
        let is_safe = |&(caller, lock): &(usize, Lock)| {
            lock == Lock::Held || self.excused[caller] || caller == index
        };
        match self.start_of(index) {
            Some(_) => false,
            None if self.excused[index] => true,
            None if function.node.is(Role::Lambda) => {
                function.parent.is_some_and(|it| self.excused[it])
            }
            None => callers.is_some_and(|it| it.iter().take(PEERS).all(is_safe)),
        }
    }

    fn start_of(&self, function: usize) -> Option<Start> {
        let function = &self.model.functions[function];
        function.start.max(self.model.starts.get(function.name).copied())
    }

    fn peers(&self, of: &Use<'t>) -> impl Iterator<Item = &'m Use<'t>> {
        self.uses.get(&of.state).into_iter().flatten().take(PEERS).copied()
    }

    fn race(&self, it: &Use<'t>) -> Option<Race> {
        let sharing = &it.node.spec().sharing;
        if it.lock == Lock::Held || self.excused[it.function] {
            return None;
        }
        if !it.is_write() {
            let is_shared = self.is_global(it);
            let is_fragile = sharing.fragile.iter().any(|text| self.declaration(it).contains(text));
            return (is_fragile && is_shared && !self.is_safe(it)).then_some(Race::Fragile);
        }
        if self.is_safe(it) || (it.action == Action::Mutate && !self.may_be_collection(it)) {
            return None;
        }
        match sharing.threads {
            Threads::Checked => {
                self.declaration(it).contains("static mut ").then_some(Race::MutableStatic)
            }
            Threads::OneLoop => self.spans_await(it).then_some(Race::Await),
            Threads::FreshHandlers | Threads::SharedHandlers => {
                self.concurrent(it).or_else(|| self.indirect(it)).or_else(|| self.unlocked(it))
            }
        }
    }

    /// The declaration, or else the first assignment.
    fn declaration(&self, it: &Use<'t>) -> &'t str {
        let first = || self.peers(it).find(|it| it.action == Action::Store).map(|it| it.node);
        self.model.declarations.get(&it.state).copied().or_else(first).map_or("", head)
    }

    fn is_static(&self, it: &Use<'t>) -> bool {
        self.declaration(it).contains("static ")
    }

    fn is_global(&self, it: &Use<'t>) -> bool {
        matches!(it.state, State::Global(_)) || self.is_static(it)
    }

    fn is_safe(&self, it: &Use<'t>) -> bool {
        let safe = it.node.spec().sharing.safe;
        let declaration = self.declaration(it);
        let first =
            self.peers(it).find(|it| it.action == Action::Store).map_or("", |it| head(it.node));
        let mut names = [declaration, first]
            .into_iter()
            .flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'));
        names.any(|name| safe.has(name) && name != it.state.name())
            || (declaration.contains("volatile ")
                && matches!(it.action, Action::Flag | Action::Store))
    }

    /// `add` on a service or a session is that object's own business.
    fn may_be_collection(&self, it: &Use<'t>) -> bool {
        let declaration = self.declaration(it);
        let value = declaration.split_once('=').map_or("", |(_, value)| value.trim_start());
        let names = declaration.split(|it: char| !it.is_alphanumeric() && !"_@$".contains(it));
        value.starts_with(['[', '{'])
            || names.filter(|&name| name != it.state.name()).flat_map(words_of).any(|it| {
                COLLECTIONS.has_any_case(it) || Words("*dict Hash Array Vec Counter").has(it)
            })
    }

    /// A write by a thread or a handler to what lives outside it.
    fn concurrent(&self, it: &Use<'t>) -> Option<Race> {
        let model = self.model;
        let (task, start) =
            model.lineage(it.function).find_map(|it| Some((it, self.start_of(it)?)))?;
        let is_outside = match it.state {
            State::Foreign(..) => false,
            // A handler's own locals belong to one request.
            State::Local(holder, _) => {
                holder < task && (start != Start::Request || self.start_of(holder).is_none())
            }
            State::Global(_) => {
                model.declarations.contains_key(&it.state) || it.action != Action::Mutate
            }
            State::Field(..) if start != Start::Request => true,
            State::Field(..) => {
                it.node.spec().sharing.threads == Threads::SharedHandlers || self.is_static(it)
            }
        };
        if !is_outside || it.action == Action::Flag || (start != Start::Request && self.is_slot(it))
        {
            return None;
        }
        let in_task = |other: &Use| model.lineage(other.function).any(|it| it == task);
        let spawned_at = model.functions[task].node.bytes().end;
        let overlaps = |other: &Use<'t>| match model.functions[task].parent {
            Some(parent) if other.function == parent => {
                other.byte() > spawned_at && !self.waits_between(parent, spawned_at, other.byte())
            }
            _ => {
                other.is_write()
                    && !self.excused[other.function]
                    && !matches!(it.state, State::Local(..))
                    || other.is_write() && self.start_of(other.function).is_some()
            }
        };
        let spawner = model.functions[task].parent;
        let is_repeatable = self.is_global(it) && spawner.is_some_and(|it| !self.excused[it]);
        match start {
            Start::Request => Some(Race::Handler),
            Start::Many if !model.per_turn.contains(&it.state) => Some(Race::Thread),
            _ => (is_repeatable || self.peers(it).any(|it| !in_task(it) && overlaps(it)))
                .then_some(Race::Thread),
        }
    }

    /// An update of a global by a task's class, or by a helper that handlers or workers call.
    fn indirect(&self, it: &Use<'t>) -> Option<Race> {
        let function = &self.model.functions[it.function];
        let callers = self.model.calls.get(function.name).into_iter().flatten().take(PEERS);
        let mut callers = callers.filter(|(_, lock)| *lock != Lock::Held);
        let is_parallel =
            function.is_task_body || callers.any(|it| self.start_of(it.0) >= Some(Start::Many));
        let is_update = matches!(it.action, Action::Update | Action::Mutate);
        (is_parallel && is_update && self.is_global(it)).then_some(Race::Thread)
    }

    /// Each worker may fill its own place in an array, but not in a hash table.
    fn is_slot(&self, it: &Use<'t>) -> bool {
        let declaration = self.declaration(it);
        let says = |words| words_of(declaration).any(|it| Words(words).has_any_case(it));
        match it.action {
            Action::StoreAt => !says("map dictionary"),
            Action::UpdateAt => {
                !says("map dictionary *dict hash counter")
                    && !declaration.ends_with('}')
                    && !head(it.node).contains("[0]")
            }
            _ => false,
        }
    }

    fn waits_between(&self, function: usize, from: usize, to: usize) -> bool {
        let waits = &self.model.functions[function].waits;
        waits.get(waits.partition_point(|&it| it < from)).is_some_and(|&it| it < to)
    }

    /// A write that lacks the lock that the file uses elsewhere.
    fn unlocked(&self, it: &Use<'t>) -> Option<Race> {
        let function = &self.model.functions[it.function];
        // Whoever runs a callback may hold the lock.
        let is_callback = function.node.is(Role::Lambda) && function.start.is_none();
        let is_array_slot =
            self.is_slot(it) && !self.may_be_collection(it) && matches!(it.state, State::Global(_));
        if matches!(it.state, State::Local(..))
            || is_callback
            || is_array_slot
            || is_teardown(function.name)
        {
            return None;
        }
        let is_foreign = matches!(it.state, State::Foreign(..));
        let released = match it.lock {
            Lock::Released(call) => Some(call),
            _ => None,
        };
        let locked = || self.peers(it).filter(|it| matches!(it.lock, Lock::Held | Lock::Shared));
        let guards_root = |call: Node| match it.state {
            State::Foreign(root, _) => call.descendants().any(|it| it.text() == root),
            _ => true,
        };
        let is_guarded = self.is_mostly_locked(it);
        if is_foreign && !released.is_some_and(guards_root) {
            None
        } else if is_guarded || (it.lock == Lock::Shared && it.action != Action::Flag) {
            Some(if it.action == Action::Flag && released.is_none() {
                Race::PartlyLocked
            } else {
                Race::OutsideLock
            })
        } else if released.is_some_and(|call| call.lines().last + 1 == it.node.lines().first)
            && it.action == Action::Update
        {
            Some(Race::AfterUnlock)
        } else if is_foreign || matches!(it.action, Action::Flag | Action::Store) {
            None
        } else if locked().count() * 2
            >= self.peers(it).filter(|it| !self.excused[it.function]).count()
            && matches!(it.state, State::Field(..))
        {
            Some(Race::PartlyLocked)
        } else {
            let is_monitor =
                matches!(it.state, State::Field(owner, _) if self.monitors.contains(owner));
            (is_monitor && it.action == Action::Mutate).then_some(Race::PlainCollection)
        }
    }

    /// Whether locking this state is the rule, and not an accident of where one write stands.
    fn is_mostly_locked(&self, it: &Use<'t>) -> bool {
        let is_telling = |other: &&Use<'t>| {
            let name = self.model.functions[other.function].name;
            !self.excused[other.function] && !is_teardown(name)
        };
        let (locked, free): (Vec<&Use>, Vec<&Use>) =
            self.peers(it).filter(is_telling).partition(|it| it.lock == Lock::Held);
        let writes = |all: &[&Use]| {
            all.iter()
                .filter(|other| other.is_write() && written_path(other) == written_path(it))
                .count()
        };
        writes(&locked) > 0
            && writes(&locked) * 2 >= writes(&free)
            && locked.len() * 4 >= free.len()
    }

    /// On one event loop, only what is relied on across an `await` can race.
    fn spans_await(&self, it: &Use<'t>) -> bool {
        let is_handler = self.start_of(it.function) == Some(Start::Request);
        if !is_handler
            || !matches!(it.state, State::Global(_))
            || !self.model.declarations.contains_key(&it.state)
        {
            return false;
        }
        let (from, to) = (it.byte(), it.node.bytes().end);
        let waits = |from, to| self.waits_between(it.function, from, to);
        let mut reads =
            self.peers(it).filter(|other| other.function == it.function && !other.is_write());
        let is_computed =
            it.node.get(Slot::Value).is_some_and(|it| it.unwrapped().is(Role::Operation));
        match it.action {
            Action::Update | Action::UpdateAt => {
                waits(from, to)
                    || (it.node.get(Slot::Value).is_some()
                        && reads.any(|read| waits(read.byte(), from)))
            }
            Action::Store | Action::StoreAt
                if is_computed && reads.any(|read| waits(read.byte(), from)) =>
            {
                true
            }
            Action::Store => {
                self.peers(it).any(|read| {
                    read.function == it.function && !read.is_write() && waits(to, read.byte())
                }) && !waits(from, to)
            }
            _ => false,
        }
    }
}

/// The names that lead to what is written, so that two members of one struct differ.
fn written_path<'t>(it: &Use<'t>) -> Option<&'t str> {
    let target = it.node.get(Slot::Target)?.unwrapped();
    target.get(Slot::Name).map(Node::text).filter(|&name| name != it.state.name())
}
