//! Finds a past review for the commands that follow from one.

use std::path::Path;

use super::output;
use crate::app::{self, Session, StoredKind};
use crate::code::error::Result;
use crate::record::Review;

/// The review that `which` names. Warns if `last` passes over a later review of something else.
pub(super) fn load(session: &Session, which: Option<&Path>, kind: StoredKind) -> Result<Review> {
    let found = app::stored_review(session, which, kind)?;
    if let Some(later) = found.passed_over {
        output::warn(&format!(
            "this is the last review of this branch; the later one of {} is number {}",
            later.review.scope.label, later.number
        ));
    }
    Ok(found.review)
}
