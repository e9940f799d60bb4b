//! What `proofmark eval` measured.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

use super::estimate::{Mean, Share};
use super::usage::Usage;
use super::verdict::Verdict;
use crate::code::finding::{Proof, Severity};

/// Who reviews the cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(rename = "Reviewer")]
pub enum EvalReviewer {
    Pipeline,
    /// The model alone, told only to review the change.
    Bare,
}

// How the comments of a review are paired with the labels of its case.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Matching {
    /// A seat says which comments and labels name the same problem
    #[default]
    Judge,
    /// The same file, within three lines, whatever is said
    Location,
}

/// Where vetting can remove a candidate.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// Its quote is not in the change.
    Anchor,
    /// A search found what it called missing.
    Search,
    /// It repeats another.
    Merge,
    /// It predates the change.
    Age,
    /// Its probe passes.
    Prove,
    Refute,
    /// The refuter was unsure.
    Unsure,
}

// How well a reviewer did on a set of labelled changes.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "schema", rename = "proofmark.eval/v1")]
pub struct Evaluation {
    pub reviewer: EvalReviewer,
    pub model: Option<String>,
    pub matching: Matching,
    pub judge: Option<String>,
    pub totals: Totals,
    pub estimates: Estimates,
    pub vetting: BTreeMap<Stage, Removed>,
    pub cases: Vec<CaseScore>,
    /// They are in no figure.
    pub skipped: Vec<Skipped>,
}

/// Over all labels and comments, not over cases. Shares run from 0 to 1.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub labels: usize,
    pub comments: usize,
    pub matched: usize,
    pub matched_in_first_three: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub comments_per_change: f64,
    /// What the providers counted in this run, without the judge.
    pub tokens: u64,
    pub estimated_tokens: u64,
}

/// The main figures, with their 95% intervals. One that no case bears on is null.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimates {
    /// The labels that a comment matches.
    pub found: Option<Share>,
    /// The labels that one of their change's first three comments matches.
    pub found_in_first_three: Option<Share>,
    /// The labels that a finding of `medium` or worse matches. The bare model rates nothing.
    pub found_at_medium_or_worse: Option<Share>,
    /// Under `--prove`, the labels that a proven finding matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_and_proven: Option<Share>,
    /// Under `--prove`, the labels that a finding with a verified fix matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_and_fixed: Option<Share>,
    /// The place of a matching comment in its report, from 1.
    pub rank: Option<Mean>,
    /// The comments on a change that has labels.
    pub comments_on_labelled: Option<Mean>,
    /// The comments on a change that has none.
    pub comments_on_unlabelled: Option<Mean>,
    /// The changes without labels whose review would exit 1.
    pub unlabelled_failed: Option<Share>,
    /// The changes without labels whose verdict is `blocked`.
    pub unlabelled_blocked: Option<Share>,
    /// The tokens for one change: as counted, if the providers answered every seat in this run, and
    /// otherwise as estimated.
    pub tokens: Option<Mean>,
}

// How many candidates a stage of vetting removed, rightly and wrongly.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    pub right: usize,
    /// Those that match a label which the review then missed.
    pub wrong: usize,
}

// How well a reviewer did on one labelled change.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseScore {
    pub id: String,
    pub labels: usize,
    pub comments: usize,
    pub matched: usize,
    pub matched_in_first_three: usize,
    /// Null for the bare model, as `fails` is.
    pub verdict: Option<Verdict>,
    /// Whether its review would exit 1.
    pub fails: Option<bool>,
    /// Why its review is incomplete. It counts with what it did find.
    pub shortfall: Option<String>,
    pub usage: Usage,
    /// The bytes of each seat's prompt and reply ÷ 4, whoever answered, and without look-ups.
    pub estimated_tokens: u64,
    pub remarks: Vec<Remark>,
}

/// A comment, or a candidate that vetting removed.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Remark {
    pub path: String,
    pub line: Option<u32>,
    pub text: String,
    /// Null for the bare model's comment, and for a candidate that was removed.
    pub severity: Option<Severity>,
    /// Under `--prove`, what came of its probe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Box<Proof>>,
    /// The label that it is paired with, from 1.
    pub label: Option<usize>,
    pub removed_by: Option<Stage>,
}

// A case that could not be run.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub id: String,
    pub reason: String,
}

impl EvalReviewer {
    /// The reviewer as records and reports spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Evaluation {
    /// Sums up the scored cases. `judge` is the model that paired comments with labels, if any did.
    pub fn new(
        reviewer: EvalReviewer,
        model: Option<String>,
        judge: Option<String>,
        cases: Vec<CaseScore>,
        skipped: Vec<Skipped>,
    ) -> Self {
        let matching = if judge.is_some() {
            Matching::Judge
        } else {
            Matching::Location
        };
        Self {
            reviewer,
            model,
            matching,
            judge,
            totals: Totals::new(&cases),
            estimates: Estimates::new(&cases, reviewer),
            vetting: removals_by_stage(&cases),
            cases,
            skipped,
        }
    }

