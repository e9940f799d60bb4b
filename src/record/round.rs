//! What a review knows of earlier rounds, and what it leaves for the next.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::finding::AcceptedFinding;

/// A re-review's account of the round before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    /// From 2.
    pub number: u32,
    /// Each finding of the last round, and any older one that is back.
    pub earlier: Vec<Earlier>,
    /// The ids of the findings that no earlier round had.
    pub new: Vec<String>,
    /// New nits on code that an earlier round read. They do not count.
    pub deferred: Vec<AcceptedFinding>,
    /// The round since which gate G5 has passed on the very same regexes and files.
    pub g5_unchanged_since: Option<u32>,
}

// A finding of an earlier round, and what became of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Earlier {
    pub disposition: Disposition,
    pub evidence: String,
    /// Its id in this review, if it still counts.
    pub now: Option<String>,
    /// For a check's finding that is resolved only because its code moved: the new path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// As the earlier round had it.
    #[serde(flatten)]
    pub finding: AcceptedFinding,
}

// What became of a finding of an earlier round.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Disposition {
    Resolved,
    Outstanding,
    /// It had been resolved.
    Regressed,
}

/// What `--since` needs of this review, beyond its findings. It holds digests, and no code.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Memory {
    /// Each file that a seat read.
    pub files: BTreeMap<String, Seen>,
    /// The findings that rounds before the last one resolved.
    pub closed: Vec<AcceptedFinding>,
    /// The digest of the regexes that gate G5 ran, and of their targets.
    pub regexes: Option<String>,
    /// The fingerprints of the findings whose code was edited after a seat last saw it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<String>,
    /// The fingerprints of the resolved findings whose code is gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<String>,
    /// The highest number that any round has put in a finding's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_id: Option<u64>,
}

// The state of a file when a seat last read it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Seen {
    pub digest: String,
    /// A short mark for each added line, run together.
    pub lines: String,
    /// Its mode, such as that of a script.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub mode: String,
    /// The line of the base at which each edit starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<u32>,
    /// A digest of each paragraph of its edits, run together.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub passages: String,
    /// The digest of all else that shaped the reading, such as the base, the rules and the model.
    #[serde(default)]
    pub context: String,
}

/// A finding that the user has set aside until its code changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dismissal {
    /// `D1`, `D2`, … within a repository.
    pub dismissal: String,
    pub reason: String,
    #[serde(flatten)]
    pub finding: AcceptedFinding,
}

impl Disposition {
    /// The disposition as records and reports spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Memory {
    /// Whether there is nothing to remember.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Round {
    /// Whether the finding with this id is new in this round, or has come back.
    pub fn is_new_or_regressed(&self, id: &String) -> bool {
        let has_regressed = |earlier: &Earlier| {
            earlier.disposition == Disposition::Regressed && earlier.now.as_ref() == Some(id)
        };
        self.new.contains(id) || self.earlier.iter().any(has_regressed)
    }
}
