//! An id outlives its round: people dismiss by it, and the comment that shows it stays.

use std::collections::HashMap;

use crate::record::Review;

/// The highest number in any id that a review or its earlier rounds gave out.
pub(super) fn last_id(review: &Review) -> u64 {
    let dismissed = review.dismissed.iter().map(|it| &it.finding);
    let known = review
        .findings
        .iter()
        .chain(review.ever_resolved())
        .chain(dismissed);
    let numbers = known.filter_map(|it| it.id.strip_prefix('F')?.parse().ok());
    numbers.chain(review.memory.last_id).max().unwrap_or(0)
}

/// Gives each carried finding its earlier id, and each new one the next number after `last`.
pub fn keep_ids(review: &mut Review, mut last: u64) {
    let Some(round) = &mut review.round else {
        return;
    };
    let mut ids: HashMap<String, String> = round
        .earlier
        .iter()
        .filter_map(|it| Some((it.now.clone()?, it.finding.id.clone())))
        .collect();
    for finding in &mut review.findings {
        let id = ids.entry(finding.id.clone()).or_insert_with(|| {
            last = last.saturating_add(1);
            format!("F{last}")
        });
        finding.id.clone_from(id);
    }
    for id in round
        .new
        .iter_mut()
        .chain(round.earlier.iter_mut().flat_map(|it| &mut it.now))
    {
        if let Some(kept) = ids.get(id) {
            id.clone_from(kept);
        }
    }
    review.memory.last_id = Some(last);
}
