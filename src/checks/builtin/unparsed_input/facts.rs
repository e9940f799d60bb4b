//! What is known about a function's expressions at one point of the walk through it.
//!
//! An expression is known by its text, so `req.query.id` is the same thing wherever it stands.

use std::collections::{HashMap, HashSet};

use super::taint::{Taint, key};
use crate::code::syntax::Node;

/// How many of the innermost scopes, or of the innermost pinned expressions, are consulted.
const MAX_DEPTH: usize = 8;

/// What is known in all the scopes that are open.
#[derive(Debug)]
pub(super) struct TaintFacts<'t> {
    /// The open scopes, innermost last.
    scopes: Vec<ScopeFacts<'t>>,
    /// The expressions that are known to equal a literal, innermost last.
    pinned: Vec<PinnedExpression<'t>>,
}

/// What is known inside one function or lambda.
#[derive(Debug, Default)]
struct ScopeFacts<'t> {
    /// The byte at which the scope ends.
    end: usize,
    values: HashMap<&'t str, AssignedValue<'t>>,
    /// The expressions whose contents were tested.
    validated: HashSet<&'t str>,
    /// The expressions whose length or range was tested.
    measured: HashSet<&'t str>,
    /// The variables that hold the start of a query.
    queries: HashSet<&'t str>,
}

/// What a variable was last given.
#[derive(Debug, Clone, Copy)]
pub(super) struct AssignedValue<'t> {
    /// `None` for a value that does not come from outside.
    pub taint: Option<Taint<'t>>,
    /// The byte at which it was assigned.
    pub assigned_at: usize,
}

/// An expression that equals a literal within one branch.
#[derive(Debug)]
struct PinnedExpression<'t> {
    key: &'t str,
    /// The byte at which the branch ends.
    end: usize,
}

impl<'t> TaintFacts<'t> {
    /// No facts yet, in one scope that never ends.
    pub fn new() -> Self {
        let mut facts = Self {
            scopes: Vec::new(),
            pinned: Vec::new(),
        };
        facts.open_scope(usize::MAX);
        facts
    }

    /// Opens the scope of a function that ends at the byte `end`.
    pub fn open_scope(&mut self, end: usize) {
        self.scopes.push(ScopeFacts {
            end,
            ..ScopeFacts::default()
        });
    }

    /// Forgets what held only in the functions and branches that end by `byte`.
    pub fn close_before(&mut self, byte: usize) {
        while self.scopes.pop_if(|scope| scope.end <= byte).is_some() {}
        while self.pinned.pop_if(|pinned| pinned.end <= byte).is_some() {}
    }

    /// What the variable or member called `name` was last given, if that is known.
    pub fn value_of(&self, name: &str) -> Option<AssignedValue<'t>> {
        self.nearest_scopes()
            .find_map(|scope| scope.values.get(name))
            .copied()
    }

    /// Whether the contents of `node` were tested, or it is known to equal a literal.
    pub fn is_validated(&self, node: Node) -> bool {
        let key = key(node);
        let mut pinned = self.pinned.iter().rev().take(MAX_DEPTH);
        self.nearest_scopes()
            .any(|scope| scope.validated.contains(key))
            || pinned.any(|pinned| pinned.key == key)
    }

    /// Whether the length or the range of `node` was tested.
    pub fn is_measured(&self, node: Node) -> bool {
        self.nearest_scopes()
            .any(|scope| scope.measured.contains(key(node)))
    }

    /// Whether `variable` was given the start of a query in the innermost scope.
    pub fn is_query(&self, variable: Node) -> bool {
        self.scopes
            .last()
            .is_some_and(|scope| scope.queries.contains(key(variable)))
    }

    /// Records what `target` holds from here on.
    pub fn assign(&mut self, target: Node<'t>, taint: Option<Taint<'t>>) {
        if let Some(scope) = self.scopes.last_mut() {
            let assigned_at = target.bytes().start;
            scope
                .values
                .insert(key(target), AssignedValue { taint, assigned_at });
        }
    }

    /// Records that the contents of `node` were tested.
    pub fn mark_validated(&mut self, node: Node<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.validated.insert(key(node));
        }
    }

    /// Forgets that the contents of `variable` were tested.
    pub fn unmark_validated(&mut self, variable: Node<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.validated.remove(key(variable));
        }
    }

    /// Records that the length or the range of `node` was tested.
    pub fn mark_measured(&mut self, node: Node<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.measured.insert(key(node.unwrapped()));
        }
    }

    /// Records that `variable` holds the start of a query.
    pub fn mark_query(&mut self, variable: Node<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.queries.insert(key(variable));
        }
    }

    /// Records that `node` equals a literal up to the byte `end`.
    pub fn pin(&mut self, node: Node<'t>, end: usize) {
        self.pinned.push(PinnedExpression {
            key: key(node),
            end,
        });
    }

    fn nearest_scopes(&self) -> impl Iterator<Item = &ScopeFacts<'t>> {
        self.scopes.iter().rev().take(MAX_DEPTH)
    }
}
