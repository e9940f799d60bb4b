//! Errors that are caught, and then not handled.

use super::{calls_in, message};
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::Lines;
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Call, Node, NodePath, Role, Slot};

const FIX: &str = "Let the error rise, or log it with its context and recover.";

/// Empty handlers and error arms, and promises that escape the handlers.
pub fn of_try(place: NodePath) -> Vec<Hit> {
    let whole = place.node;
    let mut hits = Vec::new();
    let mut empty = clauses(whole)
        .filter(|&clause| is_empty_clause(clause))
        .peekable();
    if empty.peek().is_some() {
        let mut guarded = Guarded::of(&guarded_parts(whole));
        if place.is_in_cleanup() && guarded.boundary != Some(Boundary::Storage) {
            guarded = Guarded {
                boundary: None,
                hint: None,
                cleans_up: true,
            };
        }
        let has_second_way = has_second_way(place);
        hits.extend(empty.filter_map(|clause| match clause.role() {
            Role::Handler if has_second_way && !is_broad(clause, &caught_by(clause)) => None,
            Role::Arm if falls_to_recovery(clause, whole) => None,
            Role::Arm => guarded.on_error_result(clause, whole),
            _ => guarded.judge(clause, whole, &caught_by(clause)),
        }));
    }
    hits.extend(unawaited(whole));
    hits
}

/// `with suppress(Exception):`.
pub fn suppressed(with: Node) -> Option<Hit> {
    let suppressors = with.spec().errors.suppressors;
    let call = calls_in(with.get(Slot::Value)?).find(|call| suppressors.has(call.name()))?;
    let caught: Vec<&str> = call.arguments().into_iter().map(Node::text).collect();
    Guarded::of(&[with.get(Slot::Body)?]).judge(call.node, with, &caught)
}

/// `.catch(() => {})`.
pub fn empty_callback(node: Node) -> Option<Hit> {
    let name = node.name_among(node.spec().errors.catchers)?;
    let call = node.as_call()?;
    let callback = *call.arguments().first()?;
    let body = callback
        .get(Slot::Body)
        .filter(|_| callback.is(Role::Lambda));
    // `() => null` supplies a fallback value.
    let is_void = |body: Node| body.is(Role::Block) || body.text() == "undefined";
    if !(body.is_some_and(|body| is_void(body) && is_empty(body)) || callback.text() == "noop") {
        return None;
    }
    let hit = Guarded::of(&[call.receiver()?]).judge(callback, node, &[])?;
    let lines = Lines::new(name.lines().first, callback.lines().last);
    Some(Hit {
        lines,
        statement_start: node.lines().first,
        ..hit
    })
}

/// `fs.writeFile(path, text, () => {})`.
pub fn empty_completion(node: Node) -> Option<Hit> {
    let may_have_one = !node.spec().errors.catchers.is_empty() && node.text().ends_with("})");
    let call = may_have_one.then(|| node.as_call())??;
    let callback = call
        .arguments()
        .into_iter()
        .skip(1)
        .last()
        .filter(|it| it.is(Role::Lambda))?;
    callback
        .get(Slot::Body)
        .filter(|&body| body.is(Role::Block) && is_empty(body))?;
    let boundary = call.boundary().filter(|&it| it == Boundary::Storage)?;
    let message = message("Empty callback swallows", boundary, FIX);
    Some(Hit::in_syntax(callback, node, Severity::High, message))
}

/// `if err != nil {}` and its kin.
pub fn empty_error_branch(place: NodePath) -> Option<Hit> {
    let node = place.node;
    let condition = node.get(Slot::Condition)?;
    if !is_failure(condition) || !is_empty(node.get(Slot::Body)?) || node.is_damaged() {
        return None;
    }
    let mut parts = Vec::from_iter(node.get(Slot::Setup));
    if parts.is_empty() && calls_in(condition).next().is_none() {
        let before = place
            .earlier()
            .next()
            .filter(|it| it.unwrapped().is(Role::Assignment));
        parts.extend(before);
    }
    parts.push(condition);
    let guarded = Guarded::of(&parts);
    let hit = guarded.on_error_result(node, node);
    // Only Go's condition names the error; in C, `< 0` can mean anything.
    hit.or_else(|| {
        guarded
            .judge(node, node, &[])
            .filter(|_| condition.text().contains("nil"))
    })
}

