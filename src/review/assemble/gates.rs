//! The five hard gates: which were examined.

use std::collections::BTreeMap;

use super::coverage::adds_unparsed_code;
use crate::checks::{self, Gap, GapKind, TOO_COMPLEX};
use crate::code::change::{Change, FileChange, Side, is_source_path};
use crate::code::finding::Gate;
use crate::code::text::some_of;
use crate::config::Config;
use crate::record::{Coverage, FileRecord, GateStatus, Review, Status, Unverified};
use crate::review::skip::Skip;

/// G4 takes judgement, so it passes only when a seat read all that it should. G1 to G3 do not
/// pass over source that no seat read and no check can parse, nor G5 over a search that it did not run.
pub(super) fn statuses(
    Review {
        findings,
        files,
        status,
        ..
    }: &Review,
    gaps: &[Gap],
    change: &Change,
    config: &Config,
) -> BTreeMap<Gate, GateStatus> {
    let is_on = |id: &str| config.checks.get(id).is_none_or(|level| level.0.is_some());
    let is_opaque = |record: &FileRecord| {
        record.coverage != Coverage::Read
            && (record.coverage.reason() == Some(TOO_COMPLEX)
                || change
                    .file(&record.path)
                    .is_some_and(escapes_the_code_checks))
    };
    let is_examined = |gate| match gate {
        _ if files
            .iter()
            .all(|file| matches!(file.coverage, Coverage::Skipped(_))) =>
        {
            false
        }
        Gate::G4 => *status == Status::Complete,
        Gate::G5 if gaps.iter().any(|gap| gap.kind == GapKind::SearchNotRun) => false,
        Gate::G1 | Gate::G2 | Gate::G3 if files.iter().any(is_opaque) => false,
        _ => checks::catalogue()
            .iter()
            .any(|check| check.gate == Some(gate) && is_on(check.id)),
    };
    let status_of = |gate| match gate {
        _ if findings.iter().any(|it| it.finding.gate == Some(gate)) => GateStatus::Triggered,
        _ if is_examined(gate) => GateStatus::Passed,
        _ => GateStatus::NotExamined,
    };
    Gate::ALL
        .into_iter()
        .map(|gate| (gate, status_of(gate)))
        .collect()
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
    match Skip::of(file) {
        None => adds_unparsed_code(file),
        Some(Skip::ByDesign(_) | Skip::Claimed) => false,
        Some(Skip::NotInGit(_) | Skip::Unavailable(_)) => {
            is_source_path(&file.path) && file.version(Side::Head).is_some()
        }
    }
}
