//! Puts the record together: merges, ranks, quotes, counts and masks.

mod assessment;
mod coverage;
mod disclosures;
mod gates;

pub use self::assessment::{PlaybookFlags, assess, prepare};
pub use self::coverage::Skip;
pub use self::disclosures::{Audience, of_checks_turned_off, of_settings, of_work_left_out};

use std::cmp::Reverse;
use std::collections::BTreeMap;

use self::coverage::Accounts;
use super::ask::SeatResults;
use super::check::{self, ExternalFindings};
use super::load::PinnedChange;
use super::request::ReviewRequest;
use super::requirements::Requirements;
use crate::checks::{self, CheckResults, CheckSettings, Gap};
use crate::code::change::{Change, FileChange, FileClass, is_source_path};
use crate::code::error::Result;
use crate::code::finding::{Finding, Fingerprints};
use crate::code::mask::Masker;
use crate::history::{
    Contexts, Evidence, PreviousRound, Tracer, keep_ids, quote, remember, set_aside,
};
use crate::pull_request;
use crate::record::{
    AcceptedFinding, Assessment, Dismissal, Memory, Note, Rejected, Review, SCHEMA, Status, Tally,
    Tier, Unverified, Usage, conclude,
};
use crate::vet::{Cleared, merge_duplicates};

/// Where a check's finding, or one that no refuter weighed, ranks among those of its severity.
const UNJUDGED_WORTH: u8 = 7;

/// What each stage gave.
pub(super) struct Parts {
    pub checked: CheckResults,
    /// What Leave-alone rows took out of `checked`.
    pub silenced: Vec<Rejected>,
    pub outside: ExternalFindings,
    /// `None` when no model was named.
    pub reading: Option<SeatResults>,
    pub notes: Vec<Note>,
    pub tier: Tier,
    pub model: Option<String>,
    pub usage: Usage,
    pub assessment: Option<Assessment>,
}

/// What earlier reviews left.
pub(super) struct Past<'a> {
    pub previous: Option<&'a PreviousRound>,
    pub contexts: &'a Contexts,
    pub dismissals: Vec<Dismissal>,
    pub request: &'a ReviewRequest,
    pub settings: &'a CheckSettings,
}

pub(super) fn assemble(
    loaded: &PinnedChange,
    parts: Parts,
    setting: &Requirements,
    past: Past,
    masker: &Masker,
) -> Result<Review> {
    let Parts {
        mut checked,
        silenced,
        outside,
        mut reading,
        notes: own_notes,
        tier,
        model,
        usage,
        assessment,
    } = parts;
    let Accounts {
        files,
        mut unverified,
        mut notes,
    } = coverage::account(&loaded.change, &checked.gaps, reading.as_ref());
    unverified.splice(
        ..0,
        reading
            .iter_mut()
            .flat_map(|it| it.vetted.unverified.drain(..)),
    );
    unverified.extend(outside.unverified);
    unverified.extend(gates::searches_not_run(&checked.gaps));
    let status = match &reading {
        // Commits that undo each other leave no file, but may still hold a secret.
        _ if files.is_empty() && checked.findings.is_empty() => Status::Empty,
        _ if unverified.iter().any(|item| item.incomplete) => Status::Incomplete,
        Some(_) => Status::Complete,
        None => Status::ChecksOnly,
    };
    if status == Status::ChecksOnly {
        unverified.insert(
            0,
            Unverified::about(
                Unverified::NO_MODEL,
                "No model read the change or judged gate G4; name one with `--model` or `--seat-command`.",
            ),
        );
    }
    let mut reading = reading.unwrap_or_default();
    reading.vetted.rejected.extend(silenced);
    reading.vetted.rejected.extend(check::apply(
        &mut reading.vetted.findings,
        &mut checked.overrides,
    ));
    unverified.extend(check::unverified(&checked.overrides));
    let mut criteria = setting.criteria.clone();
    let earlier = past.previous.map_or(&[][..], PreviousRound::criteria);
    unverified.extend(pull_request::judge(
        &mut criteria,
        &reading.replies,
        earlier,
    ));
    unverified.extend(setting.around.unverified.iter().cloned());
    notes.extend(
        setting
            .around
            .notes
            .iter()
            .cloned()
            .chain(setting.around.judgements(&reading.replies)),
    );
    notes.extend(outside.notes);
    notes.extend(
        loaded
            .notes
            .iter()
            .cloned()
            .chain(reading.vetted.notes)
            .chain(own_notes),
    );

    let (old, new): (Vec<_>, Vec<_>) = checked
        .findings
        .into_iter()
        .chain(outside.findings)
        .chain(reading.vetted.findings)
        .partition(|finding| {
            loaded
                .config
                .contract
                .ignores_as_old(finding, &loaded.change)
        });
    notes.extend(old.iter().map(Note::predates));
    let tracer = Tracer { loaded, masker };
    let findings = accept(merge_duplicates(new).folded(), &tracer)?;

    let mut review = Review {
        schema: SCHEMA.into(),
        contract: loaded.config.contract,
        tier,
        scope: loaded.scope.clone(),
        status,
        verdict: None,
        score: None,
        tally: Tally::default(),
        gates: BTreeMap::new(),
        model,
        summary: reading.summary,
        files,
        findings,
        rejected: reading.vetted.rejected,
        unverified,
        overrides: checked.overrides,
        notes,
        criteria,
        pull: None,
        usage,
        rules: super::check::record(loaded, &reading.replies),
        attachments: Default::default(),
        assessment,
        dismissed: Vec::new(),
        round: None,
        memory: Memory::default(),
    };
    settle(
        &mut review,
        past,
        &tracer,
        &reading.vetted.cleared,
        &checked.gaps,
    )?;
    if review.status != Status::Incomplete
        && !review.has_failing_finding()
        && excludes_its_source(&loaded.change)
    {
        review.status = Status::Empty;
    }
    // Masking comes first: in prose that has been reworded, a secret would not be recognised.
    let mut review = masker.mask_all(&review)?;
    crate::report::reword_banned_phrases(&mut review);
    conclude(&mut review);
    Ok(review)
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

/// Brings in what the past carries, takes out what it excuses, and ranks what is left.
fn settle(
    review: &mut Review,
    past: Past,
    tracer: &Tracer,
    cleared: &[Cleared],
    gaps: &[Gap],
) -> Result<()> {
    let PinnedChange {
        change,
        config,
        repository,
        ..
    } = tracer.loaded;
    let evidence = Evidence {
        request: past.request,
        tracer,
        settings: past.settings,
        cleared,
    };
    let previous = past.previous.filter(|_| review.status != Status::Empty);
    let round = previous
        .map(|previous| previous.carry(review, &evidence))
        .transpose()?;
    set_aside(review, past.dismissals, tracer)?;

    review.findings.sort_by_key(|it| {
        Reverse((
            it.finding.severity,
            it.finding.worth.unwrap_or(UNJUDGED_WORTH),
        ))
    });
    (1..)
        .zip(&mut review.findings)
        .for_each(|(number, it)| it.id = format!("F{number}"));
    review.gates = gates::statuses(review, gaps, change, config);
    remember(review, change, past.contexts);
    review.memory.regexes = repository
        .as_deref()
        .and_then(|head| checks::regex_inputs(change, head));
    if let Some((previous, round)) = previous.zip(round) {
        previous.conclude(round, review);
        keep_ids(review, previous.last_id());
    }
    Ok(())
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
