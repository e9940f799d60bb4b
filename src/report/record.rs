//! The review record: what `--format json` prints, and all that any other format knows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Criterion, Dismissal, Memory, PullRecord, Round};
use crate::change::{ChangeKind, Scope};
use crate::finding::{Finding, Gate, Override, Severity};
use crate::triage::Tier;
use crate::verdict::{Contract, Tally, Verdict};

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
    pub(crate) attachments: super::Attachments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pull: Option<PullRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<super::RulesRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) assessment: Option<super::staff::Assessment>,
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

/// One path of the change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRecord {
    pub path: String,
    pub old_path: Option<String>,
    pub change: ChangeKind,
    pub added: usize,
    pub removed: usize,
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// Who looked at a file. Whatever falls short carries its reason.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "CoverageFields", try_from = "CoverageFields")]
pub enum Coverage {
    /// By a seat, whole.
    Read,
    /// By the checks alone.
    Checked,
    Partial(String),
    Skipped(String),
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct CoverageFields {
    coverage: String,
    reason: Option<String>,
}

/// A finding that counts towards the verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AcceptedFinding {
    pub(crate) id: String,
    pub(crate) fingerprint: String,
    #[serde(flatten)]
    pub(crate) finding: Finding,
    /// The cited lines as the engine read them, masked, and cut short if very long.
    pub(crate) quote: Option<String>,
}

/// A candidate that did not survive vetting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejected {
    pub title: String,
    pub reason: String,
    /// As cited, and so perhaps not real.
    pub path: String,
    pub severity: Severity,
}

/// Something that the review could not settle. Each one lowers the score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unverified {
    pub text: String,
    /// Whether this is why the review is incomplete.
    pub incomplete: bool,
    /// `no-model` or `marker`, for those two kinds of item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

/// Something worth knowing that does not count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub text: String,
    /// One word for what it is about, such as `deferred`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
}

/// What the review spent on models.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The input tokens that a provider served from its cache.
    pub cached_tokens: u64,
    /// The replies taken from the store, for which nothing was asked.
    pub stored_replies: u64,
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

impl AcceptedFinding {
    /// `F1`, `F2`, … within this review.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    /// The path, relative to the repository's root.
    pub fn path(&self) -> &str {
        &self.finding.location.path
    }

    /// The first cited line; `None` when the finding is about the whole path.
    pub fn line(&self) -> Option<u32> {
        self.finding.location.lines().map(|lines| lines.first)
    }

    /// The defect in one line. It may be a model's text: escape it before showing it.
    pub fn title(&self) -> &str {
        &self.finding.title
    }
}

impl Coverage {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Checked => "checked",
            Self::Partial(_) => "partial",
            Self::Skipped(_) => "skipped",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Read | Self::Checked => None,
            Self::Partial(reason) | Self::Skipped(reason) => Some(reason),
        }
    }
}

impl From<Coverage> for CoverageFields {
    fn from(coverage: Coverage) -> Self {
        Self { coverage: coverage.name().into(), reason: coverage.reason().map(Into::into) }
    }
}

impl TryFrom<CoverageFields> for Coverage {
    type Error = String;

    fn try_from(fields: CoverageFields) -> Result<Self, String> {
        match (fields.coverage.as_str(), fields.reason) {
            ("read", _) => Ok(Self::Read),
            ("checked", _) => Ok(Self::Checked),
            ("partial", Some(reason)) => Ok(Self::Partial(reason)),
            ("skipped", Some(reason)) => Ok(Self::Skipped(reason)),
            (other, _) => Err(format!("coverage `{other}` is unknown, or lacks its reason")),
        }
    }
}

impl Rejected {
    pub fn of(finding: Finding, reason: impl Into<String>) -> Self {
        let Finding { title, location, severity, .. } = finding;
        Self { title, reason: reason.into(), path: location.path, severity }
    }
}

impl Unverified {
    /// The topic of the item that says that only the checks ran.
    pub const NO_MODEL: &str = "no-model";
    /// The topic of an item for a marker that the change adds.
    pub const MARKER: &str = "marker";

    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), incomplete: false, topic: None }
    }

    pub fn about(topic: &str, text: impl Into<String>) -> Self {
        Self { topic: Some(topic.into()), ..Self::new(text) }
    }

    /// Something that was asked for and did not happen.
    pub fn failure(text: impl Into<String>) -> Self {
        Self { incomplete: true, ..Self::new(text) }
    }
}

impl Note {
    /// The topic of a note that says only how deep the review went.
    pub const DEPTH: &str = "depth";
    /// The topic of a seat's question to the Editor of a loop.
    pub const QUESTION: &str = "question";

    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), topic: None }
    }

    /// For a defect that is too old to count.
    pub fn predates(finding: &Finding) -> Self {
        let Finding { location, title, severity, .. } = finding;
        Self::new(format!(
            "Predates the change, so not counted: {location}: {title} ({}).",
            severity.name()
        ))
    }

    /// For a run that a usage limit stopped.
    pub fn resume(command: &str) -> Self {
        Self::new(format!("To resume once the limit resets, run: {command}"))
    }

    pub fn about(topic: &str, text: impl Into<String>) -> Self {
        Self { text: text.into(), topic: Some(topic.into()) }
    }
}
