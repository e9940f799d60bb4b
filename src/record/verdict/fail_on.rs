//! Which findings fail the run.

use std::str::FromStr;

use serde::Deserialize;

use crate::code::finding::{Finding, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize, clap::ValueEnum)]
#[serde(try_from = "String")]
pub enum FailOn {
    /// A finding that is medium or worse
    #[default]
    NeedsFixes,
    /// A finding that is high or worse
    Blocked,
    /// A check's finding that is high or worse
    Checks,
    /// Nothing
    Never,
}

impl FailOn {
    /// Whether an unmet criterion of this severity does. It is a seat's judgement, and no check's.
    pub fn fails_unmet(self, severity: Severity) -> bool {
        self == Self::NeedsFixes || self == Self::Blocked && severity >= Severity::High
    }

    pub fn fails(self, finding: &Finding) -> bool {
        match self {
            Self::NeedsFixes => finding.severity >= Severity::Medium,
            Self::Blocked => finding.severity >= Severity::High,
            Self::Checks => finding.severity >= Severity::High && !finding.source.is_seat(),
            Self::Never => false,
        }
    }
}

impl FromStr for FailOn {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        clap::ValueEnum::from_str(word, true)
            .map_err(|_| format!("`{word}` is not one of needs-fixes, blocked, checks, never"))
    }
}

impl TryFrom<String> for FailOn {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}
