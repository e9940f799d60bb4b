//! Decides which writes can race.

use std::collections::{HashMap, HashSet};

use super::model::{Action, Lock, Model, Start, State, Use};
use super::race::Race;
use super::signs::{head, holds_lock};
use crate::checks::engine::Hit;
use crate::code::syntax::{Role, Slot, Threads};
use crate::code::text::{WordList, words_of};

/// A write is compared with this many other uses of its state.
const PEERS: usize = 200;
const COLLECTIONS: WordList = WordList("map list set dictionary queue deque stack vector builder");

pub fn hits(model: &Model) -> Vec<Hit> {
    let judge = Judge::new(model);
    let mut seen = HashSet::new();
    let hit = |it: &Use| {
        let race = judge.race(it)?;
        // These are faults of the declaration, and its type is what to change.
        let is_declared = race == Race::PlainCollection;
        let site = if is_declared {
            *model.declarations.get(&it.state)?
        } else {
            it.node
        };
        let hit = Hit::in_syntax(site, site, race.severity(), race.message());
        let function = model.functions[it.function].node;
        let extent = if is_declared { site } else { function }.lines();
        Some(Hit {
            identity: it.state.name().to_owned(),
            extent,
            ..hit
        })
    };
    let mut hits: Vec<Hit> = model.uses.iter().filter_map(hit).collect();
    // One finding for each state in each function.
    hits.retain(|it| seen.insert((it.extent.first, it.identity.clone(), it.severity.name())));
    hits
}

pub struct Judge<'m, 't> {
    pub model: &'m Model<'t>,
    uses: HashMap<State<'t>, Vec<&'m Use<'t>>>,
    /// For each function, whether it runs alone or under its caller's lock.
    pub excused: Vec<bool>,
    /// The types that have a method that holds a lock throughout.
    pub monitors: HashSet<&'t str>,
}

