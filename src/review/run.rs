//! The stages of a review, in order.

use super::ask::{self, SeatMaterial};
use super::assemble::{Findings, ModelFindings, assemble};
use super::check::check;
use super::deliver::deliver;
use super::load::load;
use super::plan::plan;
use super::request::{FinishedReview, ReviewOutcome, ReviewRequest};
use super::vet::vet;
use super::work_digest::WorkDigest;
use crate::code::error::Result;
use crate::process::{Cancel, Progress};
use crate::record::Waiting;
use crate::seats::{ReplyBackend, SeatRun, SeatRunner};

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
    let backend = ReplyBackend::open(
        &request.mode,
        config.models.as_ref(),
        &loaded.start,
        &mut masker,
    );
    let previous = plan.previous_round(pinned, &masker)?;

    if request.mode.is_dry_run() && !pinned.change.files.is_empty() {
        let material = SeatMaterial::new(&loaded, &plan, &checked.results.findings, &masker);
        return Ok(ReviewOutcome::Planned(Box::new(ask::dry_run(&material)?)));
    }

    let mut from_model = None;
    if let Some(backend) = backend {
        progress.stage("preparing the seats");
        let material = SeatMaterial::new(&loaded, &plan, &checked.results.findings, &masker);
        let context = pinned.seat_context(&masker, progress, cancel);
        let seats = SeatRunner::start(backend, context, config.spending, loaded.store.as_ref())?;

        // Ask: seats read the change, and make claims.
        let results = ask::ask(&seats, &material)?;

        // Vet: find each claim's code, merge duplicates, and have refuters attack the rest.
        let vetted = vet(&seats, &material, &results.claims, previous.as_ref());

        match seats.finish()? {
            SeatRun::Done(spent) => {
                from_model = Some(ModelFindings {
                    results,
                    vetted,
                    spent,
                })
            }
            SeatRun::Waiting(pending) => {
                let next = masker.mask(&request.command).into_owned();
                return Ok(ReviewOutcome::Waiting(Waiting::for_replies(pending, next)));
            }
        }
    }

    // The user's own command runs last, so that a run which only waits for replies does not pay for it.
    if let Some(command) = &request.verify {
        progress.stage("running the command to verify");
        checked.verify(command, pinned, &masker, cancel)?;
    }

    // Assemble: account for every file, rank the findings, and compute the verdict.
    let findings = Findings {
        checked,
        from_model: from_model.as_ref(),
        previous: previous.as_ref(),
    };
    let mut review = assemble(request, &loaded, &plan, findings, &masker)?;

    // Deliver: post the review, store it, and attach what its formats need.
    let replies = from_model
        .as_ref()
        .map_or(&[][..], |found| &found.results.replies);
    deliver(&mut review, request, &loaded, replies, &masker, progress)?;

    let mut finished = FinishedReview {
        review,
        work: None,
        removed: Vec::new(),
        estimated_tokens: 0,
    };
    if let Some(found) = from_model {
        finished.removed = found.vetted.removed;
        finished.estimated_tokens = found.spent.estimated_tokens;
    }
    if request.purpose.is_loop_pass() {
        finished.work = Some(WorkDigest::new(pinned, masker)?);
    }
    Ok(ReviewOutcome::Reviewed(Box::new(finished)))
}
