//! Findings as the record lists them: accepted or rejected.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::{Finding, Severity};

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

impl AcceptedFinding {
    /// The finding's id within this review: `F1`, `F2`, …
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How much the finding matters.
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

impl Rejected {
    /// Records that a candidate was rejected, and why.
    pub fn new(finding: Finding, reason: impl Into<String>) -> Self {
        let Finding {
            title,
            location,
            severity,
            ..
        } = finding;
        Self {
            title,
            reason: reason.into(),
            path: location.path,
            severity,
        }
    }
}