/// What the code under a handler does.
pub struct Guarded {
    boundary: Option<Boundary>,
    /// Weaker evidence, which is enough only against a handler that catches everything.
    hint: Option<Boundary>,
    cleans_up: bool,
}

impl Guarded {
    pub fn of(parts: &[Node]) -> Self {
        let calls = || parts.iter().flat_map(|&part| calls_in(part)).take(100);
        // Trying whether some text parses is a way to ask what it is.
        let is_probe = |call: &Call| {
            let returns = |part: &Node| part.descendants().any(|node| node.is(Role::Jump));
            call.is_decoder() && !call.node.mentions_source() && parts.iter().any(returns)
        };
        let boundary = calls().find_map(|it| it.likely_boundary().filter(|_| !is_probe(&it)));
        let others = || calls().take_while(|_| boundary.is_none());
        let hint = others().find_map(|call| call.hinted_boundary());
        Self {
            boundary,
            hint,
            cleans_up: others().any(|call| call.is_cleanup()),
        }
    }

    /// Judges a `handler` that drops the `caught` types, or everything when there are none.
    pub fn judge(&self, handler: Node, whole: Node, caught: &[&str]) -> Option<Hit> {
        let errors = &handler.spec().errors;
        let is_broad = is_broad(handler, caught);
        let mut unexpected = caught
            .iter()
            .filter(|it| !errors.expected.has(last_name(it)))
            .peekable();
        if !is_broad && unexpected.peek().is_none() {
            return None;
        }
        let is_io = !self.cleans_up
            && unexpected
                .flat_map(|it| names(it))
                .any(|it| errors.io.has(it));
        // A narrow exception round outside data is how that data is validated.
        let narrowly = self
            .boundary
            .filter(|&boundary| boundary != Boundary::Input);
        let boundary = if is_broad {
            self.boundary.or(self.hint)
        } else {
            narrowly
        };
        let (severity, message) = match boundary {
            Some(boundary) => (
                Severity::High,
                message("Empty handler swallows", boundary, FIX),
            ),
            None if is_io => {
                let title = "Empty handler swallows an I/O error".to_owned();
                (
                    Severity::High,
                    HitMessage {
                        title,
                        ..message("", Boundary::Storage, FIX)
                    },
                )
            }
            None if is_broad && !self.cleans_up => {
                let title = "Empty handler swallows every error".to_owned();
                let impact = "It also hides the errors that nobody expected, such as plain bugs.";
                let fix = "Catch only the error that you expect, or log the rest.";
                (Severity::Low, HitMessage { title, impact, fix })
            }
            None => return None,
        };
        Some(Hit::in_syntax(handler, whole, severity, message))
    }

    fn on_error_result(&self, branch: Node, whole: Node) -> Option<Hit> {
        let message = message("Empty error branch swallows", self.boundary?, FIX);
        Some(Hit::in_syntax(branch, whole, Severity::High, message))
    }
}

fn is_broad(handler: Node, caught: &[&str]) -> bool {
    caught.is_empty()
        || caught
            .iter()
            .any(|it| handler.spec().errors.broad.has(last_name(it)))
}

/// Whether a `try` returns an answer, and the next statement works one out in another way.
fn has_second_way(place: NodePath) -> bool {
    let returns = |node: Node| node.is(Role::Jump) && node.children().next().is_some();
    let computes = |next: Node| {
        returns(next)
            && next
                .children()
                .any(|it| it.is(Role::Call) && !it.text().starts_with("new "))
    };
    let after_its_if = || place.up()?.up().filter(|it| it.node.is(Role::If))?.next();
    place
        .node
        .get(Slot::Body)
        .is_some_and(|body| body.descendants().any(returns))
        && place.next().or_else(after_its_if).is_some_and(computes)
}

