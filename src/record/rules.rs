//! The part of the record that tells which repository rules were applied.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contract::Contract;
use crate::checks::{RuleProposal, ScoreTable};

/// Which rules a review applied, and what its seats would add to them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RulesRecord {
    /// Only under `rules` were the baseline and whole files part of the review.
    pub reviewed_under: Contract,
    pub files: Vec<String>,
    /// The root's own.
    pub score_table: Option<ScoreTable>,
    pub delta: Vec<RuleProposal>,
    pub questions: Vec<String>,
}
