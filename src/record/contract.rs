//! The four contracts under which a change can be reviewed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::code::change::Change;
use crate::code::finding::Finding;

/// A playbook, a verdict formula and a Markdown layout.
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
    Display,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = unknown_contract)]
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
    /// Whether a defect that predates the change counts: only under `rules`, in a changed file.
    pub fn counts_old_code(self, path: &str, change: &Change) -> bool {
        self == Self::Rules && change.file(path).is_some()
    }

    /// Whether a finding is left out of the count because it predates the change.
    pub fn ignores_as_old(self, finding: &Finding, change: &Change) -> bool {
        finding.predates_change && !self.counts_old_code(&finding.location.path, change)
    }
}

impl TryFrom<String> for Contract {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

fn unknown_contract(word: &str) -> String {
    format!("`{word}` is not one of pr, rules, staff, security")
}
