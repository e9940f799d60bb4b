//! Keeps a finding's id from round to round: people dismiss by it, and the comment that shows it stays.

use std::collections::HashMap;

use crate::record::{Review, Round};

/// Gives each carried finding its earlier id, and each new one a number that no round has used.
/// On entry, the review and its `round` have the ids that follow from the ranking.
pub(super) fn keep_earlier_ids(previous: &Review, review: &mut Review, round: &mut Round) {
    let mut final_ids: HashMap<String, String> = HashMap::new();
    for entry in &round.earlier {
        if let Some(ranked_id) = &entry.now {
            final_ids.insert(ranked_id.clone(), entry.finding.id.clone());
        }
    }

    let mut last_number = last_number(previous);
    for finding in &mut review.findings {
        let id = final_ids.entry(finding.id.clone()).or_insert_with(|| {
            last_number = last_number.saturating_add(1);
            format!("F{last_number}")
        });
        finding.id.clone_from(id);
    }
    review.memory.last_id = Some(last_number);

    let carried = round.earlier.iter_mut().flat_map(|entry| &mut entry.now);
    for id in round.new.iter_mut().chain(carried) {
        if let Some(final_id) = final_ids.get(id) {
            id.clone_from(final_id);
        }
    }
}

/// The highest number in any id that a review or its earlier rounds gave out.
fn last_number(review: &Review) -> u64 {
    let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
    let findings = review.findings.iter();
    let all = findings.chain(review.ever_resolved()).chain(dismissed);
    let numbers = all.filter_map(|finding| finding.id.strip_prefix('F')?.parse().ok());
    numbers.chain(review.memory.last_id).max().unwrap_or(0)
}
