//! The settings that decide what a review finds, apart from those that say who is asked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layer::{CheckLevel, ConfigLayer};
use crate::code::finding::Severity;
use crate::record::{Contract, Tier};

/// Kept from the start of a loop, so that no later flag, variable or edit lowers the bar.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct PinnedSettings {
    contract: Option<Contract>,
    tier: Option<Tier>,
    max_tier: Option<Tier>,
    sensitive: Vec<String>,
    exclude: Vec<String>,
    checks: BTreeMap<String, Option<Severity>>,
    file_bytes: Option<u64>,
}

impl ConfigLayer {
    pub fn standards(&self) -> PinnedSettings {
        let Self {
            contract,
            tier,
            max_tier,
            sensitive,
            exclude,
            checks,
            limits,
            ..
        } = self.clone();
        let checks = checks
            .into_iter()
            .map(|(id, level)| (id, level.0))
            .collect();
        PinnedSettings {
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
    pub fn held_to(mut self, standards: &PinnedSettings) -> Self {
        let PinnedSettings {
            contract,
            tier,
            max_tier,
            sensitive,
            exclude,
            checks,
            file_bytes,
        } = standards.clone();
        self.limits.file_bytes = file_bytes;
        let checks = checks
            .into_iter()
            .map(|(id, level)| (id, CheckLevel(level)))
            .collect();
        Self {
            contract,
            tier,
            max_tier,
            sensitive,
            exclude,
            checks,
            ..self
        }
    }

    /// The same settings, with nobody to ask.
    #[must_use]
    pub fn without_models(self) -> Self {
        Self {
            model: None,
            seat_command: None,
            collect_model: None,
            refute_model: None,
            ..self
        }
    }
}
