//! Puts the record together: merges, ranks, quotes, counts and masks.

use std::cmp::Reverse;

use super::conclusion::conclude;
use super::coverage::{self, Accounts};
use super::gates;
use super::imports::Imports;
use super::load::Loaded;
use super::reading::Reading;
use crate::change::{Change, FileChange};
use crate::checks::Outcome;
use crate::context::masked;
use crate::error::{Error, Result};
use crate::finding::{Finding, Fingerprints};
use crate::mask::Masker;
use crate::report::{AcceptedFinding, Note, Rejected, Review, SCHEMA, Status, Unverified, Usage};
use crate::triage::Tier;
use crate::util::shortened;
use crate::verdict::Tally;
use crate::vet::merge_duplicates;

/// Where a check's finding, or one that no refuter weighed, ranks among those of its severity.
const UNJUDGED_WORTH: u8 = 7;
const QUOTED_LINES: usize = 20;
const QUOTED_WIDTH: usize = 400;

/// What each stage gave.
pub(super) struct Parts {
    pub checked: Outcome,
    pub imports: Imports,
    /// `None` when no model was named.
    pub reading: Option<Reading>,
    pub notes: Vec<Note>,
    pub tier: Tier,
    pub model: Option<String>,
    pub usage: Usage,
}

pub(super) fn assemble(loaded: &Loaded, parts: Parts, masker: &Masker) -> Result<Review> {
    let Parts { checked, imports, mut reading, notes: own_notes, tier, model, usage } = parts;
    let Accounts { files, mut unverified, mut notes } =
        coverage::account(&loaded.change, &checked.gaps, reading.as_ref());
    unverified.splice(..0, reading.iter_mut().flat_map(|it| it.unverified.drain(..)));
    unverified.extend(imports.unverified);
    let status = match &reading {
        _ if files.is_empty() => Status::Empty,
        _ if unverified.iter().any(|item| item.incomplete) => Status::Incomplete,
        Some(_) => Status::Complete,
        None => Status::ChecksOnly,
    };
    if status == Status::ChecksOnly {
        unverified.insert(
            0,
            Unverified::new(
                "No model read the change or judged gate G4; name one with `--model` or `--seat-command`.",
            ),
        );
    }
    let mut reading = reading.unwrap_or_default();
    let overridden =
        reading.findings.extract_if(.., |it| gates::is_overridden(it, &checked.overrides));
    reading
        .rejected
        .extend(overridden.map(|finding| Rejected::of(finding, "an override answers it")));
    notes.extend(imports.notes);
    notes.extend(loaded.notes.iter().cloned().chain(reading.notes).chain(own_notes));

    let (old, new): (Vec<_>, Vec<_>) = checked
        .findings
        .into_iter()
        .chain(reading.findings)
        .partition(|finding| finding.predates_change);
    notes.extend(old.iter().map(|finding| {
        let (location, severity) = (&finding.location, finding.severity.name());
        Note::new(format!(
            "Predates the change, so not counted: {location}: {} ({severity}).",
            finding.title
        ))
    }));
    let findings = accept(merge_duplicates(new).folded(), &loaded.change, masker);

    let mut review = Review {
        schema: SCHEMA.into(),
        contract: loaded.config.contract,
        tier,
        scope: loaded.scope.clone(),
        status,
        verdict: None,
        score: None,
        tally: Tally::default(),
        gates: gates::statuses(&findings, &files, status, &loaded.config),
        model,
        summary: reading.summary,
        files,
        findings,
        rejected: reading.rejected,
        unverified,
        overrides: checked.overrides,
        notes,
        criteria: Vec::new(),
        usage,
        assessment: None,
    };
    conclude(&mut review);
    mask_everything(&review, masker)
}

/// Fingerprints the findings in the order of the files, then ranks them by severity and worth.
fn accept(mut findings: Vec<Finding>, change: &Change, masker: &Masker) -> Vec<AcceptedFinding> {
    findings.sort_by(|one, other| one.location.cmp(&other.location));
    let mut fingerprints = Fingerprints::default();
    let mut accepted = Vec::with_capacity(findings.len());
    for same_file in findings.chunk_by(|one, other| one.location.path == other.location.path) {
        let file = change.file(&same_file[0].location.path).map(|file| masked(file, masker));
        for finding in same_file.iter().cloned() {
            let quote = file.as_ref().and_then(|file| quote(file, &finding));
            let fingerprint = fingerprints.next(&finding, quote.as_deref().unwrap_or_default());
            accepted.push(AcceptedFinding { id: String::new(), fingerprint, finding, quote });
        }
    }
    accepted.sort_by_key(|it| {
        Reverse((it.finding.severity, it.finding.worth.unwrap_or(UNJUDGED_WORTH)))
    });
    (1..).zip(&mut accepted).for_each(|(number, it)| it.id = format!("F{number}"));
    accepted
}

fn quote(file: &FileChange, finding: &Finding) -> Option<String> {
    let code = file.text(finding.location.side)?.slice(finding.location.lines()?);
    let lines: Vec<String> =
        code.lines().take(QUOTED_LINES).map(|line| shortened(line, QUOTED_WIDTH)).collect();
    Some(lines.join("\n"))
}

/// Goes through the serialised form, so that a field added later cannot be forgotten.
fn mask_everything(review: &Review, masker: &Masker) -> Result<Review> {
    let masked = serde_json::to_value(review)
        .and_then(|value| serde_json::from_value(masker.mask_json(value)));
    masked.map_err(|error| Error::bug(format!("cannot mask the report: {error}")))
}
