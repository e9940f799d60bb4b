//! Computes the verdict and the score, in the contract's words, once the findings are final.

use crate::report::{Review, Scoring, Status, staff};
use crate::verdict::{Contract, Playbook, Tally};

pub fn conclude(review: &mut Review) {
    let classes = review.findings.iter().map(|accepted| accepted.severity().into());
    let unmet = review.criteria.iter().filter_map(|criterion| Some(criterion.severity()?.into()));
    review.tally = Tally::of(classes.chain(unmet), review.unverified.len());
    if review.status != Status::Empty {
        (review.verdict, review.score) = (Some(review.tally.verdict()), Some(review.tally.score()));
    }
    if review.contract == Contract::Rules {
        (review.verdict, review.score) = (None, Scoring::of(review).map(|it| it.row.score));
    }
    if let Some(playbook) = Playbook::of(review.contract) {
        staff::temper(review);
        (review.verdict, review.score) = (staff::recommendation(playbook, review), None);
    }
}
