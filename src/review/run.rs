//! The stages of a review, in order.

use super::ask::{SeatMaterial, ask, dry_run};
use super::assemble::{FindingSources, ModelFindings, assemble};
use super::check::check;
use super::deliver::deliver;
use super::load::load;
use super::plan::plan;
use super::prove::{open_sandbox, rerun_probes};
use super::request::{FinishedReview, ReviewOutcome, ReviewRequest};
use super::vet::vet;
use super::work_digest::WorkDigest;
use crate::code::error::Result;
use crate::process::{Cancel, Progress};
use crate::record::{Review, Tier, Waiting};
use crate::seats::{ReplyBackend, SeatRun, SeatRunner, ShownChange};
use crate::vet::Proving;

/// Reviews a change.
pub fn run(
    request: &ReviewRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<ReviewOutcome> {
    // Load: pin the change, and read the settings and the requirements that it is held to.
    progress.stage("reading the change");
    let loaded = load(request, cancel)?;
    let pinned = &loaded.pinned;
    let config = &pinned.config;

    // Plan: decide who reads what, given what an earlier round has read.
    let plan = plan(request, &loaded, progress)?;

    // Check: find what needs no model. This also teaches the masker the change's secrets.
    progress.stage("running the checks");
    let (mut checked, mut masker) = check(&loaded, &request.imports)?;
    cancel.check()?;

    // Opening the models teaches the masker their keys. It is then complete, and code can be quoted.
    let models = config.models.as_ref();
    let backend = ReplyBackend::open(&request.mode, models, &loaded.start, &mut masker);
    let mut previous = plan.previous_round(pinned, &masker)?;

    // Under `--prove`, the earlier round's probes say which of its proven findings are fixed.
    let sandbox = open_sandbox(request, &loaded, &masker, progress, cancel)?;
    if let Some(sandbox) = &sandbox
        && let Some(previous) = &mut previous
    {
        checked
            .external
            .unverified
            .extend(rerun_probes(previous, sandbox)?);
    }

    if request.mode.is_dry_run() && !pinned.change.files.is_empty() {
        let material = SeatMaterial::new(&loaded, &plan, &checked.results.findings, &masker);
        return Ok(ReviewOutcome::Planned(Box::new(dry_run(&material)?)));
    }

    let mut from_model = None;
    if let Some(backend) = backend {
        progress.stage("preparing the seats");
        let material = SeatMaterial::new(&loaded, &plan, &checked.results.findings, &masker);
        let shown = ShownChange::new(&material.change);
        let context = pinned.seat_context(&masker, progress, cancel);
        let seats = SeatRunner::start(backend, context, config.budget, loaded.store.as_ref())?;

        // Ask: seats read the change, and make claims.
        let results = ask(&seats, &material, &shown)?;

        // Vet: find each claim's code, merge duplicates, run probes, and have refuters attack the rest.
        // While a reviewer's reply is still awaited, this does nothing, and `finish` says what is missing.
        let proving = sandbox.as_ref().map(|sandbox| Proving {
            sandbox,
            explores: plan.triage.tier == Tier::Deep,
            progress,
        });
        let vetted = vet(
            &seats,
            &material,
            &shown,
            &results.claims,
            proving,
            previous.as_ref(),
        );

        let spent = match seats.finish()? {
            SeatRun::Done(spent) => spent,
            SeatRun::Waiting(pending) => {
                let next = masker.mask(&request.command).into_owned();
                return Ok(ReviewOutcome::Waiting(Waiting::for_replies(pending, next)));
            }
        };
        from_model = Some(ModelFindings {
            results,
            vetted,
            spent,
        });
    }

    // The user's own command runs last, so that a run which only waits for replies does not pay for it.
    if let Some(command) = &request.verify {
        progress.stage("running the command to verify");
        checked.verify(command, &loaded, sandbox.as_ref(), &masker, cancel)?;
    }

    drop(sandbox);

    // Assemble: account for every file, rank the findings, and compute the verdict.
    let sources = FindingSources {
        checked,
        from_model: from_model.as_ref(),
        previous: previous.as_ref(),
    };
    let replies = sources.replies();
    let mut review = assemble(request, &loaded, &plan, sources, &masker)?;

    // Deliver: post the review, store it, and attach what its formats need.
    deliver(&mut review, request, &loaded, replies, &masker, progress)?;

    let mut work = None;
    if request.purpose.is_loop_pass() {
        work = Some(WorkDigest::new(pinned, masker)?);
    }
    Ok(finished(review, work, from_model))
}

/// The outcome of a review that ran to its end.
fn finished(
    review: Review,
    work: Option<WorkDigest>,
    from_model: Option<ModelFindings>,
) -> ReviewOutcome {
    let mut finished = FinishedReview {
        review,
        work,
        removed: Vec::new(),
        estimated_tokens: 0,
    };
    if let Some(model) = from_model {
        finished.removed = model.vetted.removed;
        finished.estimated_tokens = model.spent.estimated_tokens;
    }
    ReviewOutcome::Reviewed(Box::new(finished))
}
