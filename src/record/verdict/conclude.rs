//! Computes the verdict and the score, in the contract's words, once the findings are final.

use super::contract::Contract;
use super::recommendation::Playbook;
use super::rules_score::RulesScore;
use super::tally::{Tally, Verdict};
use crate::code::finding::Severity;
use crate::record::review::{Review, Status};
use crate::report;

pub fn conclude(review: &mut Review) {
    let classes = review.severities().map(Into::into);
    review.tally = Tally::of(classes, review.unverified.len());
    if Playbook::of(review.contract).is_some() {
        report::reword_banned_phrases(review);
    }
    review.verdict = verdict(review);
    review.score = match review.contract {
        _ if !review.has_verdict() => None,
        Contract::Pr => Some(review.tally.score()),
        Contract::Rules => RulesScore::of(review).map(|it| it.row.score),
        Contract::Staff | Contract::Security => None,
    };
}

/// The contract's verdict, if the review has one.
pub fn verdict(review: &Review) -> Option<Verdict> {
    match Playbook::of(review.contract) {
        Some(playbook) => report::recommendation(playbook, review),
        None if review.contract == Contract::Pr && review.has_verdict() => {
            Some(review.tally.verdict())
        }
        None => None,
    }
}

impl Review {
    /// Whether a finding or an unmet criterion is `medium` or worse.
    pub(crate) fn has_failing_finding(&self) -> bool {
        self.severities()
            .any(|severity| severity >= Severity::Medium)
    }

    /// What is missing from an incomplete review could only add findings. So it can fail, but not pass.
    pub(crate) fn has_verdict(&self) -> bool {
        match self.status {
            Status::Complete | Status::ChecksOnly => true,
            Status::Incomplete => self.has_failing_finding(),
            Status::Empty => false,
        }
    }

    /// Of the findings and the unmet criteria.
    pub(crate) fn severities(&self) -> impl Iterator<Item = Severity> {
        let unmet = self
            .criteria
            .iter()
            .filter_map(|criterion| criterion.severity());
        self.findings
            .iter()
            .map(|accepted| accepted.severity())
            .chain(unmet)
    }
}
