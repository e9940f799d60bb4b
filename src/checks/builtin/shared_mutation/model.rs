//! What a file does with its state.

use std::collections::{HashMap, HashSet};

use crate::code::syntax::Node;

/// Functions are known by their index in `functions`.
#[derive(Debug, Default)]
pub struct Model<'t> {
    pub functions: Vec<Function<'t>>,
    pub uses: Vec<Use<'t>>,
    /// The whole declaration, with its type and first value.
    pub declarations: HashMap<State<'t>, Node<'t>>,
    /// Locals of a loop's body, which each turn has to itself.
    pub per_turn: HashSet<State<'t>>,
    /// By the callee's name: each caller, and whether it holds a lock.
    pub calls: HashMap<&'t str, Vec<(usize, Lock<'t>)>>,
    /// By the name of the function that is started.
    pub starts: HashMap<&'t str, Start>,
}

/// A function or a lambda.
#[derive(Debug)]
pub struct Function<'t> {
    pub node: Node<'t>,
    pub name: &'t str,
    /// The type that it belongs to, and its name for the instance.
    pub owner: &'t str,
    pub receiver: Option<&'t str>,
    pub parent: Option<usize>,
    pub locals: HashSet<&'t str>,
    /// Names that it assigns without owning them.
    pub outer: HashSet<&'t str>,
    pub start: Option<Start>,
    /// Its name or its comment says that it runs alone, or under its caller's lock.
    pub is_excused: bool,
    /// Each instance of its class runs it on a thread of its own.
    pub is_task_body: bool,
    /// The bytes at which it waits for other work, in order.
    pub waits: Vec<usize>,
    pub lock: Lock<'t>,
    /// How many more locks it holds inside that one.
    pub inner_locks: u32,
}

/// How a function comes to run beside others. Later ones overlap more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    Once,
    Many,
    Request,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lock<'t> {
    Free,
    Held,
    /// Held for reading only.
    Shared,
    /// Let go by this call.
    Released(Node<'t>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum State<'t> {
    Global(&'t str),
    /// Of this type.
    Field(&'t str, &'t str),
    /// Of this function.
    Local(usize, &'t str),
    /// A field of a parameter or a local.
    Foreign(&'t str, &'t str),
}

#[derive(Debug, Clone, Copy)]
pub struct Use<'t> {
    pub state: State<'t>,
    pub action: Action,
    /// The whole write, or the name that is read.
    pub node: Node<'t>,
    pub function: usize,
    pub lock: Lock<'t>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Read,
    /// Sets it to a literal.
    Flag,
    Store,
    /// Sets it from its own value.
    Update,
    StoreAt,
    UpdateAt,
    /// Calls a method that changes a collection.
    Mutate,
}

impl<'t> State<'t> {
    pub fn name(self) -> &'t str {
        match self {
            Self::Global(name) | Self::Field(_, name) => name,
            Self::Local(_, name) | Self::Foreign(_, name) => name,
        }
    }
}

impl Use<'_> {
    pub fn is_write(&self) -> bool {
        self.action != Action::Read
    }

    pub fn byte(&self) -> usize {
        self.node.bytes().start
    }
}

impl Model<'_> {
    /// A function and those that enclose it, innermost first.
    pub fn lineage(&self, function: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(function), |&it| self.functions[it].parent).take(16)
    }
}
