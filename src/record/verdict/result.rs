//! Whether a review passed. The exit code, the MCP tools' `fails` and the library all follow from this.

use super::fail_on::SkillFailOn;
use crate::record::criterion::Criterion;
use crate::record::pull::Posting;
use crate::record::review::{Review, Status};
use crate::record::skill::SkillsReview;

/// What a finished review means for the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewResult {
    Passed,
    /// A finding is as serious as `fail_on`, or worse.
    Failed,
    /// Something that was asked for did not happen. This wins over the two above.
    Incomplete,
    NothingToReview,
}

impl ReviewResult {
    /// Whether the work must stop here.
    pub fn fails(self) -> bool {
        matches!(self, Self::Failed | Self::Incomplete)
    }
}

impl Review {
    /// Whether the review passed, under any contract: when `proofmark review` would exit 0.
    ///
    /// An incomplete review has not passed, and nor has one that had nothing to review. A review that
    /// was read from JSON is held to the default `fail_on`.
    pub fn passed(&self) -> bool {
        self.result() == ReviewResult::Passed
    }

    /// Whether the review must stop the change: a finding reaches `fail_on`, or the review is
    /// incomplete. A review that had nothing to review neither fails nor [passes](Self::passed).
    pub fn fails(&self) -> bool {
        self.result().fails()
    }

    /// What the review means for the change.
    pub(crate) fn result(&self) -> ReviewResult {
        if self.status == Status::Incomplete || self.post_error().is_some() {
            ReviewResult::Incomplete
        } else if self.reaches_fail_on() {
            ReviewResult::Failed
        } else if self.status == Status::Empty {
            ReviewResult::NothingToReview
        } else {
            ReviewResult::Passed
        }
    }

    /// Why the review could not be posted, if that was tried and failed.
    pub(crate) fn post_error(&self) -> Option<&str> {
        match &self.pull.as_ref()?.posting {
            Posting::Failed { error } => Some(error),
            Posting::Skipped | Posting::Posted { .. } => None,
        }
    }

    fn reaches_fail_on(&self) -> bool {
        let fail_on = self.attachments.fail_on;
        let mut unmet = self.criteria.iter().filter_map(Criterion::severity);
        self.findings
            .iter()
            .any(|accepted| fail_on.fails(&accepted.finding))
            || unmet.any(|severity| fail_on.fails_unmet(severity))
    }
}

impl SkillsReview {
    /// What the review means for whoever would install the skills.
    pub fn result(&self, fail_on: SkillFailOn) -> ReviewResult {
        let mut findings = self.skills.iter().flat_map(|skill| &skill.findings);
        match self.status {
            Status::Incomplete => ReviewResult::Incomplete,
            Status::Empty => ReviewResult::NothingToReview,
            _ if findings.any(|numbered| fail_on.fails(&numbered.finding)) => ReviewResult::Failed,
            _ => ReviewResult::Passed,
        }
    }
}