    /// Whether every case was run, and each review was complete.
    pub fn is_complete(&self) -> bool {
        self.skipped.is_empty() && self.cases.iter().all(|case| case.shortfall.is_none())
    }
}

impl Totals {
    fn new(cases: &[CaseScore]) -> Self {
        let labels = cases.iter().map(|case| case.labels).sum();
        let comments = cases.iter().map(|case| case.comments).sum();
        let matched = cases.iter().map(|case| case.matched).sum();
        let tokens = |case: &CaseScore| case.usage.input_tokens + case.usage.output_tokens;
        Self {
            labels,
            comments,
            matched,
            matched_in_first_three: cases.iter().map(|case| case.matched_in_first_three).sum(),
            precision: ratio(matched, comments),
            recall: ratio(matched, labels),
            f1: ratio(2 * matched, comments + labels),
            comments_per_change: ratio(comments, cases.len()),
            tokens: cases.iter().map(tokens).sum(),
            estimated_tokens: cases.iter().map(|case| case.estimated_tokens).sum(),
        }
    }
}

impl Estimates {
    fn new(cases: &[CaseScore], reviewer: EvalReviewer) -> Self {
        let totals = Totals::new(cases);
        let (labelled, unlabelled): (Vec<_>, Vec<_>) = cases.iter().partition(|it| it.labels > 0);
        let matches = || cases.iter().flat_map(CaseScore::matches);
        let grave = matches().filter(|(_, remark)| remark.severity >= Some(Severity::Medium));
        // Only a review has severities and a verdict.
        let rated = |count, of| Share::new(count, of).filter(|_| reviewer != EvalReviewer::Bare);
        let mut remarks = cases.iter().flat_map(|case| &case.remarks);
        let has_proofs = remarks.any(|remark| remark.proof.is_some());
        let with_proof = |is_wanted: fn(&Proof) -> bool| {
            let proofs = matches().filter_map(|(_, remark)| remark.proof.as_deref());
            let count = proofs.filter(|proof| is_wanted(proof)).count();
            Share::new(count, totals.labels).filter(|_| has_proofs)
        };
        let failed = unlabelled.iter().filter(|case| case.fails == Some(true));
        let blocked = unlabelled
            .iter()
            .filter(|it| it.verdict == Some(Verdict::Blocked));
        let comments = |cases: &[&CaseScore]| Mean::new(cases.iter().map(|it| it.comments as f64));

        let is_counted = totals.tokens > 0 && cases.iter().all(|it| it.usage.stored_replies == 0);
        let tokens = |case: &CaseScore| {
            if is_counted {
                case.usage.input_tokens + case.usage.output_tokens
            } else {
                case.estimated_tokens
            }
        };
        Self {
            found: Share::new(totals.matched, totals.labels),
            found_in_first_three: Share::new(totals.matched_in_first_three, totals.labels),
            found_at_medium_or_worse: rated(grave.count(), totals.labels),
            found_and_proven: with_proof(Proof::is_proven),
            found_and_fixed: with_proof(|proof| proof.verified_patch().is_some()),
            rank: Mean::new(matches().map(|(rank, _)| rank as f64)),
            comments_on_labelled: comments(&labelled),
            comments_on_unlabelled: comments(&unlabelled),
            unlabelled_failed: rated(failed.count(), unlabelled.len()),
            unlabelled_blocked: rated(blocked.count(), unlabelled.len()),
            tokens: Mean::new(cases.iter().map(|case| tokens(case) as f64)),
        }
    }
}

impl CaseScore {
    /// Each reported comment that matches a label, after its place in the report, from 1.
    pub fn matches(&self) -> impl Iterator<Item = (usize, &Remark)> {
        let reported = (1..).zip(&self.remarks).take(self.comments);
        reported.filter(|(_, remark)| remark.label.is_some())
    }
}

/// Divides, and takes a share of nothing to be 0.
fn ratio(part: usize, whole: usize) -> f64 {
    if whole == 0 {
        0.0
    } else {
        part as f64 / whole as f64
    }
}

fn removals_by_stage(cases: &[CaseScore]) -> BTreeMap<Stage, Removed> {
    let mut removals: BTreeMap<Stage, Removed> = BTreeMap::new();
    for remark in cases.iter().flat_map(|case| &case.remarks) {
        let Some(stage) = remark.removed_by else {
            continue;
        };
        let removed = removals.entry(stage).or_default();
        if remark.label.is_some() {
            removed.wrong += 1;
        } else {
            removed.right += 1;
        }
    }
    removals
}
