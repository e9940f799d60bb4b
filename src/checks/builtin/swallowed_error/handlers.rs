//! Finds errors that are caught, and then not handled.

use super::guarded::{GuardedCode, calls_in, catches_everything, only_reads};
use super::message::{HANDLE_IT, lost_error};
use crate::checks::engine::Hit;
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Node, NodePath, Role, Slot};

/// How many statements are read of a `try` that has no block of its own.
const MAX_GUARDED_STATEMENTS: usize = 100;
/// How many arms of a `match` are read, to see whether they all return.
const MAX_ARMS: usize = 16;
/// A condition of this many bytes or more is no plain test for an error.
const MAX_CONDITION_BYTES: usize = 300;

/// Finds the empty handlers of a `try`, and the empty error arms of a `match`.
pub(super) fn empty_clauses(node_path: NodePath) -> Vec<Hit> {
    let whole = node_path.node;
    let empty: Vec<Node> = clauses(whole)
        .filter(|&clause| is_empty_clause(clause))
        .collect();
    if empty.is_empty() || falls_through_to_default(node_path) {
        return Vec::new();
    }
    let mut guarded = GuardedCode::new(&guarded_parts(whole));
    if node_path.is_in_cleanup() {
        guarded = guarded.during_cleanup();
    }
    let has_fallback = has_fallback(node_path);
    let hits = empty.into_iter().filter_map(|clause| {
        if clause.is(Role::Arm) {
            if falls_through_to_recovery(clause, whole) {
                return None;
            }
            return guarded.empty_branch(clause, whole);
        }
        let caught = caught_by(clause);
        if has_fallback && !catches_everything(clause, &caught) {
            return None;
        }
        guarded.empty_handler(clause, whole, &caught)
    });
    hits.collect()
}

/// Finds a block that runs under a suppressor, as in `with suppress(Exception):`.
pub(super) fn suppressed(with: Node) -> Option<Hit> {
    let suppressors = with.spec().errors.suppressors;
    let call = calls_in(with.get(Slot::Value)?).find(|call| suppressors.has(call.name()))?;
    let caught: Vec<&str> = call.arguments().into_iter().map(Node::text).collect();
    GuardedCode::new(&[with.get(Slot::Body)?]).empty_handler(call.node, with, &caught)
}

/// Finds an error callback that does nothing, as in `.catch(() => {})`.
pub(super) fn empty_error_callback(node: Node) -> Option<Hit> {
    let name = node.name_among(node.spec().errors.catchers)?;
    let call = node.as_call()?;
    let callback = *call.arguments().first()?;
    if !does_nothing(callback) {
        return None;
    }
    let hit = GuardedCode::new(&[call.receiver()?]).empty_handler(callback, node, &[])?;
    Some(Hit {
        lines: Lines::new(name.lines().first, callback.lines().last),
        statement_start: node.lines().first,
        ..hit
    })
}

/// Whether a callback does nothing. `() => null` does something: it supplies a fallback value.
fn does_nothing(callback: Node) -> bool {
    if callback.text() == "noop" {
        return true;
    }
    let Some(body) = callback.get(Slot::Body) else {
        return false;
    };
    let is_void = body.is(Role::Block) || body.text() == "undefined";
    callback.is(Role::Lambda) && is_void && is_empty(body)
}

/// Finds an empty callback at the end of a call to storage: `fs.writeFile(path, text, () => {})`.
pub(super) fn empty_completion_callback(node: Node) -> Option<Hit> {
    if node.spec().errors.catchers.is_empty() || !node.text().ends_with("})") {
        return None;
    }
    let call = node.as_call()?;
    let [_, .., callback] = call.arguments()[..] else {
        return None;
    };
    let body = callback.get(Slot::Body)?;
    let is_empty_lambda = callback.is(Role::Lambda) && body.is(Role::Block) && is_empty(body);
    if !is_empty_lambda || call.boundary() != Some(Boundary::Storage) {
        return None;
    }
    let message = lost_error("Empty callback swallows", Boundary::Storage, HANDLE_IT);
    Some(Hit::in_syntax(callback, node, Severity::High, message))
}

/// Finds an empty branch that is taken on an error, as in `if err != nil {}`.
pub(super) fn empty_error_branch(node_path: NodePath) -> Option<Hit> {
    let node = node_path.node;
    let condition = node.get(Slot::Condition)?;
    if !holds_on_error(condition) || !is_empty(node.get(Slot::Body)?) || node.is_damaged() {
        return None;
    }
    // The call that may fail is in the `if` itself, or else in the assignment just before it.
    let mut parts = Vec::new();
    if let Some(setup) = node.get(Slot::Setup) {
        parts.push(setup);
    } else if calls_in(condition).next().is_none()
        && let Some(previous) = node_path.earlier().next()
        && previous.unwrapped().is(Role::Assignment)
    {
        parts.push(previous);
    }
    parts.push(condition);

    let guarded = GuardedCode::new(&parts);
    let hit = guarded.empty_branch(node, node);
    // Only Go's condition names the error; in C, `< 0` can mean anything.
    if hit.is_none() && condition.text().contains("nil") {
        return guarded.empty_handler(node, node, &[]);
    }
    hit
}

