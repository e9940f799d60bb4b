//! Walks a file once, in order, and builds its [`FileModel`].

use std::{iter, mem};

use super::function::{self, FunctionPlace};
use super::model::{
    AccessKind, CallerLock, FileModel, FunctionId, FunctionModel, LockState, MAX_NESTING, StateId,
    TaskLaunch, searched_text,
};
use super::resolve::{UnresolvedAccess, is_instance, is_ruby_global};
use super::{assignment, locks, tasks};
use crate::code::syntax::{Locals, Node, NodePath, Role, Slot};

/// A comment belongs to a function if it lies within this many lines of the function's first line.
const MAX_LINES_TO_COMMENT: u32 = 2;
/// A declaration's type and modifiers stand at most this many lines above its name.
const MAX_LINES_TO_MODIFIERS: u32 = 2;
/// How many enclosing nodes of an unlock are searched for its block, or for a `finally`.
const MAX_NODES_TO_BLOCK: usize = 4;
/// How many steps of an expression such as `a.b[c].d` are followed to its first name.
const MAX_LINKS: usize = 12;

/// Builds the model of a whole file.
pub(super) fn build<'t>(file: NodePath<'_, 't>) -> FileModel<'t> {
    let mut builder = FileModelBuilder::default();
    file.walk(|node_path| builder.visit(node_path));
    // Names are looked up last, when every declaration is known.
    let mut model = builder.model;
    model.accesses = builder
        .accesses
        .into_iter()
        .filter_map(|access| access.resolve(&model))
        .collect();
    model
}

/// The state of the walk.
#[derive(Default)]
struct FileModelBuilder<'t> {
    model: FileModel<'t>,
    accesses: Vec<UnresolvedAccess<'t>>,
    /// The functions that the walk is inside, innermost last.
    open_functions: Vec<FunctionId>,
    /// The types that the walk is inside, innermost last.
    open_types: Vec<Node<'t>>,
    /// The changes of a lock that last only to the end of a block, innermost last.
    scoped_locks: Vec<ScopedLock<'t>>,
    /// The last line of the latest run of comments that speaks of locking.
    locking_comment_end: Option<u32>,
    /// The byte at which the last recorded name ends, so that it is not recorded again as a read.
    recorded_until: usize,
}

/// A change of a function's lock that is undone at the end of a block.
struct ScopedLock<'t> {
    /// The byte at which the block ends.
    end: usize,
    function: FunctionId,
    lock_before: LockState<'t>,
}

impl<'t> FileModelBuilder<'t> {
    /// Takes in one node, and returns whether the walk is to enter it.
    fn visit(&mut self, node_path: NodePath<'_, 't>) -> bool {
        let node = node_path.node;
        let locals = node.spec().sharing.locals;
        self.close_before(node.bytes().start);
        let declared = node.declared_names();
        for &name in &declared {
            self.declare(name, node_path);
        }
        if let Some(function) = self.current_function()
            && tasks::is_wait(node)
        {
            function.waits.push(node.bytes().start);
        }

        match node.role() {
            Role::Comment => {
                self.visit_comment(node);
                return false;
            }
            Role::String if node.text().starts_with("\"\"\"") => self.visit_comment(node),
            Role::Attribute => return false,
            Role::Type => self.open_types.push(node),
            Role::Function | Role::Lambda => self.enter_function(node_path),
            Role::Outer => {
                if let Some(function) = self.current_function() {
                    function.outer_names.extend(node.children().map(Node::text));
                }
            }
            Role::Call => self.visit_call(node_path),
            Role::Name | Role::Member => self.visit_name(node_path),
            Role::Binding if locals != Locals::Declared => {
                let names = node.get(Slot::Target).map(Node::bound_names);
                for name in names.unwrap_or_default() {
                    self.declare(name, node_path);
                }
            }
            Role::Assignment | Role::Update | Role::NonNull if declared.is_empty() => {
                self.visit_assignment(node_path);
            }
            // Ruby's `list << item`.
            Role::Operation if locals == Locals::ByBlock && node.operator() == "<<" => {
                if let Some(list) = node.children().next() {
                    self.record_access(list, AccessKind::Mutate, node);
                }
            }
            _ => {}
        }
        if locks::holds_lock(node) {
            self.set_lock_within(node, LockState::Held);
        }
        true
    }

