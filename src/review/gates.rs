//! The five hard gates: which were examined.

use std::collections::BTreeMap;

use crate::change::{Change, Side, is_source_path};
use crate::checks;
use crate::config::Config;
use crate::finding::Gate;
use crate::report::{AcceptedFinding, Coverage, FileRecord, GateStatus, Status};
use crate::syntax::Language;

/// G4 takes judgement, so it passes only when a seat read all that it should. G1 to G3 do not
/// pass over source that no seat read and no check can parse.
pub(super) fn statuses(
    findings: &[AcceptedFinding],
    files: &[FileRecord],
    status: Status,
    change: &Change,
    config: &Config,
) -> BTreeMap<Gate, GateStatus> {
    let is_on = |id: &str| config.checks.get(id).is_none_or(|level| level.0.is_some());
    let is_opaque = |file: &FileRecord| {
        let head = || change.file(&file.path)?.text(Side::Head);
        matches!(file.coverage, Coverage::Checked | Coverage::Partial(_))
            && file.added > 0
            && is_source_path(&file.path)
            && head().is_some_and(|text| Language::detect(&file.path, text).is_none())
    };
    let is_examined = |gate| match gate {
        _ if files.iter().all(|file| matches!(file.coverage, Coverage::Skipped(_))) => false,
        Gate::G4 => status == Status::Complete,
        Gate::G1 | Gate::G2 | Gate::G3 if files.iter().any(is_opaque) => false,
        _ => checks::catalogue().iter().any(|check| check.gate == Some(gate) && is_on(check.id)),
    };
    let status_of = |gate| match gate {
        _ if findings.iter().any(|it| it.finding.gate == Some(gate)) => GateStatus::Triggered,
        _ if is_examined(gate) => GateStatus::Passed,
        _ => GateStatus::NotExamined,
    };
    Gate::ALL.into_iter().map(|gate| (gate, status_of(gate))).collect()
}
