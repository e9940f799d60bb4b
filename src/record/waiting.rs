//! The seats of a review that has not finished: planned, or waiting for a reply.

use serde::Serialize;

/// A seat that a dry run would have asked, with the size of its first request.
#[derive(Debug, Serialize)]
pub struct SeatEstimate {
    pub name: String,
    pub role: &'static str,
    pub paths: Vec<String>,
    pub estimated_tokens: usize,
}

/// A review that needs replies before it can go on.
#[derive(Debug, Serialize)]
#[serde(tag = "schema", rename = "proofmark.waiting/v1")]
pub struct Waiting {
    pub(crate) status: &'static str,
    pub(crate) waiting_for: &'static str,
    pub pending: Vec<PendingSeat>,
    /// The command that continues the review once the replies are written.
    pub next: String,
}

/// A seat whose prompt has been written to a file, and whose reply is awaited.
#[derive(Debug, Serialize)]
pub struct PendingSeat {
    pub name: String,
    pub role: &'static str,
    /// The path of the prompt.
    pub prompt: String,
    /// The path at which the reply is expected.
    pub reply: String,
    /// Why the reply that is there cannot be used.
    pub error: Option<String>,
}

impl Waiting {
    /// A review that waits for these seats, and that the command `next` continues.
    pub fn for_replies(pending: Vec<PendingSeat>, next: String) -> Self {
        Self {
            status: "waiting",
            waiting_for: "replies",
            pending,
            next,
        }
    }
}
