//! The reports of the `staff` and `security` contracts.

mod assessment;

pub use assessment::Assessment;

use super::{Review, Status};
use crate::verdict::{Grounds, Playbook, Verdict};

/// A change of more files than this must be split, unless it is cohesive.
const MOST_FILES: usize = 50;

/// `None` when there was nothing to review.
pub fn recommendation(playbook: Playbook, review: &Review) -> Option<Verdict> {
    let said = review.assessment.as_ref();
    let is_too_wide =
        review.files.len() > MOST_FILES || said.is_some_and(|it| it.too_large_across_domains);
    let grounds = Grounds {
        worst: review.findings.iter().map(|accepted| accepted.severity()).max(),
        needs_split: is_too_wide && !said.is_some_and(|it| it.cohesive),
        has_questions: said.is_some_and(|it| !it.questions.is_empty()),
        has_gaps: review.status != Status::Complete,
    };
    (review.status != Status::Empty).then(|| playbook.recommend(grounds))
}
