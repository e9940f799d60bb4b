//! The review record: what `--format json` prints, and all that any other format knows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::coverage::FileRecord;
use super::criterion::Criterion;
use super::finding::{AcceptedFinding, Rejected};
use super::note::{Note, Unverified};
use super::pull::PullRecord;
use super::round::{Dismissal, Memory, Round};
use super::tier::Tier;
use super::usage::Usage;
use super::verdict::{Contract, Tally, Verdict};
use crate::code::change::Scope;
use crate::code::finding::{Gate, Override};

pub const SCHEMA: &str = "proofmark.review/v1";

/// A finished review. It serialises to the record that `--format json` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub(crate) schema: String,
    pub(crate) contract: Contract,
    pub(crate) tier: Tier,
    pub(crate) scope: Scope,
    pub(crate) status: Status,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) score: Option<u8>,
    pub(crate) tally: Tally,
    pub(crate) gates: BTreeMap<Gate, GateStatus>,
    pub(crate) model: Option<String>,
    /// A seat's account of what the change does.
    pub(crate) summary: Option<String>,
    pub(crate) files: Vec<FileRecord>,
    pub(crate) findings: Vec<AcceptedFinding>,
    pub(crate) rejected: Vec<Rejected>,
    pub(crate) unverified: Vec<Unverified>,
    pub(crate) overrides: Vec<Override>,
    pub(crate) notes: Vec<Note>,
    pub(crate) criteria: Vec<Criterion>,
    pub(crate) usage: Usage,
    #[serde(skip)]
    pub(crate) attachments: super::attachments::Attachments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pull: Option<PullRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<super::rules::RulesRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) assessment: Option<super::assessment::Assessment>,
    #[serde(default)]
    pub(crate) dismissed: Vec<Dismissal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<Round>,
    #[serde(default, skip_serializing_if = "Memory::is_empty")]
    pub(crate) memory: Memory,
}

/// How much of what was asked for happened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The checks ran, and a model read every file that it should.
    Complete,
    /// No model was named, so the checks ran alone.
    ChecksOnly,
    /// Something failed. There is a verdict only if what did run already fails.
    Incomplete,
    /// The scope held no change, or all its source is excluded, so there is no verdict.
    Empty,
}

/// What is known about a hard gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GateStatus {
    Triggered,
    Passed,
    NotExamined,
}

impl Review {
    /// Check this before trusting the verdict.
    pub fn status(&self) -> Status {
        self.status
    }

    /// `None` when there was nothing to review, when the review is incomplete and nothing in it
    /// fails, and under the `rules` contract, which only scores.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// On the contract's scale; `None` when there was nothing to review, or the review is incomplete
    /// and nothing in it fails.
    pub fn score(&self) -> Option<u8> {
        self.score
    }

    /// The findings that count, worst first.
    pub fn findings(&self) -> &[AcceptedFinding] {
        &self.findings
    }
}
