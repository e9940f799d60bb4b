//! On a pull request an id outlives its round: the comment that shows it stays, and so do replies.

use std::collections::HashMap;

use crate::report::Review;

/// Gives each carried finding its earlier id, and each new one an id that was never used.
pub(in crate::review) fn keep_ids(review: &mut Review) {
    let Some(round) = &mut review.round else { return };
    let known = round.earlier.iter().map(|it| &it.finding).chain(&review.memory.closed);
    let known = known.chain(review.dismissed.iter().map(|it| &it.finding));
    let highest = known.filter_map(|it| it.id.strip_prefix('F')?.parse::<u32>().ok()).max();
    let mut last = u64::from(highest.unwrap_or(0));
    let mut ids: HashMap<String, String> = round
        .earlier
        .iter()
        .filter_map(|it| Some((it.now.clone()?, it.finding.id.clone())))
        .collect();
    for finding in &mut review.findings {
        let id = ids.entry(finding.id.clone()).or_insert_with(|| {
            last += 1;
            format!("F{last}")
        });
        finding.id.clone_from(id);
    }
    for id in round.new.iter_mut().chain(round.earlier.iter_mut().flat_map(|it| &mut it.now)) {
        if let Some(kept) = ids.get(id) {
            id.clone_from(kept);
        }
    }
}
