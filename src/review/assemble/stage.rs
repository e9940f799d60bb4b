//! The steps of the assemble stage.

use super::assessment::assess;
use super::coverage::{self, ModelCoverage};
use super::rules::rules_record;
use super::sources::FindingSources;
use super::{findings, gates, notes, status};
use crate::checks;
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::history::{self, PendingRound, RoundEvidence, Tracer};
use crate::pull_request::judge_criteria;
use crate::record::{Dismissal, Review, Status, conclude};
use crate::report::reword_banned_phrases;
use crate::review::load::{LoadedReview, PinnedChange, Requirements};
use crate::review::plan::ReviewPlan;
use crate::review::request::{Purpose, ReviewRequest};

/// Makes the finished record: masked, and with its verdict.
pub fn assemble(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    plan: &ReviewPlan,
    mut sources: FindingSources,
    masker: &Masker,
) -> Result<Review> {
    let pinned = &loaded.pinned;
    let change = &pinned.change;
    let tracer = pinned.tracer(masker);

    // Say who looked at each file, and what follows for the review's status.
    let by_model = sources
        .from_model
        .map(|model| ModelCoverage::new(&model.results, plan));
    let coverage = coverage::account(change, &sources.checked.results.gaps, by_model.as_ref());
    let mut review = status::start_record(pinned, plan, &sources, coverage);

    // Add what some contracts want beside the findings.
    review.rules = rules_record(&pinned.rules, pinned.config.contract, sources.replies());
    let opinions = sources.from_model.zip(by_model.as_ref());
    review.assessment = assess(request.playbook, pinned, &plan.triage, opinions);

    // Bring this round's findings together, with all that is said beside them.
    let found = findings::gather(&mut sources, &mut review);
    judge_requirements(&mut review, &loaded.requirements, &sources);
    review
        .notes
        .extend(notes::on_run(request, loaded, plan, &sources));
    findings::accept(found, &mut review, &tracer)?;

    // Carry the earlier round's open findings, and take out what the user has dismissed.
    let round = carry_earlier_findings(&mut review, request, pinned, &sources, &tracer)?;
    history::apply_dismissals(&mut review, dismissals(&request.purpose, loaded)?, &tracer)?;

    // The findings are final. Rank them, and leave what the next round needs.
    findings::rank(&mut review.findings);
    review.gates = gates::statuses(&review, &sources.checked.results.gaps, pinned);
    history::remember_files_read(&mut review, change, &plan.contexts);
    if let Some(head) = pinned.repository() {
        review.memory.regexes = checks::regex_inputs(change, head);
    }
    if let Some(round) = round {
        round.conclude(&mut review);
    }
    status::mark_empty_if_all_excluded(&mut review, change);

    // Masking comes first: in prose that has been reworded, a secret would not be recognised.
    let mut review = masker.mask_all(&review)?;
    review.attachments.fail_on = pinned.config.fail_on;
    reword_banned_phrases(&mut review);
    conclude(&mut review);
    Ok(review)
}

/// Adds the seats' judgements of the acceptance criteria and of others' comments.
fn judge_requirements(review: &mut Review, requirements: &Requirements, sources: &FindingSources) {
    let replies = sources.replies();
    let earlier = sources.previous.map_or(&[][..], |round| round.criteria());
    review.criteria.clone_from(&requirements.criteria);
    if let Some(unjudged) = judge_criteria(&mut review.criteria, replies, earlier) {
        review.unverified.push(unjudged);
    }
    let context = &requirements.context;
    review.unverified.extend_from_slice(&context.unverified);
    review.notes.extend_from_slice(&context.notes);
    review.notes.extend(context.comments.judgements(replies));
}

/// Says what became of each finding of the round before. There is no round if there was none before,
/// or if the change is empty.
fn carry_earlier_findings<'a>(
    review: &mut Review,
    request: &ReviewRequest,
    pinned: &PinnedChange,
    sources: &FindingSources<'a>,
    tracer: &Tracer,
) -> Result<Option<PendingRound<'a>>> {
    let Some(previous) = sources.previous else {
        return Ok(None);
    };
    if review.status == Status::Empty {
        return Ok(None);
    }
    let verify = request.verify.as_ref();
    let evidence = RoundEvidence {
        verify_name: verify.map(|command| command.name(tracer.masker)),
        has_sandbox: request.prove.is_some(),
        has_imports: !request.imports.is_empty(),
        rules: &pinned.rules,
        tracer,
        settings: &sources.checked.settings,
        cleared: sources
            .from_model
            .map_or(&[], |model| &model.vetted.cleared),
    };
    history::carry(previous, review, &evidence).map(Some)
}

/// The dismissals in the store, and those in the pull request's comments.
fn dismissals(purpose: &Purpose, loaded: &LoadedReview) -> Result<Vec<Dismissal>> {
    let mut dismissals = match &loaded.store {
        Some(store) if !purpose.is_eval() => store.dismissals()?.dismissals,
        _ => Vec::new(),
    };
    dismissals.extend_from_slice(&loaded.requirements.context.dismissals);
    Ok(dismissals)
}
