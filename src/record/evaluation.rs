//! What `proofmark eval` measured.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::usage::Usage;

/// Who reviews the cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reviewer {
    Pipeline,
    /// The model alone, told only to review the change.
    Bare,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Matching {
    /// A seat says which comments and labels name the same problem
    #[default]
    Judge,
    /// The same file, within three lines, whatever is said
    Location,
}

/// Where vetting can remove a candidate.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Its quote is not in the change.
    Anchor,
    /// A search found what it called missing.
    Search,
    /// It repeats another.
    Merge,
    /// It predates the change.
    Age,
    Refute,
    /// The refuter was unsure.
    Unsure,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "schema", rename = "proofmark.eval/v1")]
pub struct Evaluation {
    pub reviewer: Reviewer,
    pub model: Option<String>,
    pub matching: Matching,
    pub judge: Option<String>,
    pub totals: Totals,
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

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    pub right: usize,
    /// Those that match a label which the review then missed.
    pub wrong: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseScore {
    pub id: String,
    pub labels: usize,
    pub comments: usize,
    pub matched: usize,
    pub matched_in_first_three: usize,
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
    /// The label that it is paired with, from 1.
    pub label: Option<usize>,
    pub removed_by: Option<Stage>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub id: String,
    pub reason: String,
}

impl Reviewer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pipeline => "pipeline",
            Self::Bare => "bare",
        }
    }
}
