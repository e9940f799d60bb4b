//! What a review says of the searches in a plan that gate G5 could not run.

use crate::checks::{Gap, GapKind};
use crate::finding::Gate;
use crate::report::{GateStatus, Review, Unverified};
use crate::util::some_of;

/// One item for all of them; `None` if every search ran.
pub(super) fn not_run(gaps: &[Gap]) -> Option<Unverified> {
    let searches = gaps.iter().filter(|gap| gap.kind == GapKind::SearchNotRun);
    let reasons: Vec<String> =
        searches.map(|gap| format!("in {}, {}", gap.path, gap.reason)).collect();
    if reasons.is_empty() {
        return None;
    }
    Some(Unverified::new(format!("Gate G5 was not fully examined: {}.", some_of(&reasons))))
}

/// A gate that left a search out has not passed, though another search may have triggered it.
pub(super) fn withhold_pass(review: &mut Review) {
    if review.gates.get(&Gate::G5) == Some(&GateStatus::Passed) {
        review.gates.insert(Gate::G5, GateStatus::NotExamined);
    }
}
