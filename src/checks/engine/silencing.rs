//! Applies a file's markers to its hits: which hits become findings, and which markers are listed.

use super::check::Check;
use super::located_hit::LocatedHit;
use super::markers::Marker;
use super::per_file::CheckedMarker;
use super::results::CheckResults;
use super::settings::CheckSettings;
use crate::code::finding::{Override, Severity};

/// Takes the hits of one file one by one, and keeps track of what each marker did.
pub(super) struct Silencer<'a> {
    path: &'a str,
    settings: &'a CheckSettings,
    markers: Vec<MarkerUse>,
    results: CheckResults,
}

/// A marker, and what it has done so far.
struct MarkerUse {
    marker: Marker,
    hit_if_unused: Option<LocatedHit>,
    /// The check of the last hit that it answered.
    answered: Option<&'static Check>,
    /// Whether a hit that it answered became a finding all the same.
    was_refused: bool,
}

impl<'a> Silencer<'a> {
    /// A silencer for the file at `path`, which has these `markers`.
    pub fn new(path: &'a str, markers: Vec<CheckedMarker>, settings: &'a CheckSettings) -> Self {
        let markers = markers.into_iter().map(|checked| MarkerUse {
            marker: checked.marker,
            hit_if_unused: checked.hit_if_unused,
            answered: None,
            was_refused: false,
        });
        Self {
            path,
            settings,
            markers: markers.collect(),
            results: CheckResults::default(),
        }
    }

    /// Takes a hit that the base had too. It is no finding, but a new marker for it is listed.
    pub fn add_old(&mut self, hit: &LocatedHit) {
        tracing::trace!(
            path = self.path,
            line = hit.hit.lines.first,
            check = hit.check.id,
            "a hit is not reported, since the base had it too"
        );
        for &index in &hit.markers {
            let usage = &mut self.markers[index];
            if usage.marker.is_added {
                usage.answered = Some(hit.check);
            }
        }
    }

    /// Takes a hit that the change brings in. It is a finding unless a marker silences it.
    pub fn add_new(&mut self, mut hit: LocatedHit) {
        // If checking this file failed, its markers were lost, and silence no cross-file hit.
        hit.markers.retain(|&index| index < self.markers.len());
        let severity = self.settings.severity(hit.check.id, hit.hit.severity);
        let is_silenced = hit.markers.iter().any(|&index| {
            let marker = &self.markers[index].marker;
            self.settings.honours(self.path, marker, severity)
        });
        for &index in &hit.markers {
            let usage = &mut self.markers[index];
            usage.answered = Some(hit.check);
            usage.was_refused |= !is_silenced;
        }
        if !is_silenced {
            let finding = hit.into_finding(self.path, self.settings);
            self.results.findings.push(finding);
        }
    }

    /// The file's findings, with its markers: those that are in use are listed, and an unused one
    /// may be a finding itself.
    pub fn finish(self, catalogue: &[&'static Check]) -> CheckResults {
        let mut results = self.results;
        for usage in self.markers {
            if usage.answered.is_some() || is_new_override_for_models(&usage.marker, catalogue) {
                let listed = usage.into_override(self.path, self.settings);
                results.overrides.push(listed);
            } else if let Some(hit) = usage.hit_if_unused {
                let finding = hit.into_finding(self.path, self.settings);
                results.findings.push(finding);
            }
        }
        results
    }
}

impl MarkerUse {
    fn into_override(self, path: &str, settings: &CheckSettings) -> Override {
        let marker = self.marker;
        // Two gates share an override id, so the check says which one is meant.
        let check_gate = self.answered.and_then(|check| check.gate);
        Override {
            gate: marker.gate().map(|named| check_gate.unwrap_or(named)),
            check: self.answered.map_or("", |check| check.id).to_owned(),
            path: path.to_owned(),
            line: marker.line,
            honoured: !self.was_refused && settings.honours(path, &marker, Severity::Low),
            added: settings.is_added(path, &marker),
            text: marker.text,
        }
    }
}

/// Whether the change adds it to override a gate that no check decides, but only a model.
fn is_new_override_for_models(marker: &Marker, catalogue: &[&'static Check]) -> bool {
    marker.is_added
        && marker.has_reason
        && marker.gate().is_some()
        && !catalogue.iter().any(|check| check.is_named_by(marker))
}
