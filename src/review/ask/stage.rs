//! The steps of the ask stage: collectors first, then the reviewers side by side.

use super::material::SeatMaterial;
use super::results::{ResultsBuilder, SeatResults};
use super::tasks::tasks;
use crate::code::error::Result;
use crate::code::text::estimate_tokens;
use crate::record::SeatEstimate;
use crate::report::DryRun;
use crate::seats::{ReplySource, SeatRunner, SeatTask, ShownChange, ask_tasks, read_files};

/// Has the planned seats read the change. `shown` is the material's change, laid out for a model.
pub fn ask(
    seats: &SeatRunner,
    material: &SeatMaterial,
    shown: &ShownChange,
) -> Result<SeatResults> {
    let prompts = material.prompts(seats.toolbox())?;
    let all = tasks(&material.plan.triage.seats, shown, material.code_bytes);
    let (collectors, reviewers) = all.into_iter().partition(SeatTask::collects);
    let mut results = ResultsBuilder::new(&material.change, &material.plan.background);

    let mut leads = Vec::new();
    for answered in ask_tasks(seats, collectors, &|task| prompts.seat(task, &[])) {
        leads.extend(results.add_collector(answered));
    }
    // The reviewers' prompts hold the collectors' leads.
    if seats.is_waiting() {
        return Ok(SeatResults::default());
    }
    for answered in read_files(seats, reviewers, &|task| prompts.seat(task, &leads)) {
        results.add_reviewer(answered);
    }
    Ok(results.finish())
}

/// What [`ask`] would send, for `--dry-run`.
pub fn dry_run(material: &SeatMaterial) -> Result<DryRun> {
    let plan = material.plan;
    let shown = ShownChange::new(&material.change);
    let toolbox = material.pinned.toolbox(material.rules.masker);
    let prompts = material.prompts(toolbox.as_ref())?;
    let mut seats = Vec::new();
    for task in tasks(&plan.triage.seats, &shown, material.code_bytes) {
        let seat = prompts.seat(&task, &[]);
        seats.push(SeatEstimate {
            estimated_tokens: estimate_tokens(seat.prompt().len()),
            name: seat.name,
            role: seat.role.name(),
            paths: task.bundle.paths().into_iter().map(Into::into).collect(),
        });
    }
    Ok(DryRun {
        scope: material.pinned.scope.clone(),
        tier: plan.triage.tier,
        model: plan.model.clone(),
        triage: plan.triage.clone(),
        estimated_tokens: seats.iter().map(|seat| seat.estimated_tokens).sum(),
        seats,
    })
}
