//! What the earlier stages hand to the assemble stage.

use crate::history::PreviousRound;
use crate::review::ask::SeatResults;
use crate::review::check::CheckedChange;
use crate::seats::{SeatReply, Spent};
use crate::vet::Vetted;

/// The findings of every source, with all that was said beside them.
pub struct FindingSources<'a> {
    pub checked: CheckedChange,
    /// What the seats found; `None` when no model was named.
    pub from_model: Option<&'a ModelFindings>,
    /// The round before, in a re-review.
    pub previous: Option<&'a PreviousRound<'a>>,
}

/// What the ask and vet stages gave.
pub struct ModelFindings {
    pub results: SeatResults,
    pub vetted: Vetted,
    pub spent: Spent,
}

impl<'a> FindingSources<'a> {
    /// The valid replies of the collectors and the reviewers.
    pub fn replies(&self) -> &'a [SeatReply] {
        self.from_model.map_or(&[], |model| &model.results.replies)
    }
}
