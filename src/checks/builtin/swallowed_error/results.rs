//! Finds errors that are returned, and then thrown away or asserted not to happen.

use super::guarded::{GuardedCode, calls_in};
use super::message::lost_error;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Call, Node, NodePath, Role, Slot};
use crate::code::text::WordList;

/// Methods that pass a result on with its error intact.
const ADAPTERS: WordList = WordList("map map_err context with_context and_then ok");
/// How many adapters are followed back to the call that can fail.
const MAX_ADAPTERS: usize = 7;
/// How many nodes of an assignment's target are searched for a name.
const MAX_TARGET_NODES: usize = 8;

/// Finds a result that is assigned to nothing: `_ = f()`, `x, _ := f()`, `let _ = f()`,
/// `(void)f()`.
pub(super) fn assigned_to_blank(node_path: NodePath) -> Option<Hit> {
    let node = node_path.node;
    let mut target = node.get(Slot::Target)?;
    // Of several results, the error is the last.
    if target.is(Role::List) {
        target = target.children().last()?;
    }
    if !node.spec().errors.blanks.has(target.text()) {
        return None;
    }
    let value = node.get(Slot::Value)?.unwrapped();
    let call = if value.text() == "err" {
        call_assigned_to(value, node_path)?
    } else {
        value.as_call()?
    };
    discarded(node_path, &without_adapters(call))
}

/// Finds `f().ok();`, or a bare call whose result is its only way to report a failure.
pub(super) fn dropped(node_path: NodePath) -> Option<Hit> {
    let errors = &node_path.node.spec().errors;
    if errors.discarders.is_empty() && errors.must_use.is_empty() {
        return None;
    }
    let call = node_path.node.unwrapped().as_call()?;
    if errors.discarders.has(call.name()) {
        discarded(node_path, &without_adapters(call.receiver()?.as_call()?))
    } else if errors.must_use.has_path(&call.path) {
        discarded(node_path, &call)
    } else {
        None
    }
}

/// Finds an HTTP call that stands as a statement, so that nobody reads its status:
/// `requests.post(..)`, `await fetch(..);`, `client.post(..).send().await?;`.
pub(super) fn unread_status(node_path: NodePath) -> Option<Hit> {
    let statement = node_path.node;
    let errors = &statement.spec().errors;
    let mut value = statement.unwrapped();
    // A member with no name is Rust's `?`.
    if value.is(Role::Member) && value.get(Slot::Name).is_none() {
        value = value.get(Slot::Receiver)?.unwrapped();
    }
    if !value.is(Role::Call) || !errors.responses.may_be_in(value.text()) {
        return None;
    }
    let call = value.as_call()?;
    if !errors.responses.has_path(&call.path) || node_path.is_in_cleanup() {
        return None;
    }
    if errors.promises.has_path(&call.path) {
        // A promise that nobody awaits has no response to read, and is judged with its `try`.
        let is_awaited = statement.get(Slot::Value) != Some(value);
        // `fetch` with no options changes nothing.
        let has_options = call.arguments().len() >= 2;
        if !is_awaited || !has_options {
            return None;
        }
    }
    let message = HitMessage {
        title: "HTTP response is dropped with its status unread".to_owned(),
        impact: "A 4xx or 5xx reply raises no error here, so a refused request looks like a success.",
        fix: "Test the status, and return or log a failure.",
    };
    Some(hit(statement, &call, Severity::Medium, message))
}

/// Finds an operator that suppresses a failure: `f rescue nil`, `@f();`, `f || true`.
pub(super) fn suppressed_by_operator(node_path: NodePath) -> Option<Hit> {
    let node = node_path.node;
    let value = node.get(Slot::Value)?;
    match node.get(Slot::Otherwise) {
        Some(fallback) if !node.spec().errors.no_op_fallbacks.has(fallback.text()) => None,
        Some(_) if node.has_token("rescue") => {
            let mut hit = GuardedCode::new(&[value]).empty_handler(node, node, &[])?;
            hit.message.title = hit.message.title.replace("Empty handler", "`rescue nil`");
            Some(hit)
        }
        Some(_) if node.has_token("&&") => None,
        // Whoever uses the result of `@f()` can see the failure in it.
        None if !node_path.parent()?.is(Role::Statement) => None,
        _ => discarded(node_path, &value.unwrapped().as_call()?),
    }
}

/// Finds `f().unwrap()` or `f().expect(..)`, where `f` does I/O.
pub(super) fn unwrapped(node_path: NodePath) -> Option<Hit> {
    let node = node_path.node;
    let name = node.name_among(node.spec().errors.unwrappers)?;
    let value = node.as_call()?.receiver()?;
    let call = without_adapters(
        value
            .as_call()
            .or_else(|| call_assigned_to(value, node_path))?,
    );
    let boundary = match call.boundary() {
        Some(boundary) => boundary,
        None if parses_outside_data(&call, node_path) => Boundary::Input,
        None => return None,
    };
    if is_own_pure_method(&call, node_path) {
        return None;
    }
    let subject = format!("`{}` panics on", name.text());
    let message = HitMessage {
        impact: "A failure that the program cannot rule out crashes it, instead of reaching a \
                 caller that could report it or recover.",
        ..lost_error(&subject, boundary, "Return the error with `?`.")
    };
    Some(Hit {
        lines: Lines::new(name.lines().first, node.lines().last),
        ..hit(node, &call, Severity::High, message)
    })
}