/// The handlers of a `try`, or the arms of a `match`.
pub(super) fn clauses(whole: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let arms = whole.get(Slot::Arms).into_iter().flat_map(Node::children);
    whole
        .children()
        .chain(arms)
        .filter(|node| matches!(node.role(), Role::Handler | Role::Arm))
}

/// Whether a `try` returns an answer, and the next statement works one out in another way.
fn has_fallback(node_path: NodePath) -> bool {
    let computes = |value: Node| value.is(Role::Call) && !value.text().starts_with("new ");
    other_answer(node_path).is_some_and(computes)
}

/// Whether a `try` returns what it reads or parses, and the next statement returns a default.
fn falls_through_to_default(node_path: NodePath) -> bool {
    other_answer(node_path).is_some() && only_reads(&guarded_parts(node_path.node))
}

/// If a `try` returns an answer, what the statement after it returns.
fn other_answer<'t>(node_path: NodePath<'_, 't>) -> Option<Node<'t>> {
    let returns_value = |node: Node| node.is(Role::Jump) && node.children().next().is_some();
    if !node_path
        .node
        .get(Slot::Body)?
        .descendants()
        .any(returns_value)
    {
        return None;
    }
    let next = node_path
        .next()
        .or_else(|| statement_after_its_if(node_path))?;
    if !next.is(Role::Jump) {
        return None;
    }
    next.children().next()
}

/// For a statement in a block of an `if`, the statement that follows that `if`.
fn statement_after_its_if<'t>(node_path: NodePath<'_, 't>) -> Option<Node<'t>> {
    let block = node_path.up()?;
    block.up().filter(|outer| outer.node.is(Role::If))?.next()
}

/// Whether a `match` returns on success and on the other errors, so that what follows it is this
/// arm's handler.
fn falls_through_to_recovery(arm: Node, whole: Node) -> bool {
    let has_three_arms = clauses(whole).nth(2).is_some();
    has_three_arms
        && clauses(whole)
            .take(MAX_ARMS)
            .all(|other| other == arm || ends_in_jump(other))
}

fn ends_in_jump(arm: Node) -> bool {
    let last = arm
        .get(Slot::Body)
        .and_then(|body| body.statements().last());
    last.is_some_and(|statement| statement.unwrapped().is(Role::Jump))
}

/// The code whose errors the clauses of `whole` receive.
fn guarded_parts(whole: Node<'_>) -> Vec<Node<'_>> {
    match whole.get(Slot::Body) {
        Some(body) => whole.get(Slot::Setup).into_iter().chain([body]).collect(),
        None => whole
            .children()
            .take_while(|node| !node.is(Role::Handler))
            .take(MAX_GUARDED_STATEMENTS)
            .collect(),
    }
}

/// Whether a handler or an arm receives errors, and does nothing with them.
fn is_empty_clause(clause: Node) -> bool {
    let receives_errors = match clause.get(Slot::Condition) {
        // On a handler, this is a filter that picks out an error which its author expects.
        Some(pattern) => clause.is(Role::Arm) && holds_on_error(pattern),
        None => true,
    };
    if !receives_errors || clause.is_damaged() {
        return false;
    }
    match clause.get(Slot::Body) {
        Some(body) => is_empty(body),
        None => clause.is_followed_by_known_line(),
    }
}

fn is_empty(body: Node) -> bool {
    body.statements().next().is_none()
}

/// Whether a condition or a pattern holds on any error, and tests nothing else.
fn holds_on_error(condition: Node) -> bool {
    let failures = condition.spec().errors.failures;
    let text = condition.text();
    text.len() < MAX_CONDITION_BYTES
        && !text.contains("&&")
        && !text.contains(" if ")
        && failures.has(&text.split_whitespace().collect::<String>())
}

/// The names of the exception types that a handler lists.
fn caught_by(handler: Node<'_>) -> Vec<&str> {
    let Some(caught) = handler.get(Slot::Caught).map(Node::unwrapped) else {
        return Vec::new();
    };
    if caught.is(Role::List) {
        caught
            .children()
            .map(|one| one.unwrapped().text())
            .collect()
    } else {
        caught.text().split('|').collect()
    }
}
