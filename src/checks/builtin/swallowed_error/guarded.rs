//! Works out what the code under a handler does, and so how much an empty handler hides.

use super::message::{HANDLE_IT, lost_error};
use super::reason::gives_reason;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::finding::Severity;
use crate::code::syntax::{Boundary, Call, Node, Role};
use crate::code::text::WordList;

/// How many calls of the guarded code are read.
const MAX_CALLS: usize = 100;

/// What the code under a handler does.
pub(super) struct GuardedCode {
    /// The kind of I/O that it does, if any.
    boundary: Option<Boundary>,
    /// I/O that a name only hints at. That is enough only against a handler that catches
    /// everything.
    hint: Option<Boundary>,
    /// Whether it releases something, so that its failure seldom matters.
    cleans_up: bool,
}

impl GuardedCode {
    /// Reads the calls in the `parts` of the guarded code.
    pub fn new(parts: &[Node]) -> Self {
        for call in first_calls(parts) {
            if let Some(boundary) = call.likely_boundary()
                && !is_trial_parse(&call, parts)
            {
                return Self {
                    boundary: Some(boundary),
                    hint: None,
                    cleans_up: false,
                };
            }
        }
        Self {
            boundary: None,
            hint: first_calls(parts).find_map(|call| call.hinted_boundary()),
            cleans_up: first_calls(parts).any(|call| call.is_cleanup()),
        }
    }

    /// The same code where it runs as part of a clean-up. There only a lost write matters.
    pub fn during_cleanup(self) -> Self {
        if self.boundary == Some(Boundary::Storage) {
            return self;
        }
        Self {
            boundary: None,
            hint: None,
            cleans_up: true,
        }
    }

    /// The hit for an empty `handler` of this code, if it hides enough. It drops the `caught`
    /// types, or everything if there are none. `whole` holds both the handler and the code.
    pub fn empty_handler(&self, handler: Node, whole: Node, caught: &[&str]) -> Option<Hit> {
        let errors = &handler.spec().errors;
        let is_broad = catches_everything(handler, caught);
        let mut unexpected = caught.to_vec();
        unexpected.retain(|name| !errors.expected.has(last_name(name)));
        if !is_broad && unexpected.is_empty() {
            return None;
        }
        let hit = |severity, message| Some(empty_body(handler, whole, severity, message));

        let boundary = match self.boundary {
            None if is_broad => self.hint,
            // A narrow exception round outside data is how that data is validated.
            Some(Boundary::Input) if !is_broad => None,
            boundary => boundary,
        };
        if let Some(boundary) = boundary {
            return hit(
                Severity::High,
                lost_error("Empty handler swallows", boundary, HANDLE_IT),
            );
        }
        if self.cleans_up {
            return None;
        }

        // No call shows I/O, but the type that is caught may.
        let mut names = unexpected.into_iter().flat_map(names_in);
        if names.any(|name| errors.io.has(name)) {
            let message = HitMessage {
                title: "Empty handler swallows an I/O error".to_owned(),
                ..lost_error("", Boundary::Storage, HANDLE_IT)
            };
            return hit(Severity::High, message);
        }
        if !is_broad {
            return None;
        }
        let message = HitMessage {
            title: "Empty handler swallows every error".to_owned(),
            impact: "It also hides the errors that nobody expected, such as plain bugs.",
            fix: "Catch only the error that you expect, or log the rest.",
        };
        hit(Severity::Low, message)
    }

    /// The hit for an empty `branch` that is taken when this code returns an error, if it does I/O.
    pub fn empty_branch(&self, branch: Node, whole: Node) -> Option<Hit> {
        let message = lost_error("Empty error branch swallows", self.boundary?, HANDLE_IT);
        Some(empty_body(branch, whole, Severity::High, message))
    }
}

/// The hit for a handler or a branch that does nothing. It is `low` if its comment says why.
fn empty_body(body: Node, whole: Node, severity: Severity, message: HitMessage) -> Hit {
    let severity = if gives_reason(body) {
        Severity::Low
    } else {
        severity
    };
    Hit::in_syntax(body, whole, severity, message)
}

/// Whether all the I/O of the guarded `parts` reads a file or parses something.
pub(super) fn only_reads(parts: &[Node]) -> bool {
    const READING: WordList = WordList("read load");
    let is_reading = |call: &Call| match call.likely_boundary() {
        Some(Boundary::Input) => true,
        Some(Boundary::Storage) => READING.has_any_case(call.verb()),
        _ => false,
    };
    let mut io = first_calls(parts)
        .filter(|call| call.likely_boundary().is_some())
        .peekable();
    io.peek().is_some() && io.all(|call| is_reading(&call))
}

/// The calls that run when `node` does.
pub(super) fn calls_in(node: Node<'_>) -> impl Iterator<Item = Call<'_>> {
    let runs = |node: Node| !matches!(node.role(), Role::Handler | Role::Function | Role::Type);
    node.descendants_entering(runs).filter_map(Node::as_call)
}

fn first_calls<'t>(parts: &[Node<'t>]) -> impl Iterator<Item = Call<'t>> {
    parts
        .iter()
        .flat_map(|&part| calls_in(part))
        .take(MAX_CALLS)
}

/// Whether a `handler` of the `caught` types catches nearly every error.
pub(super) fn catches_everything(handler: Node, caught: &[&str]) -> bool {
    let broad = handler.spec().errors.broad;
    caught.is_empty() || caught.iter().any(|name| broad.has(last_name(name)))
}

/// Whether `call` parses some text only to ask what it is, and the guarded `parts` return the
/// answer.
fn is_trial_parse(call: &Call, parts: &[Node]) -> bool {
    let jumps = |part: &Node| part.descendants().any(|node| node.is(Role::Jump));
    call.is_decoder() && !call.node.mentions_source() && parts.iter().any(jumps)
}

/// The parts of a qualified name such as `java.io.IOException`.
fn names_in(qualified: &str) -> impl Iterator<Item = &str> {
    qualified
        .split(['.', ':', '\\', ' '])
        .filter(|name| !name.is_empty())
}

fn last_name(qualified: &str) -> &str {
    names_in(qualified).last().unwrap_or_default()
}
