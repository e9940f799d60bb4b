//! Gate G1: an error that is caught or returned, and then dropped.

mod handlers;
mod results;

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Boundary, Call, Language, Node, NodePath, Role};

pub static CHECK: Check = Check {
    id: "swallowed-error",
    summary: "An error that is dropped, or asserted away, where I/O can fail",
    gate: Some(Gate::G1),
    category: Category::Bug,
    page: ManualPage {
        finds: "- A handler, error callback or error branch that is empty or holds only comments.\n\
                - A result that is thrown away: `_ = f()`, `let _ = f()`, `f().ok();`, \
                `rescue nil`, `@f();`, `|| true`.\n\
                - `unwrap`, `expect` or `!` on data that the function does not control.\n\
                - A promise that is not awaited inside the `try` that is meant to guard it.\n\
                - An HTTP response that is dropped with its status unread, as `medium`.\n\n\
                It trips the gate where the code touches the network, storage or untrusted input, \
                which is judged from the names of calls and receivers. Elsewhere, only an empty \
                handler that catches everything is reported, as `low`.",
        matters: "A write that failed looks like one that worked. Data is lost with no trace, and \
                  the fault shows up later, far from its cause.",
        example: "```python\ntry:\n    db.save(order)\nexcept Exception:\n    pass\n```\n\n\
                  Let the error rise, or log it with its context and recover.",
        quiet: "A narrow, expected exception such as a missing file, or one after which the \
                answer is worked out in another way; best-effort clean-up such as \
                closing or unlinking; invariants such as `lock().unwrap()` or parsing a literal; \
                test code; and code that the change only moves or re-indents.",
    },
    files: FileFilter::ProductCode,
    method: Method::Syntax {
        languages: Language::ALL,
        roles: &[
            Role::Try,
            Role::With,
            Role::If,
            Role::Call,
            Role::Assignment,
            Role::Statement,
            Role::Fallback,
            Role::NonNull,
        ],
        visit,
        needs_whole_tree: None,
    },
};

fn visit(place: NodePath) -> Vec<Hit> {
    let node = place.node;
    let hit = match node.role() {
        // The `try` is judged, not its handlers: new I/O under an old handler is a new defect.
        Role::Try => return handlers::of_try(place),
        Role::With => handlers::suppressed(node),
        Role::If => handlers::empty_error_branch(place),
        Role::Call => handlers::empty_callback(node)
            .or_else(|| handlers::empty_completion(node))
            .or_else(|| results::unwrapped(place)),
        Role::Assignment => results::assigned_to_blank(place),
        Role::Statement => results::dropped(place).or_else(|| results::unread_status(place)),
        Role::Fallback => results::shrugged_off(place),
        Role::NonNull => results::asserted(node),
        _ => None,
    };
    Vec::from_iter(hit)
}

/// The calls that run when `node` does.
fn calls_in(node: Node<'_>) -> impl Iterator<Item = Call<'_>> {
    let runs = |node: Node| !matches!(node.role(), Role::Handler | Role::Function | Role::Type);
    node.descendants_entering(runs).filter_map(Node::as_call)
}

/// A title of the form "`subject` a storage error".
fn message(subject: &str, boundary: Boundary, fix: &'static str) -> HitMessage {
    let (error, impact) = match boundary {
        Boundary::Network => (
            "a network error",
            "A failed request looks like a success, and nothing records it.",
        ),
        Boundary::Storage => (
            "a storage error",
            "A failed read or write looks like a success, so data can be lost with no trace.",
        ),
        Boundary::Input => (
            "an error in outside data",
            "Bad input goes unnoticed, and the code carries on with a missing or wrong value.",
        ),
    };
    HitMessage {
        title: format!("{subject} {error}"),
        impact,
        fix,
    }
}
