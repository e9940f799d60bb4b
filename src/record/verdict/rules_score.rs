//! The score of the `rules` contract: a row of a score table, picked by the counts of the findings.

use crate::checks::{PriorityCounts, ScoreRow, ScoreTable};

/// A score out of 5, and where it comes from.
pub struct RulesScore {
    /// The row that fits the counts. It holds the score.
    pub row: ScoreRow,
    pub counts: PriorityCounts,
    /// The rules file whose table has the row, or `None` for the default table.
    pub table: Option<String>,
}

impl RulesScore {
    /// Looks the counts up in the repository's own table, and failing that in the default one.
    pub(super) fn new(counts: PriorityCounts, own_table: Option<&ScoreTable>) -> Option<Self> {
        own_table
            .and_then(|table| Self::from_table(table, counts))
            .or_else(|| Self::from_table(&ScoreTable::default(), counts))
    }

    fn from_table(table: &ScoreTable, counts: PriorityCounts) -> Option<Self> {
        Some(Self {
            row: table.row_for(counts)?.clone(),
            counts,
            table: table.path.clone(),
        })
    }
}
