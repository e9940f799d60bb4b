//! Everything that is saved of a loop between runs. The keys are those that every release has stored.

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::config::PinnedSettings;
use crate::git::FrozenScope;
use crate::record::Review;

/// A loop: its ledger, and what was fixed when it began.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct LoopState {
    /// When it began, to the nanosecond, which tells it from an earlier loop with the same task.
    pub identity: String,
    /// The date of its first report.
    pub created: Option<String>,
    /// How many passes were in a report that was there before this ledger.
    #[serde(rename = "inherited_cycles")]
    pub inherited_passes: u32,
    /// The branch of the work, unless that is the default one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(rename = "terms")]
    pub options: LoopOptions,
    /// The base, and the commit that the repository's settings come from.
    #[serde(rename = "anchorage")]
    pub frozen_scope: FrozenScope,
    /// The user's settings at the start: first the overrides, strongest first, and then the defaults.
    #[serde(rename = "standards")]
    pub pinned_settings: (Vec<PinnedSettings>, PinnedSettings),
    pub ledger: Ledger,
    /// The review of the last pass that counted, with what seats have found since.
    #[serde(rename = "last")]
    pub last_review: Option<Review>,
}

/// The options of a loop that a later run must not weaken.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LoopOptions {
    /// The scope as it was typed.
    pub scope: Vec<String>,
    pub checks_only: bool,
    /// The digest of the `--verify` command. The command itself is never read back and run.
    #[serde(rename = "verify")]
    pub verify_digest: Option<String>,
    /// Whether findings are reproduced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prove: bool,
}

impl LoopState {
    /// How many passes the report counts.
    pub fn total_passes(&self) -> u32 {
        self.inherited_passes.saturating_add(self.ledger.passes)
    }

    /// Keeps the seats' findings from a pass that did not count. Such a pass closes nothing, but what
    /// it found must still be answered.
    pub fn keep_findings_of(&mut self, review: Review) {
        let Some(last) = &mut self.last_review else {
            self.last_review = Some(review);
            return;
        };
        for accepted in review.findings {
            let is_known = last.findings.iter().any(|known| known.id == accepted.id);
            if accepted.finding.source.is_seat() && !is_known {
                last.findings.push(accepted);
            }
        }
        last.memory.last_id = last.memory.last_id.max(review.memory.last_id);
    }
}
