//! How the `pr` contract words a review for the shared formats.

use super::render;
use crate::code::finding::Finding;
use crate::record::{MergeClass, Review};
use crate::report::contract::interface::{ContractWording, Headline};

/// More nits than this would push what blocks off the screen.
const NITS_IN_FULL: usize = 3;

/// The wording of the `pr` contract.
pub struct PrWording;

impl ContractWording for PrWording {
    fn role(&self) -> &'static str {
        "pr"
    }

    fn label(&self, finding: &Finding) -> &'static str {
        MergeClass::from(finding.severity).name()
    }

    fn headline(&self, review: &Review) -> Headline {
        let [verdict, counts] = review.tally.headline();
        Headline::new(review, verdict, counts)
    }

    fn report(&self, review: &Review) -> String {
        render::render(review)
    }

    fn nits_in_full(&self) -> usize {
        NITS_IN_FULL
    }
}
