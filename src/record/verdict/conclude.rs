//! Computes the verdict and the score of a review, once its findings are final.

use super::formula::{Conclusion, Grounds};
use super::recommendation::RecommendationFacts;
use super::rules_score::RulesScore;
use super::tally::{MergeClass, Tally};
use super::vocabulary::Verdict;
use crate::checks::{Priority, PriorityCounts, ScoreTable};
use crate::record::review::{Review, Status};

/// Under `staff` and `security`, a change of more files must be split, unless it is cohesive.
pub const MAX_FILES: usize = 50;

/// Why a change is too wide for one `staff` or `security` review.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SplitReason {
    /// It has more than [`MAX_FILES`] files.
    TooManyFiles,
    /// Triage found it too large, and spread over several domains.
    AcrossDomains,
}

/// Sets the tally, the verdict and the score of a review, whatever they were before.
pub fn conclude(review: &mut Review) {
    let classes = review.severities().map(MergeClass::from);
    review.tally = Tally::new(classes, review.unverified.len());
    review.verdict = review.computed_verdict();
    review.score = review.conclusion().and_then(Conclusion::score);
}

impl Review {
    /// The verdict that follows from the rest of the record. [`conclude`] stores it.
    pub(crate) fn computed_verdict(&self) -> Option<Verdict> {
        let verdict = self.conclusion()?.verdict()?;
        // Under `security`, a `medium` finding still gives an approval, which only a review that
        // ran to its end may state.
        if self.status == Status::Incomplete && verdict == Verdict::ApproveWithFollowUp {
            return None;
        }
        Some(verdict)
    }

    /// Whether the review may state a verdict or a score. What is missing from an incomplete review
    /// could only add findings, so such a review can fail but cannot pass.
    pub(crate) fn has_verdict(&self) -> bool {
        match self.status {
            Status::Complete | Status::ChecksOnly => true,
            Status::Incomplete => self.has_medium_or_worse(),
            Status::Empty => false,
        }
    }

    /// Why the change is too wide for one `staff` or `security` review, if it is.
    pub(crate) fn split_reason(&self) -> Option<SplitReason> {
        match &self.assessment {
            Some(assessment) if assessment.cohesive => None,
            _ if self.files.len() > MAX_FILES => Some(SplitReason::TooManyFiles),
            Some(assessment) if assessment.too_large_across_domains => {
                Some(SplitReason::AcrossDomains)
            }
            _ => None,
        }
    }

    /// The score under `rules`, with its source. An empty scope has none, as it is not a clean one.
    pub(crate) fn rules_score(&self) -> Option<RulesScore> {
        if self.status == Status::Empty {
            return None;
        }
        RulesScore::new(self.priority_counts(), self.own_score_table())
    }

    /// How many findings have each priority of the `rules` contract.
    pub(crate) fn priority_counts(&self) -> PriorityCounts {
        self.findings
            .iter()
            .map(|accepted| Priority::from(accepted.severity()))
            .collect()
    }

    fn own_score_table(&self) -> Option<&ScoreTable> {
        self.rules.as_ref()?.score_table.as_ref()
    }

    fn conclusion(&self) -> Option<Conclusion> {
        if !self.has_verdict() {
            return None;
        }
        let assessment = self.assessment.as_ref();
        let grounds = Grounds {
            tally: self.tally,
            priorities: self.priority_counts(),
            score_table: self.own_score_table(),
            facts: RecommendationFacts {
                worst: self.severities().max(),
                needs_split: self.split_reason().is_some(),
                has_questions: assessment
                    .is_some_and(|assessment| !assessment.questions.is_empty()),
                has_gaps: self.status != Status::Complete || self.is_degraded(),
            },
        };
        Some(grounds.conclusion(self.contract))
    }
}
