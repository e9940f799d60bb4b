//! What a review knows of earlier ones, and what it leaves for the next.

mod render;
mod validate;

pub use self::render::render;
pub use self::validate::VALIDATOR;

use crate::code::finding::Severity;
use crate::record::{Disposition, Review, Round, Status};

impl Review {
    /// The round, if its compact report serves: a blocker that is new, or back, gets the full one,
    /// and so does an incomplete review.
    pub(crate) fn compact_round(&self) -> Option<&Round> {
        let round = self
            .round
            .as_ref()
            .filter(|_| self.status != Status::Incomplete)?;
        let is_outstanding = |id: &String| {
            round.earlier.iter().any(|it| {
                it.now.as_ref() == Some(id)
                    && it.disposition == Disposition::Outstanding
                    && it.finding.severity() >= Severity::High
            })
        };
        let mut blockers = self
            .findings
            .iter()
            .filter(|it| it.severity() >= Severity::High);
        blockers.all(|it| is_outstanding(&it.id)).then_some(round)
    }
}