impl<'m, 't> Judge<'m, 't> {
    fn new(model: &'m Model<'t>) -> Self {
        let mut uses: HashMap<_, Vec<_>> = HashMap::new();
        model
            .uses
            .iter()
            .for_each(|it| uses.entry(it.state).or_default().push(it));
        let locking = model.functions.iter().filter(|it| holds_lock(it.node));
        let monitors = locking.map(|it| it.owner).collect();
        let excused = model.functions.iter().map(|it| it.is_excused).collect();
        let mut judge = Self {
            model,
            uses,
            excused,
            monitors,
        };
        // Helpers call helpers.
        for _ in 0..4 {
            judge.excused = (0..model.functions.len())
                .map(|it| judge.is_covered(it))
                .collect();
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
        function
            .start
            .max(self.model.starts.get(function.name).copied())
    }

    pub fn peers(&self, of: &Use<'t>) -> impl Iterator<Item = &'m Use<'t>> {
        self.uses
            .get(&of.state)
            .into_iter()
            .flatten()
            .take(PEERS)
            .copied()
    }

    fn race(&self, access: &Use<'t>) -> Option<Race> {
        let sharing = &access.node.spec().sharing;
        if access.lock == Lock::Held || self.excused[access.function] {
            return None;
        }
        if !access.is_write() {
            let is_shared = self.is_global(access);
            let is_fragile = sharing
                .fragile
                .iter()
                .any(|text| self.declaration(access).contains(text));
            return (is_fragile && is_shared && !self.is_safe(access)).then_some(Race::Fragile);
        }
        if self.is_safe(access)
            || (access.action == Action::Mutate && !self.may_be_collection(access))
        {
            return None;
        }
        match sharing.threads {
            Threads::Checked => self
                .declaration(access)
                .contains("static mut ")
                .then_some(Race::MutableStatic),
            Threads::OneLoop => self.spans_await(access).then_some(Race::Await),
            Threads::FreshHandlers | Threads::SharedHandlers => self
                .concurrent(access)
                .or_else(|| self.indirect(access))
                .or_else(|| self.unlocked(access)),
        }
    }

    /// The declaration, or else the first assignment.
    fn declaration(&self, access: &Use<'t>) -> &'t str {
        let first = || {
            self.peers(access)
                .find(|peer| peer.action == Action::Store)
                .map(|peer| peer.node)
        };
        self.model
            .declarations
            .get(&access.state)
            .copied()
            .or_else(first)
            .map_or("", head)
    }

    fn is_static(&self, access: &Use<'t>) -> bool {
        self.declaration(access).contains("static ")
    }

    fn is_global(&self, access: &Use<'t>) -> bool {
        matches!(access.state, State::Global(_)) || self.is_static(access)
    }

    fn is_safe(&self, access: &Use<'t>) -> bool {
        let safe = access.node.spec().sharing.safe;
        let declaration = self.declaration(access);
        let first = self
            .peers(access)
            .find(|peer| peer.action == Action::Store)
            .map_or("", |peer| head(peer.node));
        let mut names = [declaration, first]
            .into_iter()
            .flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        names.any(|name| safe.has(name) && name != access.state.name())
            || (declaration.contains("volatile ")
                && matches!(access.action, Action::Flag | Action::Store))
    }

    /// `add` on a service or a session is that object's own business.
    pub fn may_be_collection(&self, access: &Use<'t>) -> bool {
        let declaration = self.declaration(access);
        let value = declaration
            .split_once('=')
            .map_or("", |(_, value)| value.trim_start());
        let names =
            declaration.split(|letter: char| !letter.is_alphanumeric() && !"_@$".contains(letter));
        value.starts_with(['[', '{'])
            || names
                .filter(|&name| name != access.state.name())
                .flat_map(words_of)
                .any(|word| {
                    COLLECTIONS.has_any_case(word)
                        || WordList("*dict Hash Array Vec Counter").has(word)
                })
    }

    /// A write by a thread or a handler to what lives outside it.
    fn concurrent(&self, access: &Use<'t>) -> Option<Race> {
        let model = self.model;
        let (task, start) = model
            .lineage(access.function)
            .find_map(|outer| Some((outer, self.start_of(outer)?)))?;
        let is_outside = match access.state {
            State::Foreign(..) => false,
            // A handler's own locals belong to one request.
            State::Local(holder, _) => {
                holder < task && (start != Start::Request || self.start_of(holder).is_none())
            }
            State::Global(_) => {
                model.declarations.contains_key(&access.state) || access.action != Action::Mutate
            }
            State::Field(..) if start != Start::Request => true,
            State::Field(..) => {
                access.node.spec().sharing.threads == Threads::SharedHandlers
                    || self.is_static(access)
            }
        };
        if !is_outside
            || access.action == Action::Flag
            || (start != Start::Request && self.is_slot(access))
        {
            return None;
        }
        let in_task = |other: &Use| model.lineage(other.function).any(|outer| outer == task);
        let spawned_at = model.functions[task].node.bytes().end;
        let overlaps = |other: &Use<'t>| match model.functions[task].parent {
            Some(parent) if other.function == parent => {
                other.byte() > spawned_at && !self.waits_between(parent, spawned_at, other.byte())
            }
            _ => {
                other.is_write()
                    && !self.excused[other.function]
                    && !matches!(access.state, State::Local(..))
                    || other.is_write() && self.start_of(other.function).is_some()
            }
        };
        let spawner = model.functions[task].parent;
        let is_repeatable =
            self.is_global(access) && spawner.is_some_and(|spawner| !self.excused[spawner]);
        match start {
            Start::Request => Some(Race::Handler),
            Start::Many if !model.per_turn.contains(&access.state) => Some(Race::Thread),
            _ => (is_repeatable
                || self
                    .peers(access)
                    .any(|peer| !in_task(peer) && overlaps(peer)))
            .then_some(Race::Thread),
        }
    }

    /// An update of a global by a task's class, or by a helper that handlers or workers call.
    fn indirect(&self, access: &Use<'t>) -> Option<Race> {
        let function = &self.model.functions[access.function];
        let callers = self
            .model
            .calls
            .get(function.name)
            .into_iter()
            .flatten()
            .take(PEERS);
        let mut callers = callers.filter(|(_, lock)| *lock != Lock::Held);
        let is_parallel = function.is_task_body
            || callers.any(|&(caller, _)| self.start_of(caller) >= Some(Start::Many));
        let is_update = matches!(access.action, Action::Update | Action::Mutate);
        (is_parallel && is_update && self.is_global(access)).then_some(Race::Thread)
    }

    /// Each worker may fill its own place in an array, but not in a hash table.
    pub fn is_slot(&self, access: &Use<'t>) -> bool {
        let declaration = self.declaration(access);
        let says = |words| words_of(declaration).any(|word| WordList(words).has_any_case(word));
        match access.action {
            Action::StoreAt => !says("map dictionary"),
            Action::UpdateAt => {
                !says("map dictionary *dict hash counter")
                    && !declaration.ends_with('}')
                    && !head(access.node).contains("[0]")
            }
            _ => false,
        }
    }

    fn waits_between(&self, function: usize, from: usize, to: usize) -> bool {
        let waits = &self.model.functions[function].waits;
        waits
            .get(waits.partition_point(|&wait| wait < from))
            .is_some_and(|&wait| wait < to)
    }

    /// On one event loop, only what is relied on across an `await` can race.
    fn spans_await(&self, access: &Use<'t>) -> bool {
        let is_handler = self.start_of(access.function) == Some(Start::Request);
        if !is_handler
            || !matches!(access.state, State::Global(_))
            || !self.model.declarations.contains_key(&access.state)
        {
            return false;
        }
        let (from, to) = (access.byte(), access.node.bytes().end);
        let waits = |from, to| self.waits_between(access.function, from, to);
        let mut reads = self
            .peers(access)
            .filter(|other| other.function == access.function && !other.is_write());
        let is_computed = access
            .node
            .get(Slot::Value)
            .is_some_and(|value| value.unwrapped().is(Role::Operation));
        match access.action {
            Action::Update | Action::UpdateAt => {
                waits(from, to)
                    || (access.node.get(Slot::Value).is_some()
                        && reads.any(|read| waits(read.byte(), from)))
            }
            Action::Store | Action::StoreAt
                if is_computed && reads.any(|read| waits(read.byte(), from)) =>
            {
                true
            }
            Action::Store => {
                self.peers(access).any(|read| {
                    read.function == access.function && !read.is_write() && waits(to, read.byte())
                }) && !waits(from, to)
            }
            _ => false,
        }
    }
}
