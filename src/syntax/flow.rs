//! The form of what a language knows about outside data: where it enters, and where it does harm.

use super::Words;

/// Paths for [`Words::has_path`]. A call that is in no list is taken to parse what it is given.
#[derive(Debug)]
pub struct Flow {
    /// What a remote user supplies.
    pub request: Words,
    /// The environment and the arguments.
    pub operator: Words,
    /// What files and replies hold.
    pub data: Words,
    /// Attributes and types that fill a parameter from the request.
    pub bindings: Words,
    /// Attributes that make a function a request handler, or calls that make a block one.
    pub routes: Words,
    /// Calls that hand on their receiver or first argument unchecked.
    pub carriers: Words,
    /// Calls that join their arguments into text or a path.
    pub joiners: Words,
    /// Calls that write their other arguments into their first.
    pub builders: Words,
    /// Calls that read outside data into an argument.
    pub fillers: Words,
    /// Parsers of a number of any size.
    pub numbers: Words,
    /// Those that give NaN instead of failing.
    pub lax_numbers: Words,
    /// Calls that take a query.
    pub queries: Words,
    /// Calls that take part of one, unless they are given a map.
    pub clauses: Words,
    /// Calls that run text as a command line or as code.
    pub shells: Words,
    /// Calls that take a program and its arguments.
    pub spawners: Words,
    /// Calls that take the path of a file.
    pub paths: Words,
    /// Calls whose first argument is a connection or a context, and not their subject.
    pub handle_first: Words,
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
    pub(super) const NONE: Self = Self {
        request: Words::NONE,
        operator: Words::NONE,
        data: Words::NONE,
        bindings: Words::NONE,
        routes: Words::NONE,
        carriers: Words::NONE,
        joiners: Words::NONE,
        builders: Words::NONE,
        fillers: Words::NONE,
        numbers: Words::NONE,
        lax_numbers: Words::NONE,
        queries: Words::NONE,
        clauses: Words::NONE,
        shells: Words::NONE,
        spawners: Words::NONE,
        paths: Words::NONE,
        handle_first: Words::NONE,
        indexing: Indexing::Yields,
    };
}
