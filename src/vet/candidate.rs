//! An anchored finding on its way to a refuter.

use std::collections::BTreeMap;

use super::merge::{Duplicate, are_listed_apart, merge_duplicates};
use crate::code::change::{Change, Side};
use crate::code::finding::Finding;
use crate::code::text::Pattern;
use crate::seats::prompts::hints;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub finding: Finding,
    /// What the engine's own searches show. They are for the refuter to weigh.
    pub hints: Vec<String>,
    /// It is an earlier finding whose file is gone, so a refuter has nothing there to quote.
    pub is_file_gone: bool,
    /// Blockers that were merged into it, though their seat listed them apart. If it falls, each
    /// gets a ruling of its own.
    pub merged: Vec<Finding>,
}

impl Candidate {
    pub fn new(finding: Finding) -> Self {
        Self {
            finding,
            hints: Vec::new(),
            is_file_gone: false,
            merged: Vec::new(),
        }
    }
}

/// Merges the candidates, and sets aside those that need no refuter: what is too old for the
/// contract to count, and what only restates one of the checks' findings, `known`.
pub fn merge_candidates(
    candidates: Vec<Candidate>,
    known: &[Finding],
    is_uncounted: impl Fn(&Finding) -> bool,
) -> (Vec<Candidate>, Vec<Finding>) {
    let identity = |finding: &Finding| (finding.location.clone(), finding.title.clone());
    let hints: BTreeMap<_, _> = candidates
        .iter()
        .map(|it| (identity(&it.finding), it.hints.clone()))
        .collect();
    let merged = merge_duplicates(candidates.into_iter().map(|it| it.finding).collect());
    let mut listed_apart: BTreeMap<_, Vec<Finding>> = BTreeMap::new();
    for Duplicate { finding, of, .. } in &merged.duplicates {
        let kept = &merged.kept[*of];
        if are_listed_apart(kept, finding) {
            listed_apart
                .entry(identity(kept))
                .or_default()
                .push(finding.clone());
        }
    }
    let merged = merged.folded();
    let restates_a_check = |finding: &Finding| {
        let nearby = known
            .iter()
            .filter(|check| check.location.path == finding.location.path);
        let mut at_least_as_bad = nearby.filter(|check| {
            check.severity >= finding.severity
                && (finding.predates_change || !check.predates_change)
        });
        at_least_as_bad.any(|check| {
            merge_duplicates(vec![check.clone(), finding.clone()])
                .kept
                .len()
                == 1
        })
    };
    let (settled, open): (Vec<_>, Vec<_>) = merged
        .into_iter()
        .partition(|it| is_uncounted(it) || restates_a_check(it));
    let with_hints = |finding: Finding| {
        let mut hints = hints.get(&identity(&finding)).cloned().unwrap_or_default();
        // To defeat the candidate is to defeat all that was merged into it.
        let others = finding
            .duplicates
            .iter()
            .filter(|other| other.title != finding.title);
        hints.extend(others.map(|other| hints::also_stands_for(&other.title)));
        let merged = listed_apart
            .get(&identity(&finding))
            .cloned()
            .unwrap_or_default();
        Candidate {
            hints,
            merged,
            ..Candidate::new(finding)
        }
    };
    (open.into_iter().map(with_hints).collect(), settled)
}

/// A hint for each backticked name that the cited file lacks. That is more common in wrong findings
/// than in right ones, but proves nothing.
pub fn absent_names(finding: &Finding, shown: &Change) -> Vec<String> {
    let Some(file) = shown.file(&finding.location.path) else {
        return Vec::new();
    };
    let is_there = |name: &&str| {
        [Side::Head, Side::Base]
            .iter()
            .filter_map(|&side| file.text(side))
            .any(|it| it.as_str().contains(name))
    };
    let names = backticked(&finding.title).chain(backticked(&finding.impact));
    let mut absent: Vec<&str> = names.filter(|name| !is_there(name)).take(3).collect();
    absent.dedup();
    absent.iter().map(|name| hints::not_in_file(name)).collect()
}

/// The names that a finding's own words call missing, undefined or unused.
pub fn names_called_missing(finding: &Finding) -> Vec<&str> {
    static ABSENCE: Pattern = Pattern::new(
        r"(?i-u)missing|undefined|unused|nowhere|no such|(?:not|never|n't) (?:\w+ )?(?:defined|declared|imported|called|used|exist|registered)",
    );
    let sentences = [&finding.title, &finding.impact]
        .into_iter()
        .filter(|text| text.contains('`') && ABSENCE.is_match(text));
    let mut names: Vec<&str> = sentences
        .flat_map(|text| backticked(text))
        .take(2)
        .collect();
    names.dedup();
    names
}

fn backticked(text: &str) -> impl Iterator<Item = &str> {
    let is_name =
        |name: &&str| name.len() >= 4 && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    text.split('`')
        .skip(1)
        .step_by(2)
        .map(|span| span.trim_end_matches("()"))
        .filter(is_name)
}
