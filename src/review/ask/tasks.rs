//! Turns the seats that triage planned into tasks that each fit a prompt.

use crate::seats::{Bundle, SeatTask, ShownChange, pack};
use crate::triage::{PlannedSeat, SeatJob};

/// The most bytes that a seat which surveys the change is shown.
const MAX_SURVEY_BYTES: usize = 24_000;

/// The tasks of all the planned seats. `code_bytes` is how many bytes of code a seat has room for.
pub(super) fn tasks<'a>(
    planned: &[PlannedSeat],
    shown: &'a ShownChange<'a>,
    code_bytes: usize,
) -> Vec<SeatTask<'a>> {
    planned
        .iter()
        .flat_map(|seat| tasks_of(seat, shown, code_bytes))
        .collect()
}

/// One task for a planned seat, or several if its files do not fit one prompt.
fn tasks_of<'a>(
    planned: &PlannedSeat,
    shown: &'a ShownChange<'a>,
    code_bytes: usize,
) -> Vec<SeatTask<'a>> {
    let files: Vec<_> = planned
        .paths
        .iter()
        .filter_map(|path| shown.file(path))
        .collect();
    if files.is_empty() {
        return Vec::new();
    }
    let whole = SeatTask {
        job: planned.job,
        peer: planned.peer,
        survey_bytes: code_bytes.min(MAX_SURVEY_BYTES),
        ..SeatTask::reviewer(
            planned.name.clone(),
            shown,
            Bundle::from_whole_files(&files),
        )
    };
    if whole.surveys() {
        return vec![whole];
    }

    let mut bundles = pack(&files, code_bytes);
    if planned.job == SeatJob::ReviewSecurity && bundles.iter().any(Bundle::has_edits) {
        // Another seat reads all of a long file. A second reading pays only where it changed.
        bundles.retain(Bundle::has_edits);
    }
    if let [bundle] = &bundles[..] {
        return vec![SeatTask {
            bundle: bundle.clone(),
            ..whole
        }];
    }
    let mut parts = Vec::new();
    for (index, bundle) in bundles.into_iter().enumerate() {
        parts.push(whole.part(&(index + 1).to_string(), bundle));
    }
    parts
}
