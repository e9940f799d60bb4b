//! What a review knows of earlier ones, and what it leaves for the next.

mod render;
mod validate;

pub use self::render::render;
pub use self::validate::VALIDATOR;

use crate::code::finding::Severity;
use crate::record::{AcceptedFinding, Disposition, Review, Round, Status};

impl Review {
    /// The findings that this review, or a round before it, resolved.
    pub(crate) fn ever_resolved(&self) -> impl Iterator<Item = &AcceptedFinding> {
        let earlier = self.round.iter().flat_map(|round| &round.earlier);
        earlier
            .filter(|it| it.disposition == Disposition::Resolved)
            .map(|it| &it.finding)
            .chain(&self.memory.closed)
    }

    pub(crate) fn has_dismissed(&self, finding: &AcceptedFinding) -> bool {
        self.dismissed.iter().any(|it| {
            (&it.finding.fingerprint, it.finding.title()) == (&finding.fingerprint, finding.title())
        })
    }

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
