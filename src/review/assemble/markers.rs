//! What markers do to a review, beyond the checks: they answer seats' findings, and one that the
//! change adds is a claim that nobody has verified.

use crate::code::change::Lines;
use crate::code::finding::{Finding, Override, Severity};
use crate::code::text::shortened;
use crate::record::{Rejected, Unverified};

/// How much of a marker's text a record quotes.
const MAX_QUOTED_CHARS: usize = 200;

/// Takes out of `findings` those that a marker for their gate answers. A marker that the change itself
/// adds is not honoured if it would answer a critical finding.
pub(super) fn apply(findings: &mut Vec<Finding>, markers: &mut [Override]) -> Vec<Rejected> {
    for marker in markers.iter_mut().filter(|marker| marker.added) {
        let mut answered = findings.iter().filter(|finding| answers(marker, finding));
        if answered.any(|finding| finding.severity == Severity::Critical) {
            marker.honoured = false;
        }
    }
    let mut rejected = Vec::new();
    for finding in std::mem::take(findings) {
        let mut honoured = markers.iter().filter(|marker| marker.honoured);
        if honoured.any(|marker| answers(marker, &finding)) {
            rejected.push(Rejected::new(finding, "an override answers it"));
        } else {
            findings.push(finding);
        }
    }
    rejected
}

/// One item for each marker that the change adds and that is honoured.
pub(super) fn unverified(markers: &[Override]) -> Vec<Unverified> {
    let mut items = Vec::new();
    for marker in markers
        .iter()
        .filter(|marker| marker.added && marker.honoured)
    {
        let text = format!(
            "The change exempts itself at {}:{}; check that the reason holds: {}",
            marker.path,
            marker.line,
            shortened(&marker.text, MAX_QUOTED_CHARS)
        );
        items.push(Unverified::about(Unverified::MARKER, text));
    }
    items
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
