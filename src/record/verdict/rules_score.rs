//! The score of the `rules` contract.

use crate::checks::{Priority, PriorityCounts, ScoreRow, ScoreTable};
use crate::record::review::{Review, Status};

/// A score, and where it comes from.
pub struct RulesScore {
    pub row: ScoreRow,
    pub(crate) counts: PriorityCounts,
    /// The rules file whose table it is from.
    pub(crate) table: Option<String>,
}

impl RulesScore {
    /// `None` for an empty scope, which is not a clean one.
    pub fn of(review: &Review) -> Option<Self> {
        let counts = Self::counts_of(review);
        let own = review
            .rules
            .as_ref()
            .and_then(|rules| rules.score_table.clone());
        let tables = own.into_iter().chain([ScoreTable::default()]);
        tables
            .filter(|_| review.status != Status::Empty)
            .find_map(|table| {
                Some(Self {
                    row: table.row_for(counts)?.clone(),
                    counts,
                    table: table.path,
                })
            })
    }

    pub(crate) fn counts_of(review: &Review) -> PriorityCounts {
        review
            .findings
            .iter()
            .map(|it| Priority::from(it.severity()))
            .collect()
    }

    /// The two lines that open the text report.
    pub(crate) fn headline(&self) -> [String; 2] {
        let table = self.table.as_deref().unwrap_or("the default table");
        let source = format!("{} (\"{}\" in {table})", self.counts, self.row.counts);
        [
            format!("score {}/5", self.row.score),
            crate::code::text::printable(&source),
        ]
    }
}
