//! Finds a promise that escapes the `try` which is meant to guard it.

use std::iter;

use super::handlers::clauses;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::finding::Severity;
use crate::code::syntax::{Call, Node, Role, Slot};

/// Finds the calls in a `try` that return a promise which nobody waits for.
pub(super) fn unawaited(whole: Node) -> Vec<Hit> {
    if whole.spec().errors.promises.is_empty() || clauses(whole).next().is_none() {
        return Vec::new();
    }
    let Some(body) = whole.get(Slot::Body) else {
        return Vec::new();
    };
    let loop_bodies = own_nodes(body).filter_map(loop_callback_body);
    iter::once(body)
        .chain(loop_bodies)
        .flat_map(own_nodes)
        .filter(|node| node.is(Role::Statement))
        .filter_map(|statement| statement.get(Slot::Value)?.as_call())
        .filter(is_floating)
        .map(hit)
        .collect()
}

/// The nodes of `body`, without what lies in a function or in another `try`.
fn own_nodes(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    body.descendants_entering(|node| {
        !matches!(node.role(), Role::Lambda | Role::Function | Role::Try)
    })
}

/// The body of the callback in a call such as `forEach`, which runs while the `try` does.
fn loop_callback_body(node: Node<'_>) -> Option<Node<'_>> {
    node.name_among(node.spec().errors.loops)?;
    node.as_call()?.arguments().first()?.get(Slot::Body)
}

/// Whether a call returns a promise, and has no chain or callback to take its failure.
fn is_floating(call: &Call) -> bool {
    let is_chained = call
        .path
        .iter()
        .any(|&name| name == "then" || name == "catch");
    call.node.spec().errors.promises.has_path(&call.path)
        && !is_chained
        && !call
            .arguments()
            .iter()
            .any(|argument| argument.is(Role::Lambda))
}

fn hit(call: Call) -> Hit {
    let message = HitMessage {
        title: "Promise is not awaited, so its `catch` never sees a failure".to_owned(),
        impact: "The `try` ends before the call does: a failure skips the handler, and the code \
                 goes on as if it had worked.",
        fix: "Await the call inside the `try`.",
    };
    Hit {
        identity: call.path.join("."),
        ..Hit::in_syntax(call.node, call.node, Severity::High, message)
    }
}