    /// Leaves the blocks, functions and types that end by `byte`.
    fn close_before(&mut self, byte: usize) {
        let functions = &mut self.model.functions;
        while let Some(scoped) = self.scoped_locks.pop_if(|scoped| scoped.end <= byte) {
            functions[scoped.function].lock = scoped.lock_before;
        }
        let has_ended = |node: Node| node.bytes().end <= byte;
        while self
            .open_functions
            .pop_if(|id| has_ended(functions[*id].node))
            .is_some()
        {}
        while self.open_types.pop_if(|node| has_ended(*node)).is_some() {}
    }

    fn current_function(&mut self) -> Option<&mut FunctionModel<'t>> {
        self.model.functions.get_mut(*self.open_functions.last()?)
    }

    fn current_type_name(&self) -> &'t str {
        let name = self.open_types.last().and_then(|node| node.get(Slot::Name));
        name.map_or("", Node::text)
    }

    /// Takes in a comment or a doc string, which may say that its function needs no lock.
    fn visit_comment(&mut self, node: Node) {
        let lines = node.lines();
        if locks::speaks_of_locking(node.text()) {
            self.locking_comment_end = Some(lines.last);
            if let Some(function) = self.current_function()
                && lines.first <= function.node.lines().first + MAX_LINES_TO_COMMENT
            {
                function.is_exempt = true;
            }
        } else if node.is(Role::Comment)
            && self
                .locking_comment_end
                .is_some_and(|end| end + 1 == lines.first)
        {
            self.locking_comment_end = Some(lines.last);
        }
    }

    fn enter_function(&mut self, node_path: NodePath<'_, 't>) {
        let first_line = node_path.node.lines().first;
        let place = FunctionPlace {
            parent: self.open_functions.last().copied(),
            type_name: self.current_type_name(),
            has_locking_comment: self
                .locking_comment_end
                .is_some_and(|end| end + MAX_LINES_TO_COMMENT >= first_line),
        };
        let function = function::describe(node_path, place, &self.model);
        self.open_functions.push(self.model.functions.len());
        self.model.functions.push(function);
    }

    /// Records that `declarator` declares `name`.
    fn declare(&mut self, name: Node<'t>, declarator: NodePath<'_, 't>) {
        let declaration = whole_declaration(declarator);
        let state = match self.function_of_locals() {
            Some(_) if searched_text(declaration).starts_with("static ") => {
                StateId::Global(name.text())
            }
            Some(function) => {
                let name = name.text();
                self.model.functions[function].locals.insert(name);
                StateId::Local { function, name }
            }
            None if !self.open_types.is_empty() && !is_ruby_global(name) => StateId::Field {
                owner: self.current_type_name(),
                name: name.text(),
            },
            None => StateId::Global(name.text()),
        };
        self.model.declarations.entry(state).or_insert(declaration);
        if is_in_loop(declarator) {
            self.model.loop_locals.insert(state);
        }
        // A guard such as `std::lock_guard` holds its lock to the end of the block.
        if let Some(declared_type) = declarator.node.declared_type()
            && declared_type.is_named_among(name.spec().sharing.guards)
            && let Some(block) = declarator.parent()
        {
            self.set_lock_within(block, LockState::Held);
        }
    }

    /// The innermost open function, unless a type was opened within it.
    fn function_of_locals(&self) -> Option<FunctionId> {
        let function = *self.open_functions.last()?;
        let start = self.model.functions[function].node.bytes().start;
        match self.open_types.last() {
            Some(inner_type) if inner_type.bytes().start >= start => None,
            _ => Some(function),
        }
    }

    fn visit_assignment(&mut self, node_path: NodePath<'_, 't>) {
        for (target, kind) in assignment::writes_of(node_path) {
            if self.is_declared_by_assignment(target) {
                self.declare(target, node_path);
            }
            self.record_access(target, kind, node_path.node);
        }
    }

    /// Whether assigning to `target` declares it, as it may in Python and Ruby.
    fn is_declared_by_assignment(&self, target: Node) -> bool {
        if !target.is(Role::Name) {
            return false;
        }
        let name = target.text();
        let innermost_first = self.open_functions.iter().rev().take(MAX_NESTING);
        let mut open = innermost_first.map(|&id| &self.model.functions[id]);
        match target.spec().sharing.locals {
            Locals::Declared => false,
            Locals::ByFunction => open
                .next()
                .is_none_or(|function| !function.outer_names.contains(name)),
            Locals::ByBlock if name.starts_with(['@', '$']) => self.open_functions.is_empty(),
            Locals::ByBlock => {
                // A block sees the variables of a script's top level, but a method does not.
                let is_in_script = open.clone().all(|function| function.node.is(Role::Lambda));
                let is_script_variable =
                    is_in_script && self.model.declarations.contains_key(&StateId::Global(name));
                !is_script_variable && !open.any(|function| function.locals.contains(name))
            }
        }
    }

    fn visit_call(&mut self, node_path: NodePath<'_, 't>) {
        let (Some(call), Some(&caller)) = (node_path.node.as_call(), self.open_functions.last())
        else {
            return;
        };
        let lock = self.model.functions[caller].lock;
        let callers = self.model.calls.entry(call.name()).or_default();
        callers.push(CallerLock { caller, lock });

        if call.node.spec().sharing.mutators.has_path(&call.path)
            && let Some(collection) = call.receiver().or(call.arguments().first().copied())
        {
            self.record_access(collection, AccessKind::Mutate, call.node);
        }

        let function = &mut self.model.functions[caller];
        match locks::lock_change(&call) {
            Some(LockState::Released(_)) => self.release_lock(node_path, caller),
            Some(_) if lock == LockState::Held => function.inner_locks += 1,
            Some(taken) => function.lock = taken,
            None => {}
        }
    }

    /// Takes in the call `unlock`, which stands in the function `caller`.
    fn release_lock(&mut self, unlock: NodePath<'_, 't>, caller: FunctionId) {
        // Go's `defer` keeps the lock to the end of the function.
        if unlock
            .parent()
            .is_some_and(|parent| parent.is(Role::Finally))
        {
            return;
        }
        let enclosing = || unlock.ancestors().take(MAX_NODES_TO_BLOCK);
        let released = LockState::Released(unlock.node);
        let function = &mut self.model.functions[caller];
        if function.inner_locks > 0 {
            function.inner_locks -= 1;
        } else if function.lock == LockState::Free {
            // It never took the lock, so it is called with the lock held.
            function.is_exempt = true;
        } else if !enclosing().any(|outer| outer.is(Role::Finally))
            && let Some(block) = enclosing().find(|outer| outer.is(Role::Block))
        {
            // A branch that lets go seldom runs on into the code after it.
            self.set_lock_within(block, released);
        } else {
            function.lock = released;
        }
    }

    /// Gives the current function this `lock` up to the end of `node`.
    fn set_lock_within(&mut self, node: Node, lock: LockState<'t>) {
        if let Some(&function) = self.open_functions.last() {
            let lock_before = mem::replace(&mut self.model.functions[function].lock, lock);
            self.scoped_locks.push(ScopedLock {
                end: node.bytes().end,
                function,
                lock_before,
            });
        }
    }

    fn visit_name(&mut self, node_path: NodePath<'_, 't>) {
        let node = node_path.node;
        // The name of a member or of a definition is no read by itself.
        if node_path
            .parent()
            .is_some_and(|parent| parent.get(Slot::Name) == Some(node))
        {
            return;
        }
        if node.bytes().start >= self.recorded_until {
            self.record_access(node, AccessKind::Read, node);
        }
        if let Some((name, launch)) = self.launched_function(node_path) {
            // What is started from two places runs twice.
            let known = self.model.launches.entry(name);
            known
                .and_modify(|launch| *launch = TaskLaunch::Many)
                .or_insert(launch);
        }
    }

    /// The function of this file that a name stands for, if it is being started here.
    fn launched_function(&self, name: NodePath<'_, 't>) -> Option<(&'t str, TaskLaunch)> {
        let parent = name.parent()?;
        let grandparent = name.ancestors().nth(1)?;
        let may_be_launched = match parent.role() {
            // The callee in `go work()`.
            Role::Call => grandparent.is(Role::Spawn),
            // An argument, as in `Thread(target=work)`, but not one of `go work(x)`.
            Role::Other | Role::List | Role::Pair | Role::Wrapper | Role::Prefixed => {
                !name.ancestors().take(3).any(|outer| outer.is(Role::Spawn))
            }
            _ => false,
        };
        if !may_be_launched {
            return None;
        }
        let launch = tasks::launch_of(name)?;
        let receiver = self
            .open_functions
            .last()
            .and_then(|&id| self.model.functions[id].receiver);
        match name.node.path()[..] {
            [function] => Some((function, launch)),
            [owner, method] if is_instance(owner, receiver) => Some((method, launch)),
            _ => None,
        }
    }

    /// Records that the code `node` reads or writes the expression `target`.
    fn record_access(&mut self, target: Node<'t>, kind: AccessKind, node: Node<'t>) {
        let links: Vec<Node> = iter::successors(Some(target), |&link| inner_link(link))
            .take(MAX_LINKS)
            .collect();
        let (Some(&root), Some(&function)) = (links.last(), self.open_functions.last()) else {
            return;
        };
        self.recorded_until = self.recorded_until.max(root.bytes().end);
        let is_plain_name = root.children().next().is_none();
        if !is_plain_name {
            return;
        }
        // `workers[i].count` lies in an element too.
        let is_in_element = links.iter().any(|link| link.is(Role::Index));
        let kind = match kind {
            AccessKind::Store | AccessKind::StoreLiteral if is_in_element => {
                AccessKind::StoreElement
            }
            AccessKind::Update if is_in_element => AccessKind::UpdateElement,
            _ => kind,
        };
        let first_member = links.iter().rev().find_map(|link| link.get(Slot::Name));
        self.accesses.push(UnresolvedAccess {
            root,
            field: first_member.map(Node::text),
            kind,
            node,
            function,
            lock: self.model.functions[function].lock,
        });
    }
}