/// Whether a `match` returns on success and on the other errors, so that what follows it is this
/// arm's handler.
fn falls_to_recovery(arm: Node, whole: Node) -> bool {
    let returns = |other: Node| {
        let last = other
            .get(Slot::Body)
            .and_then(|body| body.statements().last());
        last.is_some_and(|it| it.unwrapped().is(Role::Jump))
    };
    clauses(whole).nth(2).is_some() && clauses(whole).take(16).all(|it| it == arm || returns(it))
}

/// The handlers of a `try`, or the arms of a `match`.
fn clauses(whole: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let arms = whole.get(Slot::Arms).into_iter().flat_map(Node::children);
    whole
        .children()
        .chain(arms)
        .filter(|node| matches!(node.role(), Role::Handler | Role::Arm))
}

fn guarded_parts(whole: Node<'_>) -> Vec<Node<'_>> {
    match whole.get(Slot::Body) {
        Some(body) => whole.get(Slot::Setup).into_iter().chain([body]).collect(),
        None => whole
            .children()
            .take_while(|node| !node.is(Role::Handler))
            .take(100)
            .collect(),
    }
}

fn is_empty_clause(clause: Node) -> bool {
    // A filter picks out an error that its author expects.
    let catches = match clause.get(Slot::Condition) {
        Some(pattern) => clause.is(Role::Arm) && is_failure(pattern),
        None => true,
    };
    let is_bare = || match clause.get(Slot::Body) {
        Some(body) => is_empty(body),
        None => clause.is_followed_by_known_line(),
    };
    catches && !clause.is_damaged() && is_bare()
}

fn is_empty(body: Node) -> bool {
    body.statements().next().is_none()
}

fn is_failure(condition: Node) -> bool {
    let failures = condition.spec().errors.failures;
    let text = condition.text();
    text.len() < 300
        && !text.contains("&&")
        && !text.contains(" if ")
        && failures.has(&text.split_whitespace().collect::<String>())
}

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

fn names(qualified: &str) -> impl Iterator<Item = &str> {
    qualified
        .split(['.', ':', '\\', ' '])
        .filter(|name| !name.is_empty())
}

fn last_name(qualified: &str) -> &str {
    names(qualified).last().unwrap_or_default()
}

/// Calls in a `try` that return a promise which nobody waits for.
fn unawaited(whole: Node) -> Vec<Hit> {
    let promises = whole.spec().errors.promises;
    let is_caught = !promises.is_empty() && clauses(whole).next().is_some();
    let Some(body) = whole.get(Slot::Body).filter(|_| is_caught) else {
        return Vec::new();
    };
    let is_own = |node: Node| !matches!(node.role(), Role::Lambda | Role::Function | Role::Try);
    let loops = body.descendants_entering(is_own).filter_map(|node| {
        node.name_among(node.spec().errors.loops)?;
        node.as_call()?.arguments().first()?.get(Slot::Body)
    });
    let inside = [body]
        .into_iter()
        .chain(loops)
        .flat_map(|it| it.descendants_entering(is_own));
    let statements = inside.filter(|node| node.is(Role::Statement));
    let calls = statements.filter_map(|statement| statement.get(Slot::Value)?.as_call());
    let is_floating = |call: &Call| {
        let is_chained = call
            .path
            .iter()
            .any(|name| ["then", "catch"].contains(name));
        let takes_callback = || {
            call.arguments()
                .iter()
                .any(|argument| argument.is(Role::Lambda))
        };
        promises.has_path(&call.path) && !is_chained && !takes_callback()
    };
    let hit = |call: Call| {
        let message = HitMessage {
            title: "Promise is not awaited, so its `catch` never sees a failure".to_owned(),
            impact: "The `try` ends before the call does: a failure skips the handler, and the \
                     code goes on as if it had worked.",
            fix: "Await the call inside the `try`.",
        };
        let hit = Hit::in_syntax(call.node, call.node, Severity::High, message);
        Hit {
            identity: call.path.join("."),
            ..hit
        }
    };
    calls.filter(is_floating).map(hit).collect()
}
