//! What markers do to a review, beyond the checks: they answer seats' findings, and one that the
//! change adds is a claim that nobody has verified.

use crate::code::change::Lines;
use crate::code::finding::{Finding, Override, Severity};
use crate::code::text::shortened;
use crate::record::{Rejected, Unverified};

/// Takes out of `findings` those that a marker for their gate answers.
pub fn apply(findings: &mut Vec<Finding>, markers: &mut [Override]) -> Vec<Rejected> {
    for marker in markers.iter_mut().filter(|marker| marker.added) {
        if findings
            .iter()
            .any(|it| it.severity == Severity::Critical && answers(marker, it))
        {
            marker.honoured = false;
        }
    }
    let is_silenced =
        |finding: &mut Finding| markers.iter().any(|it| it.honoured && answers(it, finding));
    findings
        .extract_if(.., is_silenced)
        .map(|it| Rejected::of(it, "an override answers it"))
        .collect()
}

/// One item for each marker that the change adds and that is honoured.
pub fn unverified(markers: &[Override]) -> impl Iterator<Item = Unverified> {
    markers.iter().filter(|it| it.added && it.honoured).map(|Override { path, line, text, .. }| {
        let text = shortened(text, 200);
        Unverified::about(
            Unverified::MARKER,
            format!("The change exempts itself at {path}:{line}; check that the reason holds: {text}"),
        )
    })
}

/// Whether a marker names the finding's gate, and stands on or directly above it.
fn answers(marker: &Override, finding: &Finding) -> bool {
    let (Some(gate), Some(lines)) = (finding.gate, finding.location.lines()) else {
        return false;
    };
    let site = Lines::new(lines.first.saturating_sub(1), lines.last);
    marker.gate == Some(gate)
        && marker.path == finding.location.path
        && site.overlaps(Lines::one(marker.line))
}
