//! `--format markdown`: the contract's full report, or the compact one of a later round.

use crate::record::{Review, Status};
use crate::report::contract::{rereview, wording_of};
use crate::report::sentences;

/// The report that suits the review.
pub fn render(review: &Review) -> String {
    // The scope has files, but the configuration excludes them.
    if review.status == Status::Empty && !review.files.is_empty() {
        return sentences::nothing_to_review(review);
    }
    match rereview::compact_round(review) {
        Some(round) => rereview::render(review, round),
        None => wording_of(review.contract).report(review),
    }
}
