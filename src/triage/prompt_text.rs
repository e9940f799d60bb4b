//! Every phrase of triage that goes into a prompt. The rest of what a model is told is in
//! `seats/prompts`.

use super::lens::Lens;

impl Lens {
    /// What to look for, in a few words for a prompt.
    pub fn hint(self) -> &'static str {
        match self {
            Self::General => "wrong or unsafe behaviour",
            Self::TechnicalCoverage => "risky behaviour that no test would catch",
            Self::SilentFailures => "failures that pass for success",
            Self::Types => "types that no longer fit their data",
            Self::Cleanup => "code left unused or doubled",
            Self::Comments => "docs that the code contradicts",
        }
    }
}
