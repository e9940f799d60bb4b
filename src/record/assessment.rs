//! What the record holds for the `staff` and `security` contracts alone.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// What triage and the seats said beyond findings. Whatever is empty was not said.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Assessment {
    /// Small, mechanical and on no sensitive surface.
    pub trivial: bool,
    pub too_large_across_domains: bool,
    /// The author vouches that the change is one piece.
    pub cohesive: bool,
    /// The default scope found no uncommitted work.
    pub committed: bool,
    pub reference_docs: Vec<String>,
    pub sensitive_paths: Vec<String>,
    /// By the checklist's row.
    pub dimensions: BTreeMap<String, Mark>,
    pub questions: Vec<String>,
    pub praise: Vec<String>,
    pub info: Vec<String>,
    pub risk: BTreeMap<Aspect, String>,
    /// The panel's seats; empty if there was no panel.
    pub panel: Vec<String>,
    /// A member of the panel failed twice, which left its peer alone.
    pub degraded: bool,
    pub contradictions: Vec<String>,
}

/// A row's status in the checklist. Greater says more against the change.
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
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    #[serde(rename = "N/A")]
    #[strum(serialize = "N/A")]
    Unaffected,
    Pass,
    Concern,
    Fail,
}

/// A line of the risk assessment or of the threat model.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Adversary,
    Asset,
    OutOfScope,
    BlastRadius,
    Rollback,
    Prerequisites,
    DataSensitivity,
    Confidence,
}

impl Mark {
    /// Every mark, in the order in which the contract lists them.
    pub const ALL: [Self; 4] = [Self::Pass, Self::Concern, Self::Fail, Self::Unaffected];

    /// The mark as replies and reports spell it.
    pub fn word(self) -> &'static str {
        self.into()
    }
}

impl Aspect {
    /// The words that the aspect's text may open with, the most comforting first. An aspect that
    /// takes free text has none.
    pub fn scale(self) -> &'static [&'static str] {
        match self {
            Self::Rollback => &["trivial", "moderate", "hard"],
            Self::DataSensitivity => &["none", "low", "high", "regulated"],
            Self::Confidence => &["high", "medium", "low"],
            _ => &[],
        }
    }

    /// The position of a text's first word on the aspect's scale, if it is on it.
    pub fn level(self, text: &str) -> Option<usize> {
        let first_word = text
            .split(|character: char| !character.is_alphabetic())
            .find(|word| !word.is_empty())?;
        self.scale()
            .iter()
            .position(|level| level.eq_ignore_ascii_case(first_word))
    }
}
