//! The steps of the assemble stage.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::coverage::{self, ModelCoverage};
use super::rules::rules_record;
use super::{assessment, gates, markers};
use crate::checks;
use crate::code::change::{Change, FileChange, FileClass, is_source_path};
use crate::code::error::Result;
use crate::code::finding::{Finding, Fingerprints};
use crate::code::mask::Masker;
use crate::code::text::some_of;
use crate::history::{self, Evidence, PreviousRound, Tracer, quote};
use crate::pull_request::judge_criteria;
use crate::record::{
    AcceptedFinding, Attachments, Dismissal, Memory, Note, Review, SCHEMA, Status, Tally,
    Unverified, Usage, conclude,
};
use crate::report::reword_banned_phrases;
use crate::review::ask::SeatResults;
use crate::review::check::CheckedChange;
use crate::review::load::LoadedReview;
use crate::review::plan::ReviewPlan;
use crate::review::request::{Purpose, ReviewRequest};
use crate::review::skip::Skip;
use crate::seats::{SeatReply, Spent};
use crate::vet::{Vetted, merge_duplicates};

/// Where a check's finding, or one that no refuter weighed, ranks among those of its severity.
const UNJUDGED_WORTH: u8 = 7;
/// The most questions that one pass of a loop puts to the Editor.
const MAX_QUESTIONS: usize = 5;

/// The findings of every source.
pub struct Findings<'a> {
    pub checked: CheckedChange,
    /// `None` when no model was named.
    pub from_model: Option<&'a ModelFindings>,
    pub previous: Option<&'a PreviousRound<'a>>,
}

/// What the ask and vet stages gave.
pub struct ModelFindings {
    pub results: SeatResults,
    pub vetted: Vetted,
    pub spent: Spent,
}

/// The finished record: masked, and with its verdict.
pub fn assemble(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    plan: &ReviewPlan,
    mut findings: Findings,
    masker: &Masker,
) -> Result<Review> {
    let pinned = &loaded.pinned;
    let tracer = pinned.tracer(masker);

    // Say who looked at each file, and what follows for the review's status.
    let read = paths_read(plan, findings.from_model);
    let mut review = with_coverage(loaded, plan, &findings, &read);
    if let Some(found) = findings.from_model {
        review.summary.clone_from(&found.results.summary);
        review.usage = found.spent.usage;
    }
    let replies = findings.replies();
    review.rules = rules_record(&pinned.rules, pinned.config.contract, replies);
    review.assessment = assessment::assess(
        request.playbook,
        pinned,
        &plan.triage,
        findings.from_model.map(|found| assessment::Opinions {
            results: &found.results,
            findings: found.vetted.all_findings(),
            read: &read,
        }),
    );

    // Bring the findings together, with all that is said beside them.
    let all = findings.unsilenced(&mut review);
    judge_requirements(&mut review, loaded, replies, findings.previous);
    review.notes.append(&mut findings.checked.external.notes);
    review.notes.extend(pinned.notes.iter().cloned());
    review
        .notes
        .extend(run_notes(request, loaded, plan, findings.from_model));
    let contract = pinned.config.contract;
    let (old, new): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|finding| contract.ignores_as_old(finding, &pinned.change));
    review.notes.extend(old.iter().map(Note::predates));
    review.findings = accept(merge_duplicates(new).folded(), &tracer)?;

    // Carry the earlier round's open findings, and take out what the user has dismissed.
    let mut round = None;
    if let Some(previous) = findings.previous
        && review.status != Status::Empty
    {
        let evidence = Evidence {
            verify_name: request.verify.as_ref().map(|command| command.name(masker)),
            has_imports: !request.imports.is_empty(),
            rules: &pinned.rules,
            tracer: &tracer,
            settings: &findings.checked.settings,
            cleared: findings
                .from_model
                .map_or(&[], |found| &found.vetted.cleared),
        };
        round = Some((previous, previous.carry(&mut review, &evidence)?));
    }
    history::set_aside(&mut review, dismissals(&request.purpose, loaded)?, &tracer)?;

    // The findings are final. Rank them, and leave what the next round needs.
    rank(&mut review.findings);
    review.gates = gates::statuses(
        &review,
        &findings.checked.results.gaps,
        &pinned.change,
        &pinned.config,
    );
    history::remember(&mut review, &pinned.change, &plan.contexts);
    review.memory.regexes = pinned
        .repository()
        .and_then(|head| checks::regex_inputs(&pinned.change, head));
    if let Some((previous, round)) = round {
        previous.conclude(round, &mut review);
        history::keep_ids(&mut review, previous.last_id());
    }
    if review.status != Status::Incomplete
        && !review.has_failing_finding()
        && excludes_its_source(&pinned.change)
    {
        review.status = Status::Empty;
    }

    // Masking comes first: in prose that has been reworded, a secret would not be recognised.
    let mut review = masker.mask_all(&review)?;
    review.attachments.fail_on = pinned.config.fail_on;
    reword_banned_phrases(&mut review);
    conclude(&mut review);
    Ok(review)
}

