//! Describes a function as the walk enters it: whose it is, how it is started, and what lock it
//! has.

use std::collections::HashSet;

use super::model::{FileModel, FunctionId, FunctionModel, LockState, TaskLaunch, searched_text};
use super::{locks, tasks};
use crate::code::syntax::{Node, NodePath, Role, Slot};

/// What the walk knows about the place of a function.
pub(super) struct FunctionPlace<'t> {
    /// The function that encloses it.
    pub parent: Option<FunctionId>,
    /// The name of the type that encloses it, or empty.
    pub type_name: &'t str,
    /// Whether a comment about locking stands just above it.
    pub has_locking_comment: bool,
}

/// Describes a function or a lambda, as it is before its body is read.
pub(super) fn describe<'t>(
    function: NodePath<'_, 't>,
    place: FunctionPlace<'t>,
    model: &FileModel<'t>,
) -> FunctionModel<'t> {
    let node = function.node;
    let parent = place.parent.map(|parent| &model.functions[parent]);
    let is_lambda = node.is(Role::Lambda);

    // C++ may name the type before the method, and Go declares both the instance and its type.
    let mut path = node.get(Slot::Name).map(Node::path).unwrap_or_default();
    let name = path.pop().unwrap_or_default();
    let mut receiver_names = receiver_names(node);
    let receiver = receiver_names.next();
    let owner = receiver_names
        .next()
        .or(path.pop())
        .or(parent.map(|parent| parent.owner))
        .unwrap_or(place.type_name);

    let launch = launch_of(function, name);
    let lock = match parent {
        _ if is_lambda && is_locked_callback(function) => LockState::Held,
        // A callback that starts no task runs under the lock of the function that holds it.
        Some(parent) if launch.is_none() => parent.lock,
        _ => LockState::Free,
    };
    let is_exempt = !is_lambda
        && (locks::is_exempt_by_name(name, owner)
            || place.has_locking_comment
            || function
                .attributes()
                .into_iter()
                .any(is_exempting_attribute));
    let parameters = node.parameters().into_iter().flat_map(Node::bound_names);
    FunctionModel {
        node,
        name,
        owner,
        receiver: receiver.or(parent.and_then(|parent| parent.receiver)),
        parent: place.parent,
        locals: parameters.map(Node::text).collect(),
        outer_names: HashSet::new(),
        launch,
        is_exempt,
        is_task_body: tasks::is_task_body(function),
        waits: Vec::new(),
        lock,
        inner_locks: 0,
    }
}

/// The names in a method's receiver, such as `s` and `Server` in Go's `func (s *Server) f()`.
fn receiver_names(method: Node<'_>) -> impl Iterator<Item = &str> {
    let receiver = method
        .get(Slot::Receiver)
        .and_then(|list| list.children().next());
    receiver
        .into_iter()
        .flat_map(Node::descendants)
        .filter(|node| node.is(Role::Name))
        .map(Node::text)
}

/// How the function called `name` is started, as far as its place and its signature tell.
fn launch_of(function: NodePath, name: &str) -> Option<TaskLaunch> {
    let spawned = if function.node.is(Role::Lambda) {
        tasks::launch_of(function)
    } else if name == "run" {
        // An anonymous class, `new Runnable() { .. }`, is started as a lambda is.
        let class = function.up().and_then(NodePath::up);
        class
            .filter(|class| class.node.is(Role::Call))
            .and_then(tasks::launch_of)
    } else {
        None
    };
    if spawned.is_none() && tasks::is_handler(function) {
        return Some(TaskLaunch::Request);
    }
    spawned
}

/// Whether a lambda is the block or an argument of a call that runs it under a lock.
fn is_locked_callback(lambda: NodePath) -> bool {
    let mut calls = lambda.ancestors().take(2).filter_map(Node::as_call);
    calls.any(|call| locks::runs_callback_locked(&call))
}

/// Whether it is an attribute such as `@GuardedBy` or `@PostConstruct`.
fn is_exempting_attribute(attribute: Node) -> bool {
    let text = searched_text(attribute);
    locks::speaks_of_locking(text) || text.contains("PostConstruct")
}
