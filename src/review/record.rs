//! Puts the record together: merges, ranks, quotes, counts and masks.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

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
use crate::util::shortened;
use crate::verdict::Tally;
use crate::vet::{Merged, merge_duplicates};

const QUOTED_LINES: usize = 20;
const QUOTED_WIDTH: usize = 400;

pub(super) fn assemble(
    loaded: &Loaded,
    checked: Outcome,
    imports: Imports,
    reading: Option<Reading>,
    usage: Usage,
    masker: &Masker,
) -> Result<Review> {
    let Accounts { files, mut unverified, mut notes } =
        coverage::account(&loaded.change, &checked.gaps, reading.as_ref());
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
    unverified.append(&mut reading.unverified);
    let overridden =
        reading.findings.extract_if(.., |it| gates::is_overridden(it, &checked.overrides));
    reading
        .rejected
        .extend(overridden.map(|finding| Rejected::of(finding, "an override answers it")));
    unverified.extend(imports.unverified);
    notes.extend(imports.notes);
    notes.extend(loaded.notes.iter().cloned().chain(reading.notes));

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
    let Merged { kept, duplicates } = merge_duplicates(new);
    let ids = ranked_ids(&kept);
    let duplicates = duplicates.into_iter().map(|duplicate| {
        Rejected::of(duplicate.finding, format!("a duplicate of F{}", ids[duplicate.of]))
    });
    let rejected = reading.rejected.into_iter().chain(duplicates).collect();
    let findings = accept(kept, &ids, &loaded.change, masker);

    let tally =
        Tally::of(findings.iter().map(|accepted| accepted.severity().into()), unverified.len());
    let judged = Some(tally).filter(|_| status != Status::Empty);
    let review = Review {
        schema: SCHEMA.into(),
        contract: "pr".into(),
        tier: "default".into(),
        scope: loaded.scope.clone(),
        status,
        verdict: judged.map(Tally::verdict),
        score: judged.map(Tally::score),
        tally,
        gates: gates::statuses(&findings, &files, status, &loaded.config),
        model: loaded.config.model.as_ref().map(ToString::to_string),
        summary: reading.summary,
        files,
        findings,
        rejected,
        unverified,
        overrides: checked.overrides,
        notes,
        criteria: Vec::new(),
        usage,
    };
    mask_everything(&review, masker)
}

/// Each finding's number: worst first, then in the order of the files.
fn ranked_ids(findings: &[Finding]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_by_key(|&index| (Reverse(findings[index].severity), &findings[index].location));
    let mut ids = vec![0; findings.len()];
    (1..).zip(order).for_each(|(id, index)| ids[index] = id);
    ids
}

fn accept(
    findings: Vec<Finding>,
    ids: &[usize],
    change: &Change,
    masker: &Masker,
) -> Vec<AcceptedFinding> {
    let mut in_file_order: Vec<(Finding, usize)> =
        findings.into_iter().zip(ids.iter().copied()).collect();
    in_file_order.sort_by(|(one, _), (other, _)| one.location.cmp(&other.location));
    let mut masked_files: HashMap<String, Option<FileChange>> = HashMap::new();
    let mut fingerprints = Fingerprints::default();
    let mut accepted: Vec<(usize, AcceptedFinding)> = Vec::new();
    for (finding, id) in in_file_order {
        let path = &finding.location.path;
        let file = masked_files
            .entry(path.clone())
            .or_insert_with(|| Some(masked(change.file(path)?, masker)));
        let quote = file.as_ref().and_then(|file| quote(file, &finding));
        let fingerprint = fingerprints.next(&finding, quote.as_deref().unwrap_or_default());
        accepted.push((id, AcceptedFinding { id: format!("F{id}"), fingerprint, finding, quote }));
    }
    accepted.sort_by_key(|&(id, _)| id);
    accepted.into_iter().map(|(_, finding)| finding).collect()
}

fn quote(file: &FileChange, finding: &Finding) -> Option<String> {
    let code = file.text(finding.location.side)?.slice(finding.location.lines()?);
    let lines: Vec<String> =
        code.lines().take(QUOTED_LINES).map(|line| shortened(line, QUOTED_WIDTH)).collect();
    Some(lines.join("\n"))
}

/// Goes through the serialised form, so that a field added later cannot be forgotten.
fn mask_everything(review: &Review, masker: &Masker) -> Result<Review> {
    fn mask(value: &mut Value, masker: &Masker) {
        match value {
            Value::String(text) => *text = masker.mask(text).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| mask(item, masker)),
            Value::Object(fields) => fields.values_mut().for_each(|field| mask(field, masker)),
            _ => {}
        }
    }
    let masked = serde_json::to_value(review).and_then(|mut value| {
        mask(&mut value, masker);
        serde_json::from_value(value)
    });
    masked.map_err(|error| {
        Error::new(
            format!("cannot mask the report: {error}"),
            "this is a bug in Proofmark; please report it",
        )
    })
}
