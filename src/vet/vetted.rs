//! What vetting made of each claim.

use crate::code::finding::Finding;
use crate::record::{Note, Rejected, Stage, Unverified};
use crate::seats::ReviewComment;

/// Where each claim ended.
#[derive(Default)]
pub struct Vetted {
    /// The findings that needed no refuter: each restates a check's finding, or is too old to count.
    pub unchallenged: Vec<Finding>,
    /// The findings that stand.
    pub findings: Vec<Finding>,
    /// The earlier round's findings that no longer hold.
    pub cleared: Vec<Cleared>,
    pub rejected: Vec<Rejected>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
    /// Whatever will not count, in full, so that `eval` can measure each step.
    pub removed: Vec<RemovedCandidate>,
}

/// A claim that will not count, and the step that took it out.
#[derive(Debug, Clone)]
pub struct RemovedCandidate {
    pub stage: Stage,
    pub comment: ReviewComment,
}

/// An earlier round's finding that a refuter has shown to be fixed.
pub struct Cleared {
    pub finding: Finding,
    pub reason: String,
}

impl Vetted {
    /// The unchallenged findings, and then those that stand.
    pub fn all_findings(&self) -> Vec<Finding> {
        [self.unchallenged.as_slice(), &self.findings].concat()
    }

    /// Notes that a claim or a finding will not count, and which step took it out.
    pub(super) fn record_removal(&mut self, stage: Stage, what: impl Into<ReviewComment>) {
        let comment = what.into();
        tracing::debug!(
            %stage,
            path = comment.path,
            line = comment.line,
            "vetting removed a claim"
        );
        self.removed.push(RemovedCandidate { stage, comment });
    }
}
