//! Reads what an assignment writes, and how.

use super::model::AccessKind;
use crate::code::syntax::{Node, NodePath, Role, Slot};

const UPDATE_OPERATORS: [&str; 9] = ["++", "--", "+=", "-=", "*=", "/=", "|=", "&=", "^="];
/// How many targets of one assignment are read.
const MAX_TARGETS: usize = 8;
/// How many nodes of a value are searched for the target.
const MAX_VALUE_NODES: usize = 32;

/// The expressions that an assignment or an update writes to, each with the kind of the write.
pub(super) fn writes_of<'t>(assignment: NodePath<'_, 't>) -> Vec<(Node<'t>, AccessKind)> {
    let node = assignment.node;
    let operator = node.operator();
    let is_update = UPDATE_OPERATORS.contains(&operator);
    // A cast, a key in an object and a negation have the same shape, and write nothing.
    let assigns = is_update || operator == "=" || operator == "||=" || node.has_token("=");
    // An initialiser, as in `new T { a = 1 }`, writes to an object that nothing shares yet.
    let is_initialiser = assignment
        .parent()
        .is_some_and(|parent| parent.is(Role::Collection));
    if !assigns || operator == "(" || is_initialiser {
        return Vec::new();
    }
    let targets = match node.get(Slot::Target).map(Node::unwrapped) {
        Some(list) if list.is(Role::List) => list.children().take(MAX_TARGETS).collect(),
        Some(target) => vec![target],
        None => Vec::new(),
    };
    let value = node.get(Slot::Value);
    targets
        .into_iter()
        .map(|target| (target, kind_of_write(target, value, is_update)))
        .collect()
}

fn kind_of_write(target: Node, value: Option<Node>, has_update_operator: bool) -> AccessKind {
    let is_update = has_update_operator || value.is_some_and(|value| reads(value, target));
    if target.is(Role::Index) {
        if is_update {
            AccessKind::UpdateElement
        } else {
            AccessKind::StoreElement
        }
    } else if is_update {
        AccessKind::Update
    } else if value.is_some_and(|value| value.unwrapped().is(Role::Literal)) {
        AccessKind::StoreLiteral
    } else {
        AccessKind::Store
    }
}

/// Whether `value` is computed from `target`. A plain step such as `node = node.next` is not.
fn reads(value: Node, target: Node) -> bool {
    if value.is(Role::Member) {
        return false;
    }
    value
        .descendants_entering(|node| !node.is(Role::Member))
        .take(MAX_VALUE_NODES)
        .any(|part| part.text() == target.text() || part.root().text() == target.text())
}
