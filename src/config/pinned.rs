//! The settings that decide what a review finds, apart from those that say who is asked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::layer::{CheckLevel, ConfigLayer};
use crate::code::finding::Severity;
use crate::record::{Contract, Tier};

/// The settings that a loop keeps from its start, so that no later flag, variable or edit lowers
/// the bar. They are stored in its ledger.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct PinnedSettings {
    contract: Option<Contract>,
    tier: Option<Tier>,
    max_tier: Option<Tier>,
    sensitive: Vec<String>,
    exclude: Vec<String>,
    /// The severity of each check that is configured. `None` turns the check off.
    checks: BTreeMap<String, Option<Severity>>,
    file_bytes: Option<u64>,
}

impl ConfigLayer {
    /// The settings of this layer that a loop pins.
    pub fn pinned(&self) -> PinnedSettings {
        let checks = self.checks.iter();
        PinnedSettings {
            contract: self.contract,
            tier: self.tier,
            max_tier: self.max_tier,
            sensitive: self.sensitive.clone(),
            exclude: self.exclude.clone(),
            checks: checks.map(|(id, level)| (id.clone(), level.0)).collect(),
            file_bytes: self.limits.file_bytes,
        }
    }

    /// This layer with the pinned settings in place of its own, even where those are unset.
    #[must_use]
    pub fn with_pinned(mut self, pinned: &PinnedSettings) -> Self {
        let checks = pinned.checks.iter();
        self.contract = pinned.contract;
        self.tier = pinned.tier;
        self.max_tier = pinned.max_tier;
        self.sensitive = pinned.sensitive.clone();
        self.exclude = pinned.exclude.clone();
        self.checks = checks
            .map(|(id, &level)| (id.clone(), CheckLevel(level)))
            .collect();
        self.limits.file_bytes = pinned.file_bytes;
        self
    }
}
