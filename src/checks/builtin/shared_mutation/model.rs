//! A model of what one file does with its state: its functions, and each read and write.

use std::collections::{HashMap, HashSet};
use std::iter;

use crate::code::syntax::Node;

/// How many functions up from a nested one are followed.
pub(super) const MAX_NESTING: usize = 16;
/// How many of a node's first bytes are searched for a word.
const MAX_SEARCHED_BYTES: usize = 300;

/// An index into [`FileModel::functions`]. An enclosing function has a lower one.
pub(super) type FunctionId = usize;

/// What one file does with its state.
#[derive(Debug, Default)]
pub(super) struct FileModel<'t> {
    /// Every function and lambda, in file order.
    pub functions: Vec<FunctionModel<'t>>,
    /// Every read and write within a function, in file order.
    pub accesses: Vec<StateAccess<'t>>,
    /// The whole declaration of each piece of state, with its type and its first value.
    pub declarations: HashMap<StateId<'t>, Node<'t>>,
    /// The locals of a loop's body, which each turn of the loop has to itself.
    pub loop_locals: HashSet<StateId<'t>>,
    /// The calls, by the callee's name.
    pub calls: HashMap<&'t str, Vec<CallerLock<'t>>>,
    /// The functions that are started by name, as in `Thread(target=work)`.
    pub launches: HashMap<&'t str, TaskLaunch>,
}

/// A function or a lambda.
#[derive(Debug)]
pub(super) struct FunctionModel<'t> {
    pub node: Node<'t>,
    /// Empty for a lambda.
    pub name: &'t str,
    /// The name of the type that it belongs to, or empty.
    pub owner: &'t str,
    /// Its name for the instance, in a language that declares one, as Go does.
    pub receiver: Option<&'t str>,
    /// The function that encloses it.
    pub parent: Option<FunctionId>,
    /// Its parameters and its local variables.
    pub locals: HashSet<&'t str>,
    /// The names that it declares to be an outer scope's, as with Python's `global`.
    pub outer_names: HashSet<&'t str>,
    /// How its place or its signature says that it is started.
    pub launch: Option<TaskLaunch>,
    /// Whether its name, a comment or its code says that it runs alone, or under its caller's lock.
    pub is_exempt: bool,
    /// Whether each instance of its class runs it on a thread of its own.
    pub is_task_body: bool,
    /// The bytes at which it waits for other work, in order.
    pub waits: Vec<usize>,
    /// While the model is built, the lock that it holds at the current point.
    pub lock: LockState<'t>,
    /// While the model is built, how many more locks it holds inside that one.
    pub inner_locks: u32,
}

/// The function that makes a call, and the lock that it holds while it does.
#[derive(Debug, Clone, Copy)]
pub(super) struct CallerLock<'t> {
    pub caller: FunctionId,
    pub lock: LockState<'t>,
}

/// How a function comes to run beside others. Later variants overlap more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TaskLaunch {
    /// It is started as one thread or task.
    Once,
    /// It is started in a loop, on a pool, or from several places.
    Many,
    /// It handles requests.
    Request,
}

/// Whether a function holds a lock at some point. Which lock it is, is not tracked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LockState<'t> {
    Free,
    Held,
    HeldForReading,
    /// It held one, and let it go with this call.
    Released(Node<'t>),
}

/// A variable or a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StateId<'t> {
    Global(&'t str),
    /// A field of the type called `owner`.
    Field {
        owner: &'t str,
        name: &'t str,
    },
    Local {
        function: FunctionId,
        name: &'t str,
    },
    /// A field of the parameter or the local variable called `object`.
    Foreign {
        object: &'t str,
        name: &'t str,
    },
}

/// One read or write of some state.
#[derive(Debug, Clone, Copy)]
pub(super) struct StateAccess<'t> {
    pub state: StateId<'t>,
    pub kind: AccessKind,
    /// The whole write, or the name that is read.
    pub node: Node<'t>,
    pub function: FunctionId,
    pub lock: LockState<'t>,
}

/// What an access does to its state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum AccessKind {
    Read,
    /// `x = true`.
    StoreLiteral,
    /// `x = y`.
    Store,
    /// `x += y`, or any other write that reads `x` first.
    Update,
    /// `x[i] = y`.
    StoreElement,
    /// `x[i] += y`.
    UpdateElement,
    /// `x.append(y)`, or another call that changes a collection.
    Mutate,
}

impl<'t> StateId<'t> {
    /// The variable's or the field's own name.
    pub fn name(self) -> &'t str {
        match self {
            Self::Global(name)
            | Self::Field { name, .. }
            | Self::Local { name, .. }
            | Self::Foreign { name, .. } => name,
        }
    }
}

impl StateAccess<'_> {
    /// Whether it changes the state.
    pub fn is_write(&self) -> bool {
        self.kind != AccessKind::Read
    }

    /// The byte at which it starts.
    pub fn start(&self) -> usize {
        self.node.bytes().start
    }
}

impl FunctionModel<'_> {
    /// Whether it waits for other work from the byte `from` up to the byte `to`.
    pub fn waits_between(&self, from: usize, to: usize) -> bool {
        let next = self.waits.partition_point(|&wait| wait < from);
        self.waits.get(next).is_some_and(|&wait| wait < to)
    }
}

impl FileModel<'_> {
    /// A function and those that enclose it, innermost first.
    pub fn enclosing(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        iter::successors(Some(function), |&inner| self.functions[inner].parent).take(MAX_NESTING)
    }
}

/// As much of a node's text as is worth searching.
pub(super) fn searched_text(node: Node<'_>) -> &str {
    node.opening(MAX_SEARCHED_BYTES)
}
