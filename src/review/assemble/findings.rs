//! Turns the findings of every source into the review's own: merged, quoted, ranked and numbered.

use std::cmp::Reverse;

use super::markers;
use super::sources::FindingSources;
use crate::code::error::Result;
use crate::code::finding::{Finding, Fingerprints, Severity};
use crate::history::{Tracer, quote};
use crate::record::{AcceptedFinding, Note, Review};
use crate::vet::merge_duplicates;

/// Where a check's finding, or one that no refuter weighed, ranks among those of its severity.
const UNJUDGED_WORTH: u8 = 7;

/// Takes every source's findings, but for those that a marker answers. The review gets the markers,
/// and all that was rejected.
pub(super) fn gather(sources: &mut FindingSources, review: &mut Review) -> Vec<Finding> {
    let checked = &mut sources.checked;
    let mut from_seats = Vec::new();
    if let Some(model) = sources.from_model {
        from_seats = model.vetted.all_findings();
        review.rejected.clone_from(&model.vetted.rejected);
    }
    review.rejected.append(&mut checked.silenced);

    // The checks have applied the markers to their own findings.
    let all_markers = &mut checked.results.overrides;
    review
        .rejected
        .extend(markers::apply(&mut from_seats, all_markers));
    review.unverified.extend(markers::unverified(all_markers));
    review.overrides.append(all_markers);

    let mut all = std::mem::take(&mut checked.results.findings);
    all.append(&mut checked.external.findings);
    all.append(&mut from_seats);
    all
}

/// Gives the review the findings that count, with duplicates merged. One that is too old to count
/// becomes a note.
pub(super) fn accept(findings: Vec<Finding>, review: &mut Review, tracer: &Tracer) -> Result<()> {
    let mut counted = Vec::new();
    for finding in findings {
        if review.contract.ignores_as_old(&finding, tracer.change) {
            review.notes.push(Note::predates(&finding));
        } else {
            counted.push(finding);
        }
    }
    review.findings = with_quotes(merge_duplicates(counted).folded(), tracer)?;
    Ok(())
}

/// Puts the worst first, and of one severity the proven first. Then it numbers them.
pub(super) fn rank(findings: &mut [AcceptedFinding]) {
    findings.sort_by_key(|accepted| {
        let finding = &accepted.finding;
        // What its reviewer called `low` comes after what only a refuter did.
        let is_own_low = finding.severity == Severity::Low && finding.source.is_seat();
        let worth = finding
            .worth
            .unwrap_or(if is_own_low { 0 } else { UNJUDGED_WORTH });
        Reverse((accepted.severity(), finding.is_proven(), worth))
    });
    for (number, accepted) in (1..).zip(findings) {
        accepted.id = format!("F{number}");
    }
}

/// Quotes and fingerprints the findings, in the order of the files. They have no ids yet.
fn with_quotes(mut findings: Vec<Finding>, tracer: &Tracer) -> Result<Vec<AcceptedFinding>> {
    findings.sort_by(|one, other| one.location.cmp(&other.location));
    let files = tracer.files(findings.iter().map(|finding| &*finding.location.path))?;
    let mut fingerprints = Fingerprints::default();
    let mut accepted = Vec::with_capacity(findings.len());
    for finding in findings {
        let file = files.get(&finding.location.path);
        let quote = file.and_then(|file| quote(file, &finding.location));
        accepted.push(AcceptedFinding {
            id: String::new(),
            fingerprint: fingerprints.next(&finding, quote.as_deref()),
            finding,
            quote,
        });
    }
    Ok(accepted)
}
