//! Reads a file once into a [`Model`].

use std::collections::HashSet;

use super::mention::{Mention, SELVES, is_global};
use super::model::{Action, Function, Lock, Model, Start, State};
use super::signs::{self, head};
use crate::code::syntax::{Locals, Node, NodePath, Role, Slot};

pub fn read<'t>(file: NodePath<'_, 't>) -> Model<'t> {
    let mut reader = Reader::default();
    file.walk(|place| reader.meet(place));
    let Reader {
        mut model,
        mentions,
        ..
    } = reader;
    // Only now is every declaration known.
    model.uses = mentions
        .into_iter()
        .filter_map(|it| it.resolve(&model))
        .collect();
    model
}

#[derive(Default)]
struct Reader<'t> {
    model: Model<'t>,
    mentions: Vec<Mention<'t>>,
    /// The open functions and types, innermost last.
    functions: Vec<usize>,
    types: Vec<Node<'t>>,
    /// The byte at which a function's lock goes back to what it was.
    restores: Vec<(usize, usize, Lock<'t>)>,
    /// The last line of a run of comments that speaks of locking.
    remark: Option<u32>,
    /// Where the name that was last written ends, so that it is not also taken as read.
    written: usize,
}

impl<'t> Reader<'t> {
    fn meet(&mut self, place: NodePath<'_, 't>) -> bool {
        let node = place.node;
        self.leave_before(node.bytes().start);
        let declared = node.declared_names();
        declared.iter().for_each(|&name| self.declare(name, place));
        if let Some(function) = self.current().filter(|_| signs::is_wait(node)) {
            function.waits.push(node.bytes().start);
        }
        match node.role() {
            Role::Comment | Role::String if self.note_remark(node) => return false,
            Role::Attribute => return false,
            Role::Type => self.types.push(node),
            Role::Function | Role::Lambda => self.enter(place),
            Role::Outer if let Some(function) = self.current() => {
                function.outer.extend(node.children().map(Node::text));
            }
            Role::Call => self.meet_call(place).unwrap_or_default(),
            Role::Name | Role::Member => self.meet_name(place),
            Role::Binding if node.spec().sharing.locals != Locals::Declared => {
                let names = node.get(Slot::Target).map(Node::bound_names);
                names
                    .into_iter()
                    .flatten()
                    .for_each(|name| self.declare(name, place));
            }
            Role::Assignment | Role::Update | Role::NonNull if declared.is_empty() => {
                self.meet_assignment(place).unwrap_or_default();
            }
            Role::Operation
                if node.spec().sharing.locals == Locals::ByBlock && node.operator() == "<<" =>
            {
                node.children()
                    .take(1)
                    .for_each(|it| self.mention(it, Action::Mutate, node));
            }
            _ => {}
        }
        if signs::holds_lock(node) {
            self.set_lock_within(node, Lock::Held);
        }
        true
    }

    fn leave_before(&mut self, byte: usize) {
        let all = &mut self.model.functions;
        while let Some((_, function, lock)) = self.restores.pop_if(|it| it.0 <= byte) {
            all[function].lock = lock;
        }
        while self
            .functions
            .pop_if(|it| all[*it].node.bytes().end <= byte)
            .is_some()
        {}
        while self.types.pop_if(|it| it.bytes().end <= byte).is_some() {}
    }

