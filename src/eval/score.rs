//! Counts how many of a case's labels a review has found.

use super::cases::LabelledCase;
use super::matching::{LabelFits, pair_up};
use crate::code::finding::Finding;
use crate::record::{CaseScore, Remark, Usage, Verdict};
use crate::seats::ReviewComment;
use crate::vet::RemovedCandidate;

/// How many findings at the top of a report are sure to be read.
const TOP_FINDINGS: usize = 3;

/// What a reviewer made of one case.
#[derive(Default)]
pub(super) struct CaseReview {
    /// The comments that it reported, in the order of the report.
    pub comments: Vec<ReviewComment>,
    /// The finding behind each of those. The bare model has none.
    pub findings: Vec<Finding>,
    pub verdict: Option<Verdict>,
    /// Whether the review would exit 1, if there was one.
    pub fails: Option<bool>,
    /// The comments that vetting took out.
    pub removed: Vec<RemovedCandidate>,
    /// Why the review is incomplete, if it is.
    pub incomplete_reason: Option<String>,
    pub usage: Usage,
    pub estimated_tokens: u64,
}

impl CaseReview {
    /// The reported comments, and then the removed ones. In that order, a removed comment is paired
    /// only with a label that would otherwise be missed.
    pub fn all_comments(&self) -> Vec<ReviewComment> {
        let removed = self.removed.iter().map(|removed| &removed.comment);
        self.comments.iter().chain(removed).cloned().collect()
    }

    /// Scores the review. `fits` has an entry for each of [`Self::all_comments`].
    pub fn score(self, case: &LabelledCase, fits: &LabelFits) -> CaseScore {
        let reported_count = self.comments.len();
        let mut remarks: Vec<Remark> = self.comments.into_iter().map(unpaired_remark).collect();
        for (remark, finding) in remarks.iter_mut().zip(self.findings) {
            remark.severity = Some(finding.severity);
            remark.proof = finding.proof;
        }
        for removed in self.removed {
            remarks.push(Remark {
                removed_by: Some(removed.stage),
                ..unpaired_remark(removed.comment)
            });
        }
        for (label_number, comment) in (1..).zip(pair_up(fits, case.labels.len())) {
            if let Some(comment) = comment {
                remarks[comment].label = Some(label_number);
            }
        }

        CaseScore {
            id: case.id.clone(),
            labels: case.labels.len(),
            comments: reported_count,
            matched: count_paired(&remarks[..reported_count]),
            matched_in_first_three: count_paired(&remarks[..reported_count.min(TOP_FINDINGS)]),
            verdict: self.verdict,
            fails: self.fails,
            shortfall: self.incomplete_reason,
            usage: self.usage,
            estimated_tokens: self.estimated_tokens,
            remarks,
        }
    }
}

fn unpaired_remark(comment: ReviewComment) -> Remark {
    Remark {
        path: comment.path,
        line: comment.line,
        text: comment.text,
        severity: None,
        proof: None,
        label: None,
        removed_by: None,
    }
}

fn count_paired(remarks: &[Remark]) -> usize {
    remarks.iter().filter_map(|remark| remark.label).count()
}
