//! Takes the findings that the user dismissed out of the tally.

use super::matching::{Traced, pair};
use super::trace::Tracer;
use crate::code::error::Result;
use crate::code::finding::{Severity, Source};
use crate::record::{Dismissal, Note, Review};

/// A dismissal holds only while its code is as it was. None holds for a failing `--verify`, since the
/// next failure would look the same.
pub fn set_aside(
    review: &mut Review,
    mut dismissals: Vec<Dismissal>,
    tracer: &Tracer,
) -> Result<()> {
    let has_findings = |path: &str| review.findings.iter().any(|it| it.path() == path);
    let change = &tracer.loaded.change;
    dismissals.retain(|it| {
        has_findings(
            change
                .file(it.finding.path())
                .map_or(it.finding.path(), |file| &file.path),
        )
    });
    dismissals.retain(|it| it.finding.finding.source != Source::Verify);
    let traced = tracer.trace(dismissals.iter().map(|it| &it.finding), None)?;
    let mut taken = vec![false; review.findings.len()];
    let pairs = pair(
        &traced,
        &review.findings,
        &mut taken,
        &[Traced::is_restated_by],
    );
    for (dismissal, at) in dismissals.into_iter().zip(pairs) {
        let Some(at) = at else { continue };
        let mut finding = review.findings[at].clone();
        // To wave a small point through is not to accept a blocker.
        if finding.severity() >= Severity::High && dismissal.finding.severity() < Severity::High {
            taken[at] = false;
            continue;
        }
        let Dismissal {
            dismissal: id,
            reason,
            ..
        } = &dismissal;
        let text = format!(
            "{} ({}) is dismissed as {id}: {reason}",
            finding.title(),
            finding.finding.location
        );
        review.notes.push(Note::about("dismissed", text));
        finding.id = dismissal.finding.id.clone();
        review.dismissed.push(Dismissal {
            finding,
            ..dismissal
        });
    }
    let mut taken = taken.into_iter();
    review.findings.retain(|_| taken.next() != Some(true));
    Ok(())
}
