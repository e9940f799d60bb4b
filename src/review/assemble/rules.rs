//! The part of the record that says which rules applied, and what the seats would add to them.

use crate::checks::{RuleProposal, Rules};
use crate::record::{Contract, RulesRecord};
use crate::seats::SeatReply;

/// The most proposed rows, and the most questions, that a record keeps.
const MAX_KEPT: usize = 10;

/// The record of the rules; `None` if there are none, and the contract is not `rules`.
pub(super) fn rules_record(
    rules: &Rules,
    contract: Contract,
    replies: &[SeatReply],
) -> Option<RulesRecord> {
    if contract != Contract::Rules && rules.files().is_empty() {
        return None;
    }
    let mut record = RulesRecord {
        reviewed_under: contract,
        files: rules.files().iter().map(|file| file.path.clone()).collect(),
        score_table: rules.score_table().cloned(),
        delta: Vec::new(),
        questions: Vec::new(),
    };
    // Only this contract asks seats for rows and questions.
    if contract == Contract::Rules {
        let remarks: Vec<_> = replies
            .iter()
            .filter(|reply| reply.is_reviewers())
            .map(|reply| &reply.remarks)
            .collect();
        let rows = remarks.iter().flat_map(|remarks| &remarks.rule_rows);
        record.delta = first_distinct(rows.filter(|row| is_new(row, rules)));
        record.questions = first_distinct(remarks.iter().flat_map(|remarks| &remarks.questions));
    }
    Some(record)
}

/// Whether no rules file has the proposed row already.
fn is_new(proposal: &RuleProposal, rules: &Rules) -> bool {
    let mut rows = rules.files().iter().flat_map(|file| &file.rules);
    !rows.any(|row| row.has_text(&proposal.rule))
}

/// The first few items, each once.
fn first_distinct<'a, T: Clone + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() < MAX_KEPT && !kept.contains(item) {
            kept.push(item.clone());
        }
    }
    kept
}
