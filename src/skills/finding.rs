//! A finding about a skill, in the words of the skill contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::dimension::Dimension;
use crate::code::finding::Severity;
use crate::code::text::estimate_tokens;

/// The contract's severities. Greater is worse.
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

/// The rule that a finding breaks: its dimension and its short name.
pub type SkillRule<'a> = (Dimension, &'a str);

/// Where a finding is: a path, and a line unless it is about the whole file.
pub type FileLine<'a> = (&'a str, Option<u32>);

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
    /// Every grade, worst first.
    pub const ALL: [Self; 4] = [Self::Blocker, Self::Major, Self::Minor, Self::Polish];

    /// The grade as reports and replies spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The severity at which a finding of this grade is vetted. A major finding holds a skill back,
    /// so it is as hard to dismiss as a blocker of a code review.
    pub fn vetting_severity(self) -> Severity {
        match self {
            Self::Polish => Severity::Low,
            Self::Minor => Severity::Medium,
            Self::Major => Severity::High,
            Self::Blocker => Severity::Critical,
        }
    }

    /// The severity that a finding of this grade has in a code review, where `medium` is the least
    /// that holds a change up.
    pub fn severity(self) -> Severity {
        match self {
            Self::Polish | Self::Minor => Severity::Low,
            Self::Major => Severity::Medium,
            Self::Blocker => Severity::High,
        }
    }
}

impl SkillFinding {
    /// A check's finding, with no evidence, hazard or waste yet.
    pub fn new(
        (dimension, rule): SkillRule,
        severity: Grade,
        (path, line): FileLine,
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

    /// Adds a quote to the evidence.
    #[must_use]
    pub fn quoting(mut self, quote: impl Into<String>) -> Self {
        self.evidence.push(quote.into());
        self
    }

    /// Files the finding under a part of the safety scan.
    #[must_use]
    pub fn hazard(mut self, hazard: Hazard) -> Self {
        self.hazard = Some(hazard);
        self
    }

    /// Records that the fix cuts this many bytes.
    #[must_use]
    pub fn cutting(mut self, bytes: usize) -> Self {
        self.waste = estimate_tokens(bytes).max(1);
        self
    }
}