impl<'a> Findings<'a> {
    fn replies(&self) -> &'a [SeatReply] {
        self.from_model.map_or(&[], |found| &found.results.replies)
    }

    /// Every source's findings, but for those that a marker answers. The review gets the markers, and
    /// all that was rejected.
    fn unsilenced(&mut self, review: &mut Review) -> Vec<Finding> {
        let checked = &mut self.checked;
        let mut from_seats = Vec::new();
        if let Some(found) = self.from_model {
            from_seats = found.vetted.all_findings();
            review.rejected.clone_from(&found.vetted.rejected);
        }
        review.rejected.append(&mut checked.silenced);
        review.overrides.append(&mut checked.results.overrides);
        review
            .rejected
            .extend(markers::apply(&mut from_seats, &mut review.overrides));
        review
            .unverified
            .extend(markers::unverified(&review.overrides));

        let mut all = std::mem::take(&mut checked.results.findings);
        all.append(&mut checked.external.findings);
        all.append(&mut from_seats);
        all
    }
}

/// The files that a model has read: in this round, or as they are in the one before.
fn paths_read(plan: &ReviewPlan, from_model: Option<&ModelFindings>) -> BTreeSet<String> {
    let Some(found) = from_model else {
        return BTreeSet::new();
    };
    let settled = plan.earlier.iter().flat_map(|earlier| &earlier.settled);
    found.results.read.iter().chain(settled).cloned().collect()
}

/// A record that has its files, its status and the reasons for that status, and as yet no findings.
fn with_coverage(
    loaded: &LoadedReview,
    plan: &ReviewPlan,
    findings: &Findings,
    read: &BTreeSet<String>,
) -> Review {
    let pinned = &loaded.pinned;
    let checked = &findings.checked;
    let by_model = findings.from_model.map(|found| ModelCoverage {
        read,
        unreviewed: &found.results.unreviewed,
    });
    let accounts = coverage::account(&pinned.change, &checked.results.gaps, by_model.as_ref());

    let mut unverified = Vec::new();
    if let Some(found) = findings.from_model {
        unverified.extend(found.results.unverified.iter().cloned());
        unverified.extend(found.vetted.unverified.iter().cloned());
    }
    unverified.extend(accounts.unverified);
    unverified.extend(checked.external.unverified.iter().cloned());
    unverified.extend(gates::searches_not_run(&checked.results.gaps));

    // Commits that undo each other leave no file, but may still hold a secret.
    let status = if accounts.files.is_empty() && checked.results.findings.is_empty() {
        Status::Empty
    } else if unverified.iter().any(|item| item.incomplete) {
        Status::Incomplete
    } else if findings.from_model.is_some() {
        Status::Complete
    } else {
        let text = "No model read the change or judged gate G4; name one with `--model` or `--seat-command`.";
        unverified.insert(0, Unverified::about(Unverified::NO_MODEL, text));
        Status::ChecksOnly
    };

    Review {
        schema: SCHEMA.into(),
        contract: pinned.config.contract,
        tier: plan.triage.tier,
        scope: pinned.scope.clone(),
        model: plan.model.clone(),
        status,
        files: accounts.files,
        unverified,
        notes: accounts.notes,
        verdict: None,
        score: None,
        tally: Tally::default(),
        gates: BTreeMap::new(),
        summary: None,
        findings: Vec::new(),
        rejected: Vec::new(),
        overrides: Vec::new(),
        criteria: Vec::new(),
        pull: None,
        usage: Usage::default(),
        rules: None,
        attachments: Attachments::default(),
        assessment: None,
        dismissed: Vec::new(),
        round: None,
        memory: Memory::default(),
    }
}

