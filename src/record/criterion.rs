//! An acceptance criterion, and how the change stands to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Severity;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    /// `AC1`, `AC2`, …
    pub id: String,
    /// The issue or file that states it.
    pub source: String,
    pub text: String,
    pub status: CriterionStatus,
    /// Whether shipping without it is unsafe, or breaks a public contract.
    #[serde(rename = "unsafe")]
    pub is_unsafe: bool,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CriterionStatus {
    Met,
    Unmet,
    /// Left out on purpose.
    Cut,
    /// No seat judged it.
    Unverified,
}

impl Criterion {
    /// What it counts as, if it is unmet.
    pub fn severity(&self) -> Option<Severity> {
        (self.status == CriterionStatus::Unmet).then_some(if self.is_unsafe {
            Severity::High
        } else {
            Severity::Medium
        })
    }
}

impl CriterionStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Unmet => "unmet",
            Self::Cut => "cut",
            Self::Unverified => "unverified",
        }
    }
}