/// The `a` in `a.b`, `a[b]` or `*a`.
fn inner_link(link: Node<'_>) -> Option<Node<'_>> {
    let inner = match link.role() {
        Role::Member | Role::Index => link.get(Slot::Receiver),
        Role::Prefixed => link.get(Slot::Value),
        _ => None,
    };
    inner.map(Node::unwrapped)
}

/// The node that has a declarator's type and modifiers: itself, or one of the two that enclose it.
fn whole_declaration<'t>(declarator: NodePath<'_, 't>) -> Node<'t> {
    let node = declarator.node;
    if node.declared_type().is_some() {
        return node;
    }
    let outermost = declarator
        .ancestors()
        .take(2)
        .take_while(|outer| outer.is(Role::Other) && outer.lines().last <= node.lines().last)
        .last();
    outermost
        .filter(|outer| outer.lines().first + MAX_LINES_TO_MODIFIERS >= node.lines().first)
        .unwrap_or(node)
}

/// Whether a declarator is a loop's own, or lies in a loop of its function.
fn is_in_loop(declarator: NodePath) -> bool {
    declarator
        .ancestors()
        .take(tasks::MAX_NODES_TO_LOOP)
        .take_while(|outer| !outer.is(Role::Function))
        .chain([declarator.node])
        .any(|node| matches!(node.role(), Role::Loop | Role::Binding))
}
