//! Starts the record, and decides its status: whether all was reviewed that should have been.

use std::collections::BTreeMap;

use super::coverage::ChangeCoverage;
use super::gates;
use super::sources::FindingSources;
use crate::code::change::{Change, FileChange, FileClass, is_source_path};
use crate::record::{Attachments, Memory, Review, SCHEMA, Status, Tally, Unverified, Usage};
use crate::review::load::PinnedChange;
use crate::review::plan::ReviewPlan;
use crate::review::skip::SkipReason;

/// A record that has its files, its status and the reasons for that status, and as yet no findings.
pub(super) fn start_record(
    pinned: &PinnedChange,
    plan: &ReviewPlan,
    sources: &FindingSources,
    coverage: ChangeCoverage,
) -> Review {
    let checked = &sources.checked;
    let model = sources.from_model;

    let mut unverified = Vec::new();
    if let Some(model) = model {
        unverified.extend_from_slice(&model.results.unverified);
        unverified.extend_from_slice(&model.vetted.unverified);
    }
    unverified.extend(coverage.unverified);
    unverified.extend_from_slice(&checked.external.unverified);
    if let Some(searches) = gates::searches_not_run(&checked.results.gaps) {
        unverified.push(searches);
    }

    // Commits that undo each other leave no file, but may still hold a secret.
    let status = if coverage.files.is_empty() && checked.results.findings.is_empty() {
        Status::Empty
    } else if unverified.iter().any(|item| item.incomplete) {
        Status::Incomplete
    } else if model.is_some() {
        Status::Complete
    } else {
        let text = "No model read the change or judged gate G4; name one with `--model` or \
                    `--seat-command`.";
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
        files: coverage.files,
        unverified,
        notes: coverage.notes,
        summary: model.and_then(|model| model.results.summary.clone()),
        usage: model.map_or(Usage::default(), |model| model.spent.usage),
        // Later steps fill in the rest.
        verdict: None,
        score: None,
        tally: Tally::default(),
        gates: BTreeMap::new(),
        findings: Vec::new(),
        rejected: Vec::new(),
        overrides: Vec::new(),
        criteria: Vec::new(),
        pull: None,
        rules: None,
        attachments: Attachments::default(),
        assessment: None,
        dismissed: Vec::new(),
        round: None,
        memory: Memory::default(),
    }
}

/// Keeps a review from passing when the configuration left it nothing to read. One that fails or is
/// incomplete stays so.
pub(super) fn mark_empty_if_all_excluded(review: &mut Review, change: &Change) {
    let would_pass = review.status != Status::Incomplete && !review.has_medium_or_worse();
    if would_pass && is_all_excluded(change) {
        review.status = Status::Empty;
    }
}

/// Whether the configuration keeps from the review all the source that it would have read, or, in a
/// change without source, all the files.
fn is_all_excluded(change: &Change) -> bool {
    let mut files: Vec<&FileChange> = change.files.iter().collect();
    if files.iter().any(|file| is_source_path(&file.path)) {
        files.retain(|file| is_source_path(&file.path));
    }
    let is_skipped_by_design =
        |file: &&FileChange| matches!(SkipReason::for_file(file), Some(SkipReason::ByDesign(_)));
    files.iter().any(|file| file.class == FileClass::Excluded)
        && files.iter().all(is_skipped_by_design)
}