/// Adds the seats' judgements of the acceptance criteria and of others' comments.
fn judge_requirements(
    review: &mut Review,
    loaded: &LoadedReview,
    replies: &[SeatReply],
    previous: Option<&PreviousRound>,
) {
    let context = &loaded.requirements.context;
    let earlier = previous.map_or(&[][..], PreviousRound::criteria);
    review.criteria.clone_from(&loaded.requirements.criteria);
    review
        .unverified
        .extend(judge_criteria(&mut review.criteria, replies, earlier));
    review.unverified.extend(context.unverified.iter().cloned());
    review.notes.extend(context.notes.iter().cloned());
    review.notes.extend(context.judgements(replies));
}

/// The notes on how this run went.
fn run_notes(
    request: &ReviewRequest,
    loaded: &LoadedReview,
    plan: &ReviewPlan,
    from_model: Option<&ModelFindings>,
) -> Vec<Note> {
    let mut notes = Vec::new();
    if let Some(found) = from_model {
        notes.clone_from(&found.vetted.notes);
        let settled: Vec<&String> = plan
            .earlier
            .iter()
            .flat_map(|earlier| &earlier.settled)
            .collect();
        if !settled.is_empty() {
            let paths = some_of(&settled);
            notes.push(Note::new(format!(
                "Read in an earlier round, and unchanged since: {paths}."
            )));
        }
        notes.extend(
            plan.triage
                .notes
                .iter()
                .map(|text| Note::about(Note::DEPTH, text)),
        );
        if plan.is_loop_pass {
            let questions = found
                .results
                .replies
                .iter()
                .flat_map(|reply| &reply.remarks.questions);
            notes.extend(
                questions
                    .take(MAX_QUESTIONS)
                    .map(|text| Note::about(Note::QUESTION, text)),
            );
        }
        if found.spent.can_resume {
            notes.push(Note::resume(&request.command));
        }
    }
    notes.extend(plan.triage.split_advice.iter().map(Note::new));
    notes.extend(loaded.backlog_note.iter().cloned());
    if matches!(request.purpose, Purpose::Review { since: Some(_) }) && plan.earlier.is_none() {
        notes.push(Note::new(
            "No earlier review of this branch is stored, so this is a first round.",
        ));
    }
    notes
}

/// The dismissals in the store, and those in the pull request's comments.
fn dismissals(purpose: &Purpose, loaded: &LoadedReview) -> Result<Vec<Dismissal>> {
    let mut dismissals = match &loaded.store {
        Some(store) if !matches!(purpose, Purpose::Eval) => store.dismissals()?.dismissals,
        _ => Vec::new(),
    };
    dismissals.extend(loaded.requirements.context.dismissals.iter().cloned());
    Ok(dismissals)
}

/// Puts the worst first, and numbers them.
fn rank(findings: &mut [AcceptedFinding]) {
    findings.sort_by_key(|accepted| {
        Reverse((
            accepted.finding.severity,
            accepted.finding.worth.unwrap_or(UNJUDGED_WORTH),
        ))
    });
    for (number, accepted) in (1..).zip(findings) {
        accepted.id = format!("F{number}");
    }
}

/// Whether the configuration keeps from the review all the source that it would have read, or, in a
/// change without source, all the files.
fn excludes_its_source(change: &Change) -> bool {
    let mut files: Vec<&FileChange> = change.files.iter().collect();
    if files.iter().any(|file| is_source_path(&file.path)) {
        files.retain(|file| is_source_path(&file.path));
    }
    files.iter().any(|file| file.class == FileClass::Excluded)
        && files
            .iter()
            .all(|file| matches!(Skip::of(file), Some(Skip::ByDesign(_))))
}

/// Quotes and fingerprints the findings, in the order of the files.
fn accept(mut findings: Vec<Finding>, tracer: &Tracer) -> Result<Vec<AcceptedFinding>> {
    findings.sort_by(|one, other| one.location.cmp(&other.location));
    let files = tracer.files(findings.iter().map(|it| it.location.path.as_str()))?;
    let mut fingerprints = Fingerprints::default();
    let mut accepted = Vec::with_capacity(findings.len());
    for same_file in findings.chunk_by(|one, other| one.location.path == other.location.path) {
        let file = files.get(same_file[0].location.path.as_str());
        for finding in same_file.iter().cloned() {
            let quote = file.and_then(|file| quote(file, &finding.location));
            let fingerprint = fingerprints.next(&finding, quote.as_deref());
            accepted.push(AcceptedFinding {
                id: String::new(),
                fingerprint,
                finding,
                quote,
            });
        }
    }
    Ok(accepted)
}
