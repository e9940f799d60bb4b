//! The closed vocabularies of a finding: severity, gate, category and confidence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// How much a finding matters. Greater is worse.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Never blocks.
    Low,
    /// Should be fixed before the merge.
    Medium,
    /// A real bug: unsafe to ship.
    High,
    /// Breaks production, or is exploitable now.
    Critical,
}

impl Severity {
    /// Reads a severity's name in any letter case.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|severity| word.trim().eq_ignore_ascii_case(severity.name()))
    }

    /// The name used in JSON and in configuration.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The five hard gates.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    IntoStaticStr,
)]
pub enum Gate {
    /// A swallowed error.
    G1,
    /// Unguarded shared mutation.
    G2,
    /// Unparsed boundary input.
    G3,
    /// A patch to the symptom, not the invariant.
    G4,
    /// An acceptance regex that was never run.
    G5,
}

impl Gate {
    /// Every gate, in order.
    pub const ALL: [Self; 5] = [Self::G1, Self::G2, Self::G3, Self::G4, Self::G5];

    /// The number after `OVERRIDE: code-philosophy/` in this gate's marker.
    pub fn override_id(self) -> u32 {
        match self {
            Self::G1 => 6,
            Self::G2 => 4,
            Self::G3 | Self::G5 => 5,
            Self::G4 => 11,
        }
    }
}

/// What kind of problem a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Category {
    Bug,
    Sec,
    Perf,
    Test,
    Debt,
    Dep,
    Dx,
    Docs,
    Dir,
}

/// How sure the proposer is. It never changes the severity.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Confidence {
    Low,
    Medium,
    High,
}