    fn current(&mut self) -> Option<&mut Function<'t>> {
        self.model.functions.get_mut(*self.functions.last()?)
    }

    fn type_name(&self) -> &'t str {
        self.types
            .last()
            .and_then(|it| it.get(Slot::Name))
            .map_or("", Node::text)
    }

    /// Whether `node` is a comment. A doc string is noted too.
    fn note_remark(&mut self, node: Node) -> bool {
        let (lines, is_comment) = (node.lines(), node.is(Role::Comment));
        let is_remark = (is_comment || node.text().starts_with("\"\"\""))
            && signs::speaks_of_locking(node.text());
        if is_remark || (is_comment && self.remark.is_some_and(|it| it + 1 == lines.first)) {
            self.remark = Some(lines.last);
        }
        if let Some(function) = self.current().filter(|_| is_remark) {
            function.is_excused |= lines.first <= function.node.lines().first + 2;
        }
        is_comment
    }

    fn enter(&mut self, place: NodePath<'_, 't>) {
        let node = place.node;
        let parent = self.functions.last().copied();
        let outer = parent.map(|it| &self.model.functions[it]);
        let path = node.get(Slot::Name).map(Node::path).unwrap_or_default();
        let name = path.last().copied().unwrap_or_default();
        // Go declares the instance, and C++ may name the type before the method.
        let instance = node.get(Slot::Receiver).and_then(|it| it.children().next());
        let names = instance
            .iter()
            .flat_map(|it| it.descendants())
            .filter(|it| it.is(Role::Name));
        let names: Vec<&str> = names.map(Node::text).take(2).collect();
        let owner = names.get(1).or(path.iter().rev().nth(1)).copied();
        let owner = owner
            .or(outer.map(|it| it.owner))
            .unwrap_or(self.type_name());
        let is_lambda = node.is(Role::Lambda);
        // An anonymous class is started as a lambda is.
        let holder = place
            .up()
            .and_then(NodePath::up)
            .filter(|it| it.node.is(Role::Call) && name == "run");
        let start = if is_lambda {
            signs::start_of(place)
        } else {
            holder.and_then(signs::start_of)
        };
        let start = start.or_else(|| signs::is_handler(place).then_some(Start::Request));
        let mut calls = place.ancestors().take(2).filter_map(Node::as_call);
        let lock = match outer {
            _ if is_lambda && calls.any(|it| signs::runs_callback_locked(&it)) => Lock::Held,
            Some(outer) if start.is_none() => outer.lock,
            _ => Lock::Free,
        };
        let is_excused = !is_lambda
            && (signs::is_excused_by_name(name, owner)
                || self.remark.is_some_and(|it| it + 2 >= node.lines().first)
                || place.attributes().iter().any(|it| {
                    signs::speaks_of_locking(head(*it)) || head(*it).contains("PostConstruct")
                }));
        let parameters = node.parameters().into_iter().flat_map(Node::bound_names);
        let function = Function {
            node,
            name,
            owner,
            receiver: names.first().copied().or(outer.and_then(|it| it.receiver)),
            parent,
            locals: parameters.map(Node::text).collect(),
            outer: HashSet::new(),
            start,
            is_excused,
            is_task_body: signs::is_task_body(place),
            waits: Vec::new(),
            inner_locks: 0,
            lock,
        };
        self.functions.push(self.model.functions.len());
        self.model.functions.push(function);
    }

    fn declare(&mut self, name: Node<'t>, place: NodePath<'_, 't>) {
        // A declarator's type and modifiers are on what encloses it.
        let is_part =
            |it: &Node| it.role() == Role::Other && it.lines().last <= place.node.lines().last;
        let whole = place
            .ancestors()
            .take(2)
            .take_while(is_part)
            .last()
            .unwrap_or(place.node);
        let whole = if place.node.declared_type().is_some()
            || whole.lines().first + 2 < place.node.lines().first
        {
            place.node
        } else {
            whole
        };
        let type_start = self.types.last().map(|it| it.bytes().start);
        let function = self.functions.last().copied();
        let state = match function
            .filter(|&it| Some(self.model.functions[it].node.bytes().start) > type_start)
        {
            Some(_) if head(whole).starts_with("static ") => State::Global(name.text()),
            Some(index) => {
                self.model.functions[index].locals.insert(name.text());
                State::Local(index, name.text())
            }
            None if type_start.is_some() && !is_global(name) => {
                State::Field(self.type_name(), name.text())
            }
            None => State::Global(name.text()),
        };
        self.model.declarations.entry(state).or_insert(whole);
        let outer = place
            .ancestors()
            .take(16)
            .take_while(|it| !it.is(Role::Function));
        if outer
            .chain([place.node])
            .any(|it| matches!(it.role(), Role::Loop | Role::Binding))
        {
            self.model.per_turn.insert(state);
        }
        let guards = name.spec().sharing.guards;
        if place
            .node
            .declared_type()
            .is_some_and(|it| it.is_named_among(guards))
            && let Some(block) = place.parent()
        {
            self.set_lock_within(block, Lock::Held);
        }
    }

    fn meet_assignment(&mut self, place: NodePath<'_, 't>) -> Option<()> {
        let node = place.node;
        let operator = node.operator();
        // Not a cast, a key in an object or a negation.
        let is_update = ["++", "--", "+=", "-=", "*=", "/=", "|=", "&=", "^="].contains(&operator);
        if !is_update && operator != "=" && operator != "||=" && !node.has_token("=")
            || operator == "("
        {
            return None;
        }
        let (whole, value) = (node.get(Slot::Target)?.unwrapped(), node.get(Slot::Value));
        let is_initialiser = place.parent().is_some_and(|it| it.is(Role::Collection));
        let targets = if whole.is(Role::List) {
            whole.children().take(8).collect()
        } else {
            vec![whole]
        };
        for target in targets.into_iter().filter(|_| !is_initialiser) {
            if self.is_new_local(target) {
                self.declare(target, place);
            }
            let reads_itself = |value: Node| {
                let mut parts = value
                    .descendants_entering(|it| !it.is(Role::Member))
                    .take(32);
                parts.any(|it| {
                    [it, it.root()].iter().any(|it| it.text() == target.text())
                        && !value.is(Role::Member)
                })
            };
            let action = match (
                is_update || value.is_some_and(reads_itself),
                target.is(Role::Index),
            ) {
                (true, true) => Action::UpdateAt,
                (true, false) => Action::Update,
                (false, true) => Action::StoreAt,
                _ if value.is_some_and(|it| it.unwrapped().is(Role::Literal)) => Action::Flag,
                _ => Action::Store,
            };
            self.mention(target, action, node);
        }
        Some(())
    }

    fn is_new_local(&self, target: Node) -> bool {
        let mut open = self
            .functions
            .iter()
            .rev()
            .take(16)
            .map(|&it| &self.model.functions[it]);
        let name = target.text();
        target.is(Role::Name)
            && match target.spec().sharing.locals {
                Locals::Declared => false,
                Locals::ByFunction => open.next().is_none_or(|it| !it.outer.contains(name)),
                Locals::ByBlock if name.starts_with(['@', '$']) => self.functions.is_empty(),
                Locals::ByBlock => {
                    let is_script = open.clone().all(|it| it.node.is(Role::Lambda));
                    !(open.any(|it| it.locals.contains(name))
                        || is_script && self.model.declarations.contains_key(&State::Global(name)))
                }
            }
    }

    fn meet_call(&mut self, place: NodePath<'_, 't>) -> Option<()> {
        let (call, function) = (place.node.as_call()?, *self.functions.last()?);
        let lock = self.model.functions[function].lock;
        self.model
            .calls
            .entry(call.name())
            .or_default()
            .push((function, lock));
        if call.node.spec().sharing.mutators.has_path(&call.path) {
            let subject = call.receiver().or(call.arguments().first().copied())?;
            self.mention(subject, Action::Mutate, call.node);
        }
        let change = signs::lock_change(&call)?;
        let block = place.ancestors().take(4).find(|it| it.is(Role::Block));
        let is_deferred = place
            .parent()
            .is_some_and(|it| it.is(Role::Finally) && !it.is(Role::Block));
        match change {
            Lock::Released(_) if is_deferred => {}
            Lock::Released(_) if self.current()?.inner_locks > 0 => {
                self.current()?.inner_locks -= 1
            }
            Lock::Held | Lock::Shared if lock == Lock::Held => self.current()?.inner_locks += 1,
            // It was called with the lock held.
            Lock::Released(_) if lock == Lock::Free => self.current()?.is_excused = true,
            // A branch that lets go seldom runs on into the code after it.
            Lock::Released(_)
                if !place.ancestors().take(4).any(|it| it.is(Role::Finally)) && block.is_some() =>
            {
                self.set_lock_within(block?, change);
            }
            _ => self.current()?.lock = change,
        }
        Some(())
    }

    fn meet_name(&mut self, place: NodePath<'_, 't>) {
        let node = place.node;
        let parent = place.parent();
        if parent.is_some_and(|it| it.get(Slot::Name) == Some(node)) {
            return;
        }
        if node.bytes().start >= self.written {
            self.mention(node, Action::Read, node);
        }
        if let Some((name, start)) = self.started(place) {
            let known = self.model.starts.entry(name);
            known.and_modify(|it| *it = Start::Many).or_insert(start);
        }
    }

    /// The function of this file that `place` names, if it is being started.
    fn started(&self, place: NodePath<'_, 't>) -> Option<(&'t str, Start)> {
        let (parent, outer) = (place.parent()?, place.ancestors().nth(1)?);
        let is_started = if parent.is(Role::Call) {
            outer.is(Role::Spawn)
        } else {
            matches!(
                parent.role(),
                Role::Other | Role::List | Role::Pair | Role::Wrapper | Role::Prefixed
            ) && !place.ancestors().take(3).any(|it| it.is(Role::Spawn))
        };
        let start = is_started.then(|| signs::start_of(place))??;
        let receiver = self
            .functions
            .last()
            .and_then(|&it| self.model.functions[it].receiver);
        match place.node.path()[..] {
            [name] => Some((name, start)),
            [owner, name] if SELVES.contains(&owner) || Some(owner) == receiver => {
                Some((name, start))
            }
            _ => None,
        }
    }

    fn set_lock_within(&mut self, node: Node, lock: Lock<'t>) {
        if let Some(&function) = self.functions.last() {
            let before = std::mem::replace(&mut self.model.functions[function].lock, lock);
            self.restores.push((node.bytes().end, function, before));
        }
    }

    fn mention(&mut self, target: Node<'t>, action: Action, node: Node<'t>) {
        let inner = |it: &Node<'t>| match it.role() {
            Role::Member | Role::Index => it.get(Slot::Receiver).map(Node::unwrapped),
            Role::Prefixed => it.get(Slot::Value).map(Node::unwrapped),
            _ => None,
        };
        let links: Vec<Node> = std::iter::successors(Some(target), inner)
            .take(12)
            .collect();
        let (Some(&root), Some(&function)) = (links.last(), self.functions.last()) else {
            return;
        };
        let field = links
            .iter()
            .rev()
            .find_map(|it| it.get(Slot::Name))
            .map(Node::text);
        // `workers[i].count` is a slot too.
        let action = match action {
            Action::Store | Action::Flag if links.iter().any(|it| it.is(Role::Index)) => {
                Action::StoreAt
            }
            Action::Update if links.iter().any(|it| it.is(Role::Index)) => Action::UpdateAt,
            _ => action,
        };
        let lock = self.model.functions[function].lock;
        self.written = self.written.max(root.bytes().end);
        if root.children().next().is_none() {
            self.mentions.push(Mention {
                root,
                field,
                action,
                node,
                function,
                lock,
            });
        }
    }
}
