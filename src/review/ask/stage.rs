//! The steps of the ask stage: collectors first, then the reviewers side by side.

use super::material::SeatMaterial;
use super::results::{ResultsBuilder, SeatResults};
use super::tasks::ReviewReading;
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::text::estimate_tokens;
use crate::record::SeatEstimate;
use crate::report::DryRun;
use crate::seats::{
    HandedOver, ReplySource, SeatRunner, SeatTask, ShownChange, ask_tasks, read_files,
};

/// Has the planned seats read the change. `shown` is the material's change, laid out for a model.
pub fn ask(
    seats: &SeatRunner,
    material: &SeatMaterial,
    shown: &ShownChange,
) -> Result<SeatResults> {
    let prompts = material.prompts(seats.toolbox())?;
    let reading = ReviewReading::new(material, shown);
    let all = reading.tasks(&material.plan.triage.seats);
    let (collectors, reviewers) = all.into_iter().partition(SeatTask::collects);
    let mut results = ResultsBuilder::new(&material.change, &material.plan.background);

    let mut leads = Vec::new();
    for answered in ask_tasks(seats, collectors, &|task| prompts.collector(task)) {
        leads.extend(results.add_collector(answered));
    }
    // The reviewers' prompts hold the collectors' leads.
    if seats.is_waiting() {
        return Ok(SeatResults::default());
    }
    let handed_over = HandedOver::new(&leads, &material.change, seats.toolbox());
    for answered in read_files(seats, reviewers, &|task| {
        prompts.reviewer(task, &handed_over)
    }) {
        results.add_reviewer(answered);
    }
    Ok(SeatResults {
        whole: reading.whole,
        summarised: reading.summarised,
        ..results.finish()
    })
}

/// What [`ask`] would send, for `--dry-run`.
pub fn dry_run(material: &SeatMaterial) -> Result<DryRun> {
    let plan = material.plan;
    let shown = ShownChange::new(&material.change);
    let toolbox = material.pinned.toolbox(material.rules.masker);
    let prompts = material.prompts(toolbox.as_ref())?;
    let tasks = ReviewReading::new(material, &shown).tasks(&plan.triage.seats);
    let seats = map_on_cores(&tasks, |task| {
        let seat = if task.collects() {
            prompts.collector(task)
        } else {
            prompts.reviewer(task, &HandedOver::default())
        };
        SeatEstimate {
            estimated_tokens: estimate_tokens(seat.prompt().len()),
            name: seat.name,
            role: seat.role.name(),
            paths: task.bundle.paths().into_iter().map(Into::into).collect(),
        }
    });
    Ok(DryRun {
        scope: material.pinned.scope.clone(),
        tier: plan.triage.tier,
        model: plan.model.clone(),
        triage: plan.triage.clone(),
        estimated_tokens: seats.iter().map(|seat| seat.estimated_tokens).sum(),
        seats,
    })
}
