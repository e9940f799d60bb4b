//! Gate G1: finds an error that is caught or returned, and then dropped.
//!
//! # Method
//!
//! Each node that the change touches is compared with the shapes in which an error gets lost: an
//! empty handler, callback or branch (`handlers`), a result that is discarded or unwrapped
//! (`results`), and a promise that escapes its `try` (`promises`). A shape is not enough, since
//! many errors are dropped with good reason. So the calls whose error is lost are looked up in
//! their language's lists of network, storage and input calls (`guarded`), and only such I/O, or
//! the catching of an I/O exception, trips the gate. An expected exception, a clean-up and a
//! fallback after the `try` are excuses. A comment that gives a reason (`reason`) makes the finding `low`.
//!
//! # Blind spots
//!
//! There are no types here, only names. I/O behind a function whose name does not show it is
//! missed, and a harmless call with the name of an I/O call is taken for one. Only `unwrap` follows a
//! call into its definition, within its file. Any statement that does something counts as handling the error, even a
//! useless one. An error that is stored and never read is not seen, and a variable is traced back
//! only through the last few statements of its block.

mod guarded;
mod handlers;
mod message;
mod promises;
mod reason;
mod results;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Method};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Language, NodePath, Role};

/// The `swallowed-error` check.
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
                handler that catches everything is reported, as `low`. So is any handler whose \
                comment gives a reason, unlike a bare \"ignore\". A model is then asked whether \
                that reason holds.",
        matters: "A write that failed looks like one that worked. Data is lost with no trace, and \
                  the fault shows up later, far from its cause.",
        example: "```python\ntry:\n    db.save(order)\nexcept Exception:\n    pass\n```\n\n\
                  Let the error rise, or log it with its context and recover.",
        quiet: "A narrow, expected exception such as a missing file, or one after which the \
                answer is worked out in another way; a failed read or parse that falls through to \
                a default; best-effort clean-up such as \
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

fn visit(node_path: NodePath) -> Vec<Hit> {
    let node = node_path.node;
    let hit = match node.role() {
        // The `try` is judged, not its handlers: new I/O under an old handler is a new defect.
        Role::Try => {
            let mut hits = handlers::empty_clauses(node_path);
            hits.extend(promises::unawaited(node));
            return hits;
        }
        Role::With => handlers::suppressed(node),
        Role::If => handlers::empty_error_branch(node_path),
        Role::Call => handlers::empty_error_callback(node)
            .or_else(|| handlers::empty_completion_callback(node))
            .or_else(|| results::unwrapped(node_path)),
        Role::Assignment => results::assigned_to_blank(node_path),
        Role::Statement => {
            results::dropped(node_path).or_else(|| results::unread_status(node_path))
        }
        Role::Fallback => results::suppressed_by_operator(node_path),
        Role::NonNull => results::asserted_not_null(node),
        _ => None,
    };
    hit.into_iter().collect()
}
