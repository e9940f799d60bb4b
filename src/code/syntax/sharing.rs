//! What a language knows about threads, and the state that they share.

use crate::code::text::WordList;

/// How code comes to run at the same time, and what makes that safe.
#[derive(Debug)]
pub struct Sharing {
    pub threads: Threads,
    pub locals: Locals,
    /// The grammar's kinds of node that declare a variable or a field.
    pub(super) declarations: WordList,
    /// Calls that run a function on another thread, as paths.
    pub spawners: WordList,
    /// Calls that run a function on many threads.
    pub pools: WordList,
    /// Parameters or their types that mark a request handler, and the ending of a class of them.
    pub handlers: WordList,
    /// Calls that change a collection, as paths.
    pub mutators: WordList,
    /// Names in a declaration that make it safe to share.
    pub safe: WordList,
    /// Text in the declaration of an object that every use changes.
    pub fragile: WordList,
    /// Types that hold a lock to the end of their block.
    pub guards: WordList,
}

/// How a language's programs usually run code at the same time.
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
    /// Declaring it.
    Declared,
    /// Assigning it in the function.
    ByFunction,
    /// Assigning it, unless a block can already see it.
    ByBlock,
}

impl Sharing {
    /// Empty lists, for a language to fill in only those that it has.
    pub(super) const NONE: Self = Self {
        threads: Threads::FreshHandlers,
        locals: Locals::Declared,
        declarations: WordList::NONE,
        spawners: WordList::NONE,
        pools: WordList::NONE,
        handlers: WordList::NONE,
        mutators: WordList::NONE,
        safe: WordList::NONE,
        fragile: WordList::NONE,
        guards: WordList::NONE,
    };
}
