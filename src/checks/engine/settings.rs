//! What the user asked of the checks.

use std::collections::BTreeMap;

use super::markers::Marker;
use crate::code::finding::Severity;
use crate::code::text::Text;

/// The settings of a run of the checks.
#[derive(Debug, Clone, Default)]
pub struct CheckSettings {
    /// The configured severities, by check id. A check that is not listed picks its own.
    pub levels: BTreeMap<String, CheckSeverity>,
    pub overrides: OverridePolicy,
    /// The committed versions of the files that are read whole, by path. Every line of such a file
    /// looks added, but a marker that is committed does not count as added.
    pub committed: BTreeMap<String, Text>,
}

/// What the configuration sets for one check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckSeverity {
    /// The check does not run.
    Off,
    /// Every finding gets this severity. Below `high`, none trips a gate.
    At(Severity),
}

/// How far a marker is trusted when the change itself adds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum OverridePolicy {
    /// It silences anything but a critical finding.
    #[default]
    Honour,
    /// It is listed, but silences nothing.
    Strict,
    /// It silences anything. This is for old code, whose markers only look added.
    Trust,
}

impl CheckSettings {
    /// Whether the check with this id is to run.
    pub(crate) fn is_on(&self, check_id: &str) -> bool {
        self.levels.get(check_id) != Some(&CheckSeverity::Off)
    }

    /// The severity that is configured for a check, or else the one that the check picked.
    pub(crate) fn severity(&self, check_id: &str, picked: Severity) -> Severity {
        match self.levels.get(check_id) {
            Some(&CheckSeverity::At(severity)) => severity,
            Some(CheckSeverity::Off) | None => picked,
        }
    }

    /// Whether the change itself adds this marker to the file at `path`.
    pub(super) fn is_added(&self, path: &str, marker: &Marker) -> bool {
        let is_committed = self
            .committed
            .get(path)
            .is_some_and(|text| text.as_str().contains(&marker.text));
        marker.is_added && !is_committed
    }

    /// Whether this marker may silence a finding of this severity.
    pub(super) fn honours(&self, path: &str, marker: &Marker, severity: Severity) -> bool {
        match self.overrides {
            OverridePolicy::Honour => severity < Severity::Critical || !self.is_added(path, marker),
            OverridePolicy::Strict => !marker.is_added,
            OverridePolicy::Trust => true,
        }
    }
}
