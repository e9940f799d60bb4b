//! Which findings fail the run, as the user chooses with `--fail-on`.
//!
//! The doc comments of the variants are their text in `--help`.

use serde::Deserialize;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::code::finding::{Finding, Severity};
use crate::skills::{Grade, SkillFinding};

/// What makes a code review exit 1.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    Deserialize,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(try_from = "String")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = unknown_level)]
pub enum FailOn {
    /// A finding that is medium or worse
    #[default]
    NeedsFixes,
    /// A finding that is high or worse
    Blocked,
    /// A check's finding that is high or worse
    Checks,
    /// A check's finding, or a reproduced one, that is medium or worse
    Proven,
    /// Nothing
    Never,
}

/// What makes a skill review exit 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum SkillFailOn {
    /// NEEDS-WORK or BLOCKED
    #[default]
    #[strum(to_string = "needs-work", serialize = "needs-fixes")]
    NeedsWork,
    Blocked,
    /// A major or a blocker of the safety scan
    Safety,
    Never,
}

impl FailOn {
    /// Whether this finding fails the run.
    pub fn fails(self, finding: &Finding) -> bool {
        match self {
            Self::NeedsFixes => finding.severity >= Severity::Medium,
            Self::Blocked => finding.severity >= Severity::High,
            Self::Checks => finding.severity >= Severity::High && !finding.source.is_seat(),
            Self::Proven => {
                let has_evidence = !finding.source.is_seat() || finding.is_proven();
                finding.severity >= Severity::Medium && has_evidence
            }
            Self::Never => false,
        }
    }

    /// Whether an unmet criterion of this severity fails the run.
    pub fn fails_unmet(self, severity: Severity) -> bool {
        match self {
            Self::NeedsFixes => true,
            Self::Blocked => severity >= Severity::High,
            // A seat judges the criteria, and no check does.
            Self::Checks | Self::Proven | Self::Never => false,
        }
    }
}

impl SkillFailOn {
    /// Whether this finding fails the run.
    pub fn fails(self, finding: &SkillFinding) -> bool {
        match self {
            Self::NeedsWork => finding.severity >= Grade::Major,
            Self::Blocked => finding.severity == Grade::Blocker,
            Self::Safety => finding.severity >= Grade::Major && finding.hazard.is_some(),
            Self::Never => false,
        }
    }
}

impl TryFrom<String> for FailOn {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

fn unknown_level(word: &str) -> String {
    format!("`{word}` is not one of needs-fixes, blocked, checks, never")
}
