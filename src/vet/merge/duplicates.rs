//! Parts findings into the kept and their duplicates, and gives the kept what their duplicates add.

use super::grouping::representatives;
use crate::code::finding::{Finding, Restatement, Severity};

/// Every finding that was given, each in one of two lists and in the order given.
#[derive(Debug, Default)]
pub struct MergedFindings {
    pub kept: Vec<Finding>,
    pub duplicates: Vec<MergedDuplicate>,
}

/// A finding that repeats another.
#[derive(Debug)]
pub struct MergedDuplicate {
    pub finding: Finding,
    /// The index in [`MergedFindings::kept`] of the finding that it repeats.
    pub kept_index: usize,
    /// Whether it is a seat's, and gave a check's finding a worse severity.
    pub raised: bool,
}

/// Merges the findings that describe one defect. The one that is kept counts for as much as the
/// worse of the two, unless a rule has fixed the severity of just one; and even then a blocker stays
/// a blocker.
pub fn merge_duplicates(findings: Vec<Finding>) -> MergedFindings {
    let representatives = representatives(&findings);
    let kept_positions: Vec<usize> = (0..findings.len())
        .filter(|&position| representatives[position] == position)
        .collect();

    let mut merged = MergedFindings::default();
    for (position, finding) in findings.into_iter().enumerate() {
        let representative = representatives[position];
        if representative == position {
            merged.kept.push(finding);
        } else {
            merged.duplicates.push(MergedDuplicate {
                finding,
                kept_index: kept_positions.partition_point(|&kept| kept < representative),
                raised: false,
            });
        }
    }

    for duplicate in &mut merged.duplicates {
        let kept = &mut merged.kept[duplicate.kept_index];
        let severity_before = kept.severity;
        absorb(kept, &duplicate.finding);
        duplicate.raised = kept.severity > severity_before
            && duplicate.finding.source.is_seat()
            && !kept.source.is_seat();
    }
    merged
}

/// Gives `kept` the severity, the gate, the rule, the age and the proof that it has together with
/// `duplicate`.
pub fn absorb(kept: &mut Finding, duplicate: &Finding) {
    let blocks = |finding: &Finding| finding.severity >= Severity::High;
    let both_or_neither_block = blocks(kept) == blocks(duplicate);
    match (&kept.details.rule, &duplicate.details.rule) {
        // The kept finding's rule has fixed its severity.
        (Some(_), None) if both_or_neither_block => {}
        // The duplicate's rule fixes it. But a seat that names a rule cannot lower what a check found.
        (None, Some(_)) if both_or_neither_block && kept.source.is_seat() => {
            kept.severity = duplicate.severity;
            kept.gate = duplicate.gate;
            kept.details.rule.clone_from(&duplicate.details.rule);
        }
        // Otherwise the worse of the two counts.
        _ => {
            if duplicate.severity > kept.severity {
                kept.severity = duplicate.severity;
                kept.details.rule.clone_from(&duplicate.details.rule);
            }
            kept.gate = kept.gate.or(duplicate.gate);
        }
    }
    kept.predates_change &= duplicate.predates_change;
    if let Some(proof) = duplicate.proven() {
        kept.offer_proof(proof);
    }
}

impl MergedFindings {
    /// The kept findings, each with its duplicates listed in it. What a duplicate adds that could
    /// decide the verdict is told in the impact, where every report and every refuter sees it.
    pub fn folded(mut self) -> Vec<Finding> {
        for duplicate in self.duplicates {
            let kept = &mut self.kept[duplicate.kept_index];
            let finding = duplicate.finding;
            if duplicate.raised || are_listed_apart(kept, &finding) {
                let title = finding.title.trim_end_matches('.');
                kept.impact += &format!(" A reviewer adds: {title}. {}", finding.impact);
            }
            kept.duplicates.push(Restatement {
                source: finding.source,
                title: finding.title,
                raised: duplicate.raised,
            });
            kept.duplicates.extend(finding.duplicates);
        }
        self.kept
    }
}

/// Whether one seat gave these as two blockers. They may be two defects, however alike they read.
pub fn are_listed_apart(one: &Finding, other: &Finding) -> bool {
    one.source.is_seat()
        && one.source == other.source
        && one.severity.min(other.severity) >= Severity::High
        && !one.title.eq_ignore_ascii_case(&other.title)
}
