//! A hit, with what the engine knows about where it lies.

use super::check::Check;
use super::hit::Hit;
use super::markers::Markers;
use super::settings::CheckSettings;
use super::source::ParsedSource;
use crate::code::finding::{Finding, Location, Severity, Source};

/// A hit on either side of a change, with all that is needed to judge it once its file is closed.
#[derive(Debug)]
pub(super) struct LocatedHit {
    pub check: &'static Check,
    pub hit: Hit,
    /// The index of its file in the change.
    pub file: usize,
    /// The name of the function or type that holds it.
    pub definition: Option<String>,
    /// Whether an edit lies within its extent.
    pub is_touched: bool,
    /// The markers that answer it, as indexes into its file's markers.
    pub markers: Vec<usize>,
}

impl LocatedHit {
    /// Locates a hit in `source`, which is the change's file number `file` and has these `markers`.
    pub fn new(
        check: &'static Check,
        hit: Hit,
        source: &ParsedSource,
        file: usize,
        markers: &Markers,
    ) -> Self {
        let answering = markers
            .near(&hit)
            .filter(|&index| check.is_answered_by(&markers.all[index], &hit))
            .collect();
        Self {
            check,
            file,
            definition: source.definition_at(hit.lines.first),
            is_touched: source.touches(hit.extent),
            markers: answering,
            hit,
        }
    }

    /// The finding for this hit in the file at `path`.
    pub fn into_finding(self, path: &str, settings: &CheckSettings) -> Finding {
        let Self { check, hit, .. } = self;
        let severity = settings.severity(check.id, hit.severity);
        // The configuration can take a finding out of a gate, but cannot put one in.
        let trips_gate = severity >= Severity::High && hit.severity >= Severity::High;
        Finding {
            gate: if trips_gate { check.gate } else { None },
            category: check.category,
            confidence: hit.confidence,
            definition: self.definition,
            impact: hit.message.impact.to_owned(),
            fix: hit.message.fix.to_owned(),
            secret_digest: hit.secret_digest,
            ..Finding::new(
                Source::Check(check.id.to_owned()),
                severity,
                Location::at(path, hit.lines),
                hit.message.title,
            )
        }
    }
}
