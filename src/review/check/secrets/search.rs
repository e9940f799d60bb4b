//! Runs the search that suits the change, and hands on what it found.

use super::exposures::{ExposureSet, MAX_PER_SEVERITY};
use super::patch::search_patch;
use super::repository::search_repository;
use crate::checks::{CheckSettings, Exposure};
use crate::code::change::Change;
use crate::code::mask::Masker;
use crate::record::Unverified;
use crate::review::check::external::ExternalFindings;
use crate::review::load::PinnedChange;

/// A finished search for the secrets in commits and large files.
pub struct SecretSearch {
    found: ExposureSet,
    /// Why some places could not be searched.
    gaps: Vec<String>,
}

impl SecretSearch {
    /// Searches. It never fails: what cannot be read is declared with the findings.
    pub fn run(pinned: &PinnedChange) -> Self {
        let change = &pinned.change;
        let (found, gaps) = match pinned.trees() {
            Some(trees) => search_repository(trees, change, pinned.config.sizes.file_bytes),
            None => (search_patch(&pinned.unshown, change), Vec::new()),
        };
        Self { found, gaps }
    }

    /// Has `masker` learn every value, even those that are not worth a finding.
    pub fn teach(&self, masker: &mut Masker, change: &Change) {
        masker.learn_all(&self.found.to_mask, change);
        for needle in self.found.by_needle.keys() {
            masker.learn(needle);
        }
    }

    /// The findings, and what was not searched. There are none if the check for secrets is off.
    pub fn into_findings(mut self, settings: &CheckSettings) -> ExternalFindings {
        let mut external = ExternalFindings::default();
        if !Exposure::is_check_on(settings) {
            return external;
        }
        if self.found.is_truncated {
            let gap = format!("it stops at {MAX_PER_SEVERITY} of one severity");
            self.gaps.push(gap);
        }
        for gap in self.gaps {
            let text =
                format!("Commits and large files were not fully searched for secrets: {gap}.");
            external.unverified.push(Unverified::new(text));
        }
        for exposure in self.found.by_needle.into_values() {
            external.findings.push(exposure.into_finding(settings));
        }
        external
    }
}
