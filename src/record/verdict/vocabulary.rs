//! The verdicts of a code review, and what stands in for one when the review is incomplete.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::Display;

/// What a review concludes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display,
)]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing above `low` was found.
    #[serde(rename = "ship it")]
    #[strum(serialize = "ship it")]
    ShipIt,
    /// The worst finding is `medium`.
    #[serde(rename = "needs fixes")]
    #[strum(serialize = "needs fixes")]
    NeedsFixes,
    /// A finding is `high` or `critical`.
    #[serde(rename = "blocked")]
    #[strum(serialize = "blocked")]
    Blocked,
    /// `staff`: a complete review found and asked nothing.
    #[serde(rename = "Approve")]
    #[strum(serialize = "Approve")]
    Approve,
    /// `security`: a complete review found nothing.
    #[serde(rename = "Approve (security)")]
    #[strum(serialize = "Approve (security)")]
    ApproveSecurity,
    /// `staff`, `security`: something minor is open, or the review is not complete.
    #[serde(rename = "Approve with follow-up")]
    #[strum(serialize = "Approve with follow-up")]
    ApproveWithFollowUp,
    /// `staff`: the worst finding is `medium`.
    #[serde(rename = "Request changes")]
    #[strum(serialize = "Request changes")]
    RequestChanges,
    /// `staff`, `security`: nothing blocks, but the change is too wide for one review.
    #[serde(rename = "Split required")]
    #[strum(serialize = "Split required")]
    SplitRequired,
    /// `staff`: a finding is `high` or `critical`.
    #[serde(rename = "Block")]
    #[strum(serialize = "Block")]
    Block,
    /// `security`: a finding is `high` or `critical`.
    #[serde(rename = "Block (security)")]
    #[strum(serialize = "Block (security)")]
    BlockSecurity,
}

/// The word that stands where the verdict of an incomplete review would.
pub const INCOMPLETE: &str = "incomplete";

/// The first line of an incomplete review, with the failing verdict of what did run, if any.
pub fn incomplete_line(failing: Option<Verdict>) -> String {
    match failing {
        Some(verdict) => format!("{INCOMPLETE} · {verdict} so far"),
        None => format!("{INCOMPLETE} · no verdict"),
    }
}