/// Whether `call` is of a method that this file defines, and in which no name suggests I/O.
fn is_own_pure_method(call: &Call, node_path: NodePath) -> bool {
    let (["self" | "Self", name], Some(root)) = (&call.path[..], node_path.ancestors().last())
    else {
        return false;
    };
    let is_its_definition = |node: &Node| {
        node.is(Role::Function) && node.get(Slot::Name).is_some_and(|it| it.text() == *name)
    };
    let may_do_io = |call: Call| {
        // A method's own helpers are not followed.
        let is_helper = matches!(call.path[..], ["self" | "Self", _]);
        is_helper || call.likely_boundary().or(call.hinted_boundary()).is_some()
    };
    let outside_functions = root.descendants_entering(|node| !node.is(Role::Function));
    let definitions = outside_functions.filter(is_its_definition);
    let mut bodies = definitions.filter_map(|it| it.get(Slot::Body)).peekable();
    bodies.peek().is_some() && !bodies.any(|body| calls_in(body).any(may_do_io))
}

/// Whether `call` is `text.parse()`, where a recent statement got the text by I/O.
fn parses_outside_data(call: &Call, node_path: NodePath) -> bool {
    if call.name() != "parse" {
        return false;
    }
    let origin = call
        .receiver()
        .and_then(|text| call_assigned_to(text.root(), node_path));
    origin.is_some_and(|origin| calls_in(origin.node).any(|call| call.boundary().is_some()))
}

/// Finds a non-null assertion on outside data: `process.env.KEY!`, `req.query.id!`.
pub(super) fn asserted_not_null(node: Node) -> Option<Hit> {
    let value = node.get(Slot::Value)?.unwrapped();
    if !node.has_token("!") || !is_outside_data(value) {
        return None;
    }
    let message = HitMessage {
        title: "`!` asserts that outside data is present".to_owned(),
        impact: "Nothing checks the claim at run time, so a missing value fails later, far from \
                 its cause.",
        fix: "Test for the missing value, and report it.",
    };
    Some(Hit::in_syntax(node, node, Severity::High, message))
}

/// Whether `value` is a member of an object that comes from outside, or the result of I/O.
fn is_outside_data(value: Node) -> bool {
    let mut owners = value.path();
    // The path of `a.b[key]` has only owners, but that of `a.b.key` ends in the member itself.
    if !value.is(Role::Index) {
        owners.pop();
    }
    let inputs = value.spec().io.fields;
    (1..=owners.len()).any(|end| inputs.has_path(&owners[..end]))
        || value
            .as_call()
            .is_some_and(|call| call.boundary().is_some())
}

/// The hit for code that throws away the result of `call`, if that does I/O.
fn discarded(node_path: NodePath, call: &Call) -> Option<Hit> {
    let boundary = call.boundary()?;
    // During a clean-up a last message may fail, but a last write may not.
    if boundary != Boundary::Storage && node_path.is_in_cleanup() {
        return None;
    }
    let fix = "Check the result: return the error, or log it with its context.";
    let message = lost_error("Discarded result hides", boundary, fix);
    Some(hit(node_path.node, call, Severity::High, message))
}

/// A hit at `site`, which stays the same defect for as long as it is about a call of the same name.
fn hit(site: Node, call: &Call, severity: Severity, message: HitMessage) -> Hit {
    Hit {
        identity: call.name().to_owned(),
        ..Hit::in_syntax(site, site, severity, message)
    }
}

/// The call whose error a chain of adapters carries.
fn without_adapters(mut call: Call<'_>) -> Call<'_> {
    for _ in 0..MAX_ADAPTERS {
        if !ADAPTERS.has(call.name()) {
            break;
        }
        match call.receiver().and_then(Node::as_call) {
            Some(inner) => call = inner,
            None => break,
        }
    }
    call
}

/// The call whose result one of the last few statements assigned to `name`.
fn call_assigned_to<'t>(name: Node<'t>, node_path: NodePath<'_, 't>) -> Option<Call<'t>> {
    if !name.is(Role::Name) {
        return None;
    }
    let assignment = node_path
        .earlier()
        .find(|&statement| assigns(statement, name.text()))?;
    assignment.get(Slot::Value)?.unwrapped().as_call()
}

fn assigns(statement: Node, name: &str) -> bool {
    let Some(target) = statement.get(Slot::Target) else {
        return false;
    };
    statement.is(Role::Assignment)
        && target
            .descendants()
            .take(MAX_TARGET_NODES)
            .any(|part| part.text() == name)
}
