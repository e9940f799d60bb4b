//! An acceptance criterion, and how the change stands to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::code::finding::Severity;

// Something that an issue or a specification requires of the change.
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

// Whether the change meets a criterion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum CriterionStatus {
    Met,
    Unmet,
    /// Left out on purpose.
    Cut,
    /// No seat judged it.
    Unverified,
}

impl Criterion {
    /// The severity with which an unmet criterion counts. Any other criterion has none.
    pub fn severity(&self) -> Option<Severity> {
        match self.status {
            CriterionStatus::Unmet if self.is_unsafe => Some(Severity::High),
            CriterionStatus::Unmet => Some(Severity::Medium),
            CriterionStatus::Met | CriterionStatus::Cut | CriterionStatus::Unverified => None,
        }
    }
}

impl CriterionStatus {
    /// The status as records and reports spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
