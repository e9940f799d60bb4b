//! The four contracts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A playbook, a verdict formula and a Markdown layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, clap::ValueEnum)]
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
