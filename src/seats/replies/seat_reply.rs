//! What is kept of a valid reply once its findings have gone on to vetting.

use serde_json::Value;

use super::remarks::Remarks;
use crate::code::finding::Severity;
use crate::triage::SeatJob;

/// One collector's or reviewer's reply, with the seat that gave it.
pub struct SeatReply {
    pub name: String,
    pub job: SeatJob,
    /// Which one of a pair the seat was, on a panel.
    pub peer: Option<u32>,
    /// The changed files that it was shown.
    pub paths: Vec<String>,
    /// The guidance and the specs that it was shown.
    pub documents: Vec<String>,
    pub remarks: Remarks,
    /// The title and the severity of each finding, before any was merged.
    pub ratings: Vec<(String, Severity)>,
    /// The whole reply, for the archive.
    pub json: Value,
}

impl SeatReply {
    /// Whether a reviewer gave it, and not a collector.
    pub fn is_reviewers(&self) -> bool {
        !matches!(self.job, SeatJob::Collect | SeatJob::CollectSecurity)
    }
}
