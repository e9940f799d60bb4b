//! Errors that are returned, and then thrown away or asserted not to happen.

use super::handlers::Guarded;
use super::message;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Call, Node, NodePath, Role, Slot};

/// Methods that pass a result on with its error intact.
const ADAPTERS: [&str; 6] = [
    "map",
    "map_err",
    "context",
    "with_context",
    "and_then",
    "ok",
];

/// `_ = f()`, `x, _ := f()`, `let _ = f()`, `(void)f()`.
pub fn assigned_to_blank(place: NodePath) -> Option<Hit> {
    let node = place.node;
    let target = node.get(Slot::Target)?;
    let last = if target.is(Role::List) {
        target.children().last()?
    } else {
        target
    };
    if !node.spec().errors.blanks.has(last.text()) {
        return None;
    }
    let value = node.get(Slot::Value)?;
    let call = match value.unwrapped() {
        error if error.text() == "err" => origin_of(error, place)?,
        value => value.as_call()?,
    };
    discarded(place, fallible(call))
}

/// `f().ok();`, or a bare call whose result is its only way to report a failure.
pub fn dropped(place: NodePath) -> Option<Hit> {
    let errors = &place.node.spec().errors;
    if errors.discarders.is_empty() && errors.must_use.is_empty() {
        return None;
    }
    let call = place.node.unwrapped().as_call()?;
    if errors.discarders.has(call.name()) {
        discarded(place, fallible(call.receiver()?.as_call()?))
    } else {
        errors
            .must_use
            .has_path(&call.path)
            .then(|| discarded(place, call))?
    }
}

/// `requests.post(..)`, `await fetch(..);`, `client.post(..).send().await?;`.
pub fn unread_status(place: NodePath) -> Option<Hit> {
    let value = place.node.unwrapped();
    let is_passed_on = value.is(Role::Member) && value.get(Slot::Name).is_none();
    let value = if is_passed_on {
        value.get(Slot::Receiver)?.unwrapped()
    } else {
        value
    };
    let responses = value.spec().errors.responses;
    let is_candidate = value.is(Role::Call) && responses.may_be_in(value.text());
    let call = is_candidate
        .then(|| value.as_call())?
        .filter(|call| responses.has_path(&call.path))?;
    // A promise that nobody awaits has no response to read, and is judged with its `try`.
    let is_promise = value.spec().errors.promises.has_path(&call.path);
    let is_loose = is_promise && place.node.get(Slot::Value) == Some(value);
    // `fetch` with no options changes nothing.
    let only_reads = is_promise && call.arguments().len() < 2;
    let message = HitMessage {
        title: "HTTP response is dropped with its status unread".to_owned(),
        impact: "A 4xx or 5xx reply raises no error here, so a refused request looks like a success.",
        fix: "Test the status, and return or log a failure.",
    };
    let hit = Hit {
        severity: Severity::Medium,
        ..hit(place.node, &call, message)
    };
    (!is_loose && !only_reads && !place.is_in_cleanup()).then_some(hit)
}

/// `f rescue nil`, `@f();`, `f || true`.
pub fn shrugged_off(place: NodePath) -> Option<Hit> {
    let node = place.node;
    let value = node.get(Slot::Value)?;
    match node.get(Slot::Otherwise) {
        Some(other) if !node.spec().errors.shrugs.has(other.text()) => None,
        Some(_) if node.has_token("rescue") => {
            let hit = Guarded::of(&[value]).judge(node, node, &[])?;
            let title = hit.message.title.replace("Empty handler", "`rescue nil`");
            Some(Hit {
                message: HitMessage {
                    title,
                    ..hit.message
                },
                ..hit
            })
        }
        Some(_) if node.has_token("&&") => None,
        // Whoever uses the result of `@f()` can see the failure in it.
        None if !place.parent()?.is(Role::Statement) => None,
        _ => discarded(place, value.unwrapped().as_call()?),
    }
}

/// `f().unwrap()`, `f().expect(..)`.
pub fn unwrapped(place: NodePath) -> Option<Hit> {
    let node = place.node;
    let name = node.name_among(node.spec().errors.unwrappers)?;
    let value = node.as_call()?.receiver()?;
    let call = fallible(value.as_call().or_else(|| origin_of(value, place))?);
    let parses_outside_data = || {
        let text = call.receiver().filter(|_| call.name() == "parse")?;
        let origin = origin_of(text.root(), place)?;
        super::calls_in(origin.node)
            .find_map(|call| call.boundary())
            .map(|_| Boundary::Input)
    };
    let boundary = call.boundary().or_else(parses_outside_data)?;
    let message = HitMessage {
        impact: "A failure that the program cannot rule out crashes it, instead of reaching a \
                 caller that could report it or recover.",
        ..message(
            &format!("`{}` panics on", name.text()),
            boundary,
            "Return the error with `?`.",
        )
    };
    let lines = Lines::new(name.lines().first, node.lines().last);
    Some(Hit {
        lines,
        ..hit(node, &call, message)
    })
}

/// `process.env.KEY!`, `req.query.id!`.
pub fn asserted(node: Node) -> Option<Hit> {
    let value = node
        .get(Slot::Value)
        .filter(|_| node.has_token("!"))?
        .unwrapped();
    let path = value.path();
    let owners = &path[..path
        .len()
        .saturating_sub(usize::from(!value.is(Role::Index)))];
    let inputs = node.spec().io.fields;
    let is_outside = (1..=owners.len()).any(|end| inputs.has_path(&owners[..end]))
        || value
            .as_call()
            .is_some_and(|call| call.boundary().is_some());
    let message = HitMessage {
        title: "`!` asserts that outside data is present".to_owned(),
        impact: "Nothing checks the claim at run time, so a missing value fails later, far from \
                 its cause.",
        fix: "Test for the missing value, and report it.",
    };
    is_outside.then(|| Hit::in_syntax(node, node, Severity::High, message))
}

fn discarded(place: NodePath, call: Call) -> Option<Hit> {
    // A goodbye may fail, but a last write may not.
    let boundary = call
        .boundary()
        .filter(|&it| it == Boundary::Storage || !place.is_in_cleanup())?;
    let fix = "Check the result: return the error, or log it with its context.";
    Some(hit(
        place.node,
        &call,
        message("Discarded result hides", boundary, fix),
    ))
}

fn hit(site: Node, call: &Call, message: HitMessage) -> Hit {
    let hit = Hit::in_syntax(site, site, Severity::High, message);
    Hit {
        identity: call.name().to_owned(),
        ..hit
    }
}

/// The call whose error a chain of adapters carries.
fn fallible(call: Call<'_>) -> Call<'_> {
    let chain = std::iter::successors(Some(call.clone()), |call| {
        call.receiver()
            .filter(|_| ADAPTERS.contains(&call.name()))?
            .as_call()
    });
    chain.take(8).last().unwrap_or(call)
}

/// The call that one of the last few statements assigned to `name`.
fn origin_of<'t>(name: Node<'t>, place: NodePath<'_, 't>) -> Option<Call<'t>> {
    let assigns = |statement: &Node| {
        let target = statement
            .get(Slot::Target)
            .filter(|_| statement.is(Role::Assignment));
        target.is_some_and(|it| it.descendants().take(8).any(|it| it.text() == name.text()))
    };
    let assignment = place
        .earlier()
        .filter(|_| name.is(Role::Name))
        .find(assigns)?;
    assignment.get(Slot::Value)?.unwrapped().as_call()
}
