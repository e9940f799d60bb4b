//! The seats of a review that has not finished: planned, or waiting for a reply.

use serde::Serialize;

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
    /// The command that goes on.
    pub next: String,
}

#[derive(Debug, Serialize)]
pub struct PendingSeat {
    pub name: String,
    pub role: &'static str,
    pub prompt: String,
    pub reply: String,
    /// Why the reply that is there cannot be used.
    pub error: Option<String>,
}
