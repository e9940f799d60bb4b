//! A finding about a skill, in the words of the skill contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Severity;
use crate::code::text::estimate_tokens;

/// The contract's severities. Greater is worse.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Polish,
    Minor,
    Major,
    Blocker,
}

/// Which part of the safety scan a finding belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hazard {
    /// Instructions that are hidden from the reader, or turned against the user. Scores 0.
    Concealment,
    /// A destructive operation with no guard.
    Destructive,
    /// Any other danger, such as a hidden channel that directs nothing.
    Other,
}

/// One of the contract's ten dimensions, from 1.
pub type Dimension = u8;

pub const DIMENSIONS: [&str; 10] = [
    "Loading & portability",
    "Discoverability",
    "Scope & boundaries",
    "Agent-behavior simulation & safety",
    "Form matches failure",
    "Discipline enforcement",
    "Token efficiency",
    "Examples & structure",
    "Testing evidence",
    "Plugin-level review",
];

/// A defect of a skill or a plugin. Its texts are plain, but for `code spans`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SkillFinding {
    pub severity: Grade,
    pub dimension: Dimension,
    /// The short name of what it breaks, such as `broken reference`.
    pub rule: String,
    /// From the package's folder while it is checked, and from the working folder in a record.
    pub path: String,
    /// `None` for a whole or missing file.
    pub line: Option<u32>,
    /// What goes wrong.
    pub issue: String,
    pub fix: String,
    /// Verbatim quotes, with invisible text decoded.
    pub evidence: Vec<String>,
    pub hazard: Option<Hazard>,
    /// The tokens that the fix cuts. Set whenever it says to cut or remove something.
    pub waste: usize,
    /// The seat that proposed it; `None` for a check.
    pub seat: Option<String>,
}

/// Something that was not examined.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NotReviewed {
    pub path: Option<String>,
    pub reason: String,
    /// Whether it could run, or was asked for, and so makes the review incomplete.
    pub incomplete: bool,
}

impl Grade {
    pub const ALL: [Self; 4] = [Self::Blocker, Self::Major, Self::Minor, Self::Polish];

    pub fn name(self) -> &'static str {
        match self {
            Self::Polish => "polish",
            Self::Minor => "minor",
            Self::Major => "major",
            Self::Blocker => "blocker",
        }
    }

    /// As which it is vetted: what holds a skill back gets the protection of a blocker.
    pub fn for_seats(self) -> Severity {
        match self {
            Self::Polish => Severity::Low,
            Self::Minor => Severity::Medium,
            Self::Major => Severity::High,
            Self::Blocker => Severity::Critical,
        }
    }

    /// On the one scale of a code review, where `medium` is the least that holds a change up.
    pub fn severity(self) -> Severity {
        match self {
            Self::Polish | Self::Minor => Severity::Low,
            Self::Major => Severity::Medium,
            Self::Blocker => Severity::High,
        }
    }
}

impl SkillFinding {
    pub fn new(
        (dimension, rule): (Dimension, &str),
        severity: Grade,
        (path, line): (&str, Option<u32>),
        issue: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            dimension,
            rule: rule.to_owned(),
            path: path.to_owned(),
            line,
            issue: issue.into(),
            fix: fix.into(),
            evidence: Vec::new(),
            hazard: None,
            waste: 0,
            seat: None,
        }
    }

    #[must_use]
    pub fn quoting(mut self, quote: impl Into<String>) -> Self {
        self.evidence.push(quote.into());
        self
    }

    #[must_use]
    pub fn hazard(self, hazard: Hazard) -> Self {
        Self {
            hazard: Some(hazard),
            ..self
        }
    }

    /// Its fix cuts this many bytes.
    #[must_use]
    pub fn cutting(self, bytes: usize) -> Self {
        Self {
            waste: estimate_tokens(bytes).max(1),
            ..self
        }
    }
}
