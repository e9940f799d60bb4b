//! The four contracts.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recommendation::Playbook;
use super::tally::MergeClass;
use crate::checks::Priority;
use crate::code::change::Change;
use crate::code::finding::Finding;

/// A playbook, a verdict formula and a Markdown layout.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, clap::ValueEnum, JsonSchema,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Contract {
    /// ship it, needs fixes or blocked, and a score out of 100
    #[default]
    Pr,
    /// The repository's rules, whole files, and a score out of 5
    Rules,
    /// Six dimensions, five hard gates and a recommendation
    Staff,
    /// Nine security dimensions and a threat model
    Security,
}

impl Contract {
    /// A finding's severity in this contract's words.
    pub fn label(self, finding: &Finding) -> &'static str {
        match (Playbook::of(self), finding.severity) {
            (Some(playbook), _) => playbook.rung(finding),
            (None, severity) if self == Self::Pr => MergeClass::from(severity).name(),
            (None, severity) => Priority::from(severity).name(),
        }
    }

    /// Whether a defect that predates the change counts: only under `rules`, in a changed file.
    pub fn counts_old_code(self, path: &str, change: &Change) -> bool {
        self == Self::Rules && change.file(path).is_some()
    }

    /// Whether a finding is left out of the count for its age.
    pub fn ignores_as_old(self, finding: &Finding, change: &Change) -> bool {
        finding.predates_change && !self.counts_old_code(&finding.location.path, change)
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl std::str::FromStr for Contract {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        clap::ValueEnum::from_str(word, true)
            .map_err(|_| format!("`{word}` is not one of pr, rules, staff, security"))
    }
}

impl TryFrom<String> for Contract {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}
