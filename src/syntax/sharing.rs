//! The form of what a language knows about threads, and the state that they share.

use super::Words;

/// How code comes to run at the same time, and what makes that safe.
#[derive(Debug)]
pub struct Sharing {
    pub threads: Threads,
    pub locals: Locals,
    /// The grammar's kinds of node that declare a variable or a field.
    pub(super) declarations: Words,
    /// Calls that run a function on another thread, as paths.
    pub spawners: Words,
    /// Those that run it on many.
    pub pools: Words,
    /// Parameters or their types that mark a request handler, and the ending of a class of them.
    pub handlers: Words,
    /// Calls that change a collection, as paths.
    pub mutators: Words,
    /// Names in a declaration that make it safe to share.
    pub safe: Words,
    /// Text in the declaration of an object that every use changes.
    pub fragile: Words,
    /// Types that hold a lock to the end of their block.
    pub guards: Words,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// Each request gets its own handler object.
    FreshHandlers,
    /// One handler object serves all requests.
    SharedHandlers,
    /// Other code runs only at an `await`.
    OneLoop,
    /// The compiler rules out every race but those on a mutable static.
    Checked,
}

/// What makes a name local.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Locals {
    Declared,
    /// Assigning it in the function.
    ByFunction,
    /// Assigning it, unless a block can already see it.
    ByBlock,
}

impl Sharing {
    pub(super) const NONE: Self = Self {
        threads: Threads::FreshHandlers,
        locals: Locals::Declared,
        declarations: Words::NONE,
        spawners: Words::NONE,
        pools: Words::NONE,
        handlers: Words::NONE,
        mutators: Words::NONE,
        safe: Words::NONE,
        fragile: Words::NONE,
        guards: Words::NONE,
    };
}
