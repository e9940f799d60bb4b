//! The review record: what `--format json` prints, and all that any other format knows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assessment::Assessment;
use super::attachments::Attachments;
use super::contract::Contract;
use super::coverage::{CoverageKind, FileRecord};
use super::criterion::Criterion;
use super::finding::{AcceptedFinding, Rejected};
use super::note::{Note, Unverified};
use super::pull::PullRecord;
use super::round::{Dismissal, Disposition, Memory, Round};
use super::rules::RulesRecord;
use super::tier::Tier;
use super::usage::Usage;
use super::verdict::{Tally, Verdict};
use crate::code::change::Scope;
use crate::code::finding::{Gate, Override, Severity};

/// The name and version of the record's format.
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
    pub(crate) attachments: Attachments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pull: Option<PullRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<RulesRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) assessment: Option<Assessment>,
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
    /// How much of the review happened. Check this before trusting the verdict.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What the review concludes. It is `None` when there was nothing to review, when the review is
    /// incomplete and nothing in it fails, and under the `rules` contract, which only scores.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// The score, on the contract's scale. It is `None` when there was nothing to review, or the
    /// review is incomplete and nothing in it fails.
    pub fn score(&self) -> Option<u8> {
        self.score
    }

    /// The findings that count, worst first.
    pub fn findings(&self) -> &[AcceptedFinding] {
        &self.findings
    }

    /// The findings by falling severity, whatever order the record lists them in.
    pub(crate) fn worst_first(&self) -> Vec<&AcceptedFinding> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|accepted| Reverse(accepted.severity()));
        findings
    }

    /// The severity of each finding and of each unmet criterion.
    pub(crate) fn severities(&self) -> impl Iterator<Item = Severity> {
        let found = self.findings.iter().map(AcceptedFinding::severity);
        let unmet = self.criteria.iter().filter_map(Criterion::severity);
        found.chain(unmet)
    }

    /// Whether a finding or an unmet criterion is `medium` or worse.
    pub(crate) fn has_medium_or_worse(&self) -> bool {
        self.severities()
            .any(|severity| severity >= Severity::Medium)
    }

    /// The criteria that the change does not meet.
    pub(crate) fn unmet_criteria(&self) -> impl Iterator<Item = &Criterion> {
        let criteria = self.criteria.iter();
        criteria.filter(|criterion| criterion.severity().is_some())
    }

    /// The markers that did silence a finding.
    pub(crate) fn honoured_markers(&self) -> impl Iterator<Item = &Override> {
        self.overrides.iter().filter(|marker| marker.honoured)
    }

    /// The files that have this kind of coverage.
    pub(crate) fn files_with(&self, kind: CoverageKind) -> impl Iterator<Item = &FileRecord> {
        self.files
            .iter()
            .filter(move |file| file.coverage.kind() == kind)
    }

    /// How many lines the change adds.
    pub(crate) fn lines_added(&self) -> usize {
        self.files.iter().map(|file| file.added).sum()
    }

    /// How many lines the change removes.
    pub(crate) fn lines_removed(&self) -> usize {
        self.files.iter().map(|file| file.removed).sum()
    }

    /// Whether a panel lost a member, so that one reviewer read the change alone.
    pub(crate) fn is_degraded(&self) -> bool {
        let assessment = self.assessment.as_ref();
        assessment.is_some_and(|assessment| assessment.degraded)
    }

    /// The findings that this review, or a round before it, resolved.
    pub(crate) fn ever_resolved(&self) -> impl Iterator<Item = &AcceptedFinding> {
        self.round
            .iter()
            .flat_map(|round| &round.earlier)
            .filter(|earlier| earlier.disposition == Disposition::Resolved)
            .map(|earlier| &earlier.finding)
            .chain(&self.memory.closed)
    }

    /// Whether this review lists the finding among those that the user dismissed.
    pub(crate) fn has_dismissed(&self, finding: &AcceptedFinding) -> bool {
        self.dismissed.iter().any(|dismissal| {
            dismissal.finding.fingerprint == finding.fingerprint
                && dismissal.finding.title() == finding.title()
        })
    }
}
