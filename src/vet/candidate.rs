//! A candidate: an anchored finding on its way to a refuter.

use std::collections::BTreeMap;

use super::merge::{are_listed_apart, merge_duplicates};
use crate::code::finding::{Finding, Location};
use crate::seats::prompts::hints;

/// A finding's location and title.
pub(super) type FindingIdentity = (Location, String);

/// A finding whose code has been found, with what its refuter should know of it.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub finding: Finding,
    /// What the engine's own searches show. They are for the refuter to weigh.
    pub hints: Vec<String>,
    /// Whether an earlier round made it, so that it may have been fixed since.
    pub is_earlier: bool,
    /// Whether it is an earlier finding whose file is gone, so that a refuter has nothing to quote.
    pub is_file_gone: bool,
    /// The blockers that were merged into it, though their seat listed them apart. If it falls, each
    /// gets a ruling of its own.
    pub(super) merged: Vec<Finding>,
}

impl Candidate {
    /// A candidate with no hints.
    pub fn new(finding: Finding) -> Self {
        Self {
            finding,
            hints: Vec::new(),
            is_earlier: false,
            is_file_gone: false,
            merged: Vec::new(),
        }
    }
}

/// Unites the candidates that describe one defect. The one that is kept keeps its hints.
pub(super) fn merge_candidates(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut hints_of = BTreeMap::new();
    let mut findings = Vec::new();
    for candidate in candidates {
        hints_of.insert(identity(&candidate.finding), candidate.hints);
        findings.push(candidate.finding);
    }

    let merged = merge_duplicates(findings);
    let mut listed_apart: BTreeMap<_, Vec<Finding>> = BTreeMap::new();
    for duplicate in &merged.duplicates {
        let kept = &merged.kept[duplicate.kept_index];
        if are_listed_apart(kept, &duplicate.finding) {
            let blockers = listed_apart.entry(identity(kept)).or_default();
            blockers.push(duplicate.finding.clone());
        }
    }

    let mut candidates = Vec::new();
    for finding in merged.folded() {
        let identity = identity(&finding);
        let mut hints = hints_of.get(&identity).cloned().unwrap_or_default();
        // To defeat the candidate is to defeat all that was merged into it.
        for other in &finding.duplicates {
            if other.title != finding.title {
                hints.push(hints::also_stands_for(&other.title));
            }
        }
        candidates.push(Candidate {
            hints,
            merged: listed_apart.get(&identity).cloned().unwrap_or_default(),
            ..Candidate::new(finding)
        });
    }
    candidates
}

/// The parts of a finding that merging leaves as they were.
pub(super) fn identity(finding: &Finding) -> FindingIdentity {
    (finding.location.clone(), finding.title.clone())
}

/// Whether a check's finding says the same as a seat's, and counts for at least as much.
pub(super) fn restates(finding: &Finding, check: &Finding) -> bool {
    counts_for_as_much(check, finding) && are_one_defect(check, finding)
}

fn counts_for_as_much(check: &Finding, finding: &Finding) -> bool {
    let only_check_is_old = check.predates_change && !finding.predates_change;
    check.severity >= finding.severity && !only_check_is_old
}

fn are_one_defect(one: &Finding, other: &Finding) -> bool {
    let merged = merge_duplicates(vec![one.clone(), other.clone()]);
    merged.kept.len() == 1
}
