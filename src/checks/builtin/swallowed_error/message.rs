//! What a finding says about a lost error, by the kind of I/O that can cause the error.

use crate::checks::engine::HitMessage;
use crate::code::syntax::Boundary;

/// The fix for a handler, callback or branch that is empty.
pub(super) const HANDLE_IT: &str = "Let the error rise, or log it with its context and recover.";

/// A message whose title is `subject` followed by the kind of error, such as "a storage error".
pub(super) fn lost_error(subject: &str, boundary: Boundary, fix: &'static str) -> HitMessage {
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
