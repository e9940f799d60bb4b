//! The `rules` contract: its part of the record, its score and its five-part report.

mod markdown;
mod parts;
#[cfg(test)]
mod tests;
mod validator;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use markdown::render;
pub(super) use validator::VALIDATOR;

use super::{Review, Status};
use crate::rules::{Counts, Priority, Proposal, ScoreRow, ScoreTable};
use crate::verdict::Contract;

/// Which rules a review applied, and what its seats would add to them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RulesRecord {
    /// Only under `rules` were the baseline and whole files part of the review.
    pub reviewed_under: Contract,
    pub files: Vec<String>,
    /// The root's own.
    pub score_table: Option<ScoreTable>,
    pub delta: Vec<Proposal>,
    pub questions: Vec<String>,
}

/// A score, and where it comes from.
pub struct Scoring {
    pub row: ScoreRow,
    counts: Counts,
    /// The rules file whose table it is from.
    table: Option<String>,
}

impl Scoring {
    /// `None` for an empty scope, which is not a clean one.
    pub fn of(review: &Review) -> Option<Self> {
        let counts = Self::counts_of(review);
        let own = review.rules.as_ref().and_then(|rules| rules.score_table.clone());
        let tables = own.into_iter().chain([ScoreTable::default()]);
        tables.filter(|_| review.status != Status::Empty).find_map(|table| {
            Some(Self { row: table.row_for(counts)?.clone(), counts, table: table.path })
        })
    }

    pub(super) fn counts_of(review: &Review) -> Counts {
        review.findings.iter().map(|it| Priority::from(it.severity())).collect()
    }

    /// The two lines that open the text report.
    pub(super) fn headline(&self) -> [String; 2] {
        let table = self.table.as_deref().unwrap_or("the default table");
        let source = format!("{} (\"{}\" in {table})", self.counts, self.row.counts);
        [format!("score {}/5", self.row.score), super::printable(&source)]
    }
}
