//! Picks each contract's formula, for a review and for a bare list of findings alike.

use super::recommendation::{Playbook, RecommendationFacts};
use super::rules_score::RulesScore;
use super::tally::Tally;
use super::vocabulary::Verdict;
use crate::checks::{PriorityCounts, ScoreTable};
use crate::record::contract::Contract;

/// All that any contract's formula reads.
pub(super) struct Grounds<'a> {
    pub tally: Tally,
    pub priorities: PriorityCounts,
    /// The repository's own score table, if it has one.
    pub score_table: Option<&'a ScoreTable>,
    pub facts: RecommendationFacts,
}

/// What a contract's formula gives.
#[derive(Debug, Clone, Copy)]
pub(super) enum Conclusion {
    /// A verdict and a score out of 100, which both follow from the tally.
    Tallied(Tally),
    /// A score out of 5, if a row of a score table fits, and no verdict.
    Scored(Option<u8>),
    /// A verdict, and no score.
    Recommended(Verdict),
}

impl Grounds<'_> {
    /// Applies the formula of `contract`.
    pub fn conclusion(&self, contract: Contract) -> Conclusion {
        match contract {
            Contract::Pr => Conclusion::Tallied(self.tally),
            Contract::Rules => {
                let score = RulesScore::new(self.priorities, self.score_table);
                Conclusion::Scored(score.map(|score| score.row.score))
            }
            Contract::Staff => Conclusion::Recommended(Playbook::Staff.recommend(self.facts)),
            Contract::Security => Conclusion::Recommended(Playbook::Security.recommend(self.facts)),
        }
    }
}

impl Conclusion {
    /// The verdict, if the formula gives one.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Tallied(tally) => Some(tally.verdict()),
            Self::Scored(_) => None,
            Self::Recommended(verdict) => Some(verdict),
        }
    }

    /// The score, if the formula gives one.
    pub fn score(self) -> Option<u8> {
        match self {
            Self::Tallied(tally) => Some(tally.score()),
            Self::Scored(score) => score,
            Self::Recommended(_) => None,
        }
    }
}
