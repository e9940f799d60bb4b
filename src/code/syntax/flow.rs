//! What a language knows about outside data: where it enters, and where it does harm.

use crate::code::text::WordList;

/// The calls and objects through which outside data flows, as paths for [`WordList::has_path`].
/// A call that is in no list is taken to parse what it is given.
#[derive(Debug)]
pub struct Flow {
    /// What a remote user supplies.
    pub request: WordList,
    /// The environment and the arguments.
    pub operator: WordList,
    /// What files and replies hold.
    pub data: WordList,
    /// Attributes and types that fill a parameter from the request.
    pub bindings: WordList,
    /// Attributes that make a function a request handler, or calls that make a block one.
    pub routes: WordList,
    /// Calls that hand on their receiver or first argument unchecked.
    pub carriers: WordList,
    /// Calls that join their arguments into text or a path.
    pub joiners: WordList,
    /// Calls that write their other arguments into their first.
    pub builders: WordList,
    /// Calls that read outside data into an argument.
    pub fillers: WordList,
    /// Parsers of a number of any size.
    pub numbers: WordList,
    /// Parsers of numbers that give NaN instead of failing.
    pub lax_numbers: WordList,
    /// Calls that take a query.
    pub queries: WordList,
    /// Calls that take part of a query, unless they are given a map.
    pub clauses: WordList,
    /// Calls that run text as a command line or as code.
    pub shells: WordList,
    /// Calls that take a program and its arguments.
    pub spawners: WordList,
    /// Calls that take the path of a file.
    pub paths: WordList,
    /// Calls whose first argument is a connection or a context, and not their subject.
    pub handle_first: WordList,
    pub indexing: Indexing,
}

/// What an index past the end does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Indexing {
    /// It throws or panics.
    Fails,
    /// It gives a null.
    Yields,
    /// It reads other memory.
    Overruns,
}

impl Flow {
    /// Empty lists, for a language to fill in only those that it has.
    pub(super) const NONE: Self = Self {
        request: WordList::NONE,
        operator: WordList::NONE,
        data: WordList::NONE,
        bindings: WordList::NONE,
        routes: WordList::NONE,
        carriers: WordList::NONE,
        joiners: WordList::NONE,
        builders: WordList::NONE,
        fillers: WordList::NONE,
        numbers: WordList::NONE,
        lax_numbers: WordList::NONE,
        queries: WordList::NONE,
        clauses: WordList::NONE,
        shells: WordList::NONE,
        spawners: WordList::NONE,
        paths: WordList::NONE,
        handle_first: WordList::NONE,
        indexing: Indexing::Yields,
    };
}
