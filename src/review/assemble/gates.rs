//! Says of each of the five hard gates whether it was triggered, passed or not examined.

use std::collections::BTreeMap;

use super::coverage::{adds_unparsed_code, are_all_skipped};
use crate::checks::{self, Gap, GapKind, TOO_COMPLEX};
use crate::code::change::{Change, FileChange, Side, is_source_path};
use crate::code::finding::Gate;
use crate::code::text::some_of;
use crate::config::Config;
use crate::record::{Coverage, FileRecord, GateStatus, Review, Status, Unverified};
use crate::review::load::PinnedChange;
use crate::review::skip::SkipReason;

/// The status of each gate, for a review whose findings are final. `gaps` are what the checks could
/// not do.
pub(super) fn statuses(
    review: &Review,
    gaps: &[Gap],
    pinned: &PinnedChange,
) -> BTreeMap<Gate, GateStatus> {
    let mut statuses = BTreeMap::new();
    for gate in Gate::ALL {
        let mut findings = review.findings.iter();
        let status = if findings.any(|accepted| accepted.finding.gate == Some(gate)) {
            GateStatus::Triggered
        } else if is_examined(gate, review, gaps, pinned) {
            GateStatus::Passed
        } else {
            GateStatus::NotExamined
        };
        statuses.insert(gate, status);
    }
    statuses
}

/// Whether the review would have found whatever triggers this gate.
fn is_examined(gate: Gate, review: &Review, gaps: &[Gap], pinned: &PinnedChange) -> bool {
    if are_all_skipped(&review.files) {
        return false;
    }
    let has_blind_spot = match gate {
        // It takes judgement, so it passes only if seats read all that they should.
        Gate::G4 => return review.status == Status::Complete,
        Gate::G5 => gaps.iter().any(|gap| gap.kind == GapKind::SearchNotRun),
        Gate::G1 | Gate::G2 | Gate::G3 => {
            let mut files = review.files.iter();
            files.any(|file| is_unexamined_source(file, &pinned.change))
        }
    };
    !has_blind_spot && has_check_turned_on(gate, &pinned.config)
}

/// Whether the configuration leaves any of the gate's checks on.
fn has_check_turned_on(gate: Gate, config: &Config) -> bool {
    let is_on = |id: &str| config.checks.get(id).is_none_or(|level| level.0.is_some());
    let mut catalogue = checks::catalogue().iter();
    catalogue.any(|check| check.gate == Some(gate) && is_on(check.id))
}

/// Whether a file is source that no seat read and no check can parse.
fn is_unexamined_source(record: &FileRecord, change: &Change) -> bool {
    if record.coverage == Coverage::Read {
        return false;
    }
    record.coverage.reason() == Some(TOO_COMPLEX)
        || change
            .file(&record.path)
            .is_some_and(escapes_the_code_checks)
}

/// One item for all the searches in a plan that G5 could not run; `None` if every one ran.
pub(super) fn searches_not_run(gaps: &[Gap]) -> Option<Unverified> {
    let searches = gaps.iter().filter(|gap| gap.kind == GapKind::SearchNotRun);
    let reasons: Vec<String> = searches
        .map(|gap| format!("in {}, {}", gap.path, gap.reason))
        .collect();
    if reasons.is_empty() {
        return None;
    }
    Some(Unverified::new(format!(
        "Gate G5 was not fully examined: {}.",
        some_of(&reasons)
    )))
}

/// Whether it is source that the code checks should have read, and could not.
fn escapes_the_code_checks(file: &FileChange) -> bool {
    match SkipReason::for_file(file) {
        None => adds_unparsed_code(file),
        Some(SkipReason::ByDesign(_) | SkipReason::ClaimsGenerated) => false,
        Some(SkipReason::NotInGit(_) | SkipReason::Unavailable(_)) => {
            is_source_path(&file.path) && file.version(Side::Head).is_some()
        }
    }
}
