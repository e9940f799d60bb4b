//! The settings that decide what a review finds, apart from those that say who is asked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CheckLevel, Layer};
use crate::finding::Severity;
use crate::triage::Tier;
use crate::verdict::Contract;

/// Kept from the start of a loop, so that no later flag, variable or edit lowers the bar.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Standards {
    contract: Option<Contract>,
    tier: Option<Tier>,
    max_tier: Option<Tier>,
    sensitive: Vec<String>,
    exclude: Vec<String>,
    checks: BTreeMap<String, Option<Severity>>,
    file_bytes: Option<u64>,
}

impl Layer {
    pub fn standards(&self) -> Standards {
        let Self { contract, tier, max_tier, sensitive, exclude, checks, limits, .. } =
            self.clone();
        let checks = checks.into_iter().map(|(id, level)| (id, level.0)).collect();
        Standards {
            contract,
            tier,
            max_tier,
            sensitive,
            exclude,
            checks,
            file_bytes: limits.file_bytes,
        }
    }

    #[must_use]
    pub fn held_to(mut self, standards: &Standards) -> Self {
        let Standards { contract, tier, max_tier, sensitive, exclude, checks, file_bytes } =
            standards.clone();
        self.limits.file_bytes = file_bytes;
        let checks = checks.into_iter().map(|(id, level)| (id, CheckLevel(level))).collect();
        Self { contract, tier, max_tier, sensitive, exclude, checks, ..self }
    }

    /// The same settings, with nobody to ask.
    #[must_use]
    pub fn without_models(self) -> Self {
        Self { model: None, seat_command: None, collect_model: None, refute_model: None, ..self }
    }
}
