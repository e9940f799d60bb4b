//! Dismissals: making one, taking one back, and taking the dismissed findings out of the tally.

use super::matching::{Traced, pair};
use super::trace::Tracer;
use crate::code::error::{Error, Result};
use crate::code::finding::{Severity, Source};
use crate::code::mask::Masker;
use crate::record::{Dismissal, Note, Review};
use crate::store::Store;

/// Dismisses the review's finding with this id, in place of any earlier dismissal of it.
pub fn dismiss(store: &Store, review: &Review, id: &str, reason: &str) -> Result<Dismissal> {
    if reason.trim().is_empty() {
        return Err(Error::usage(
            "the reason is blank",
            "say why the finding is no defect",
        ));
    }
    let Some(finding) = review.findings.iter().find(|finding| finding.id == id) else {
        let cause = format!("that review has no finding {id}");
        return Err(Error::usage(cause, "`proofmark history show` prints it"));
    };
    if finding.finding.source == Source::Verify {
        let cause = format!("{id} is a failing command, which cannot be dismissed");
        return Err(Error::usage(
            cause,
            "fix what fails, or review without `--verify`",
        ));
    }
    store.edit_dismissals(|all| {
        all.dismissals.retain(|earlier| {
            earlier.finding.fingerprint != finding.fingerprint
                || earlier.finding.title() != finding.title()
        });
        all.made += 1;
        let dismissal = Dismissal {
            dismissal: format!("D{}", all.made),
            reason: Masker::default().mask(reason.trim()).into_owned(),
            finding: finding.clone(),
        };
        all.dismissals.push(dismissal.clone());
        Ok(dismissal)
    })
}

/// Takes back the dismissal with this id, or else that of the finding which has this id in `review`.
pub fn undo_dismissal(store: &Store, id: &str, review: Option<&Review>) -> Result<Dismissal> {
    let fingerprint = review.and_then(|review| {
        let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
        let finding = dismissed
            .chain(&review.findings)
            .find(|finding| finding.id == id)?;
        Some(&finding.fingerprint)
    });
    store.edit_dismissals(|all| {
        let is_meant = |stored: &Dismissal| {
            stored.dismissal == id || Some(&stored.finding.fingerprint) == fingerprint
        };
        match all.dismissals.iter().rposition(is_meant) {
            Some(index) => Ok(all.dismissals.remove(index)),
            None => Err(Error::usage(
                format!("{id} is not dismissed"),
                "`proofmark dismiss --list` shows what is",
            )),
        }
    })
}

/// Takes the dismissed findings out of the review, and lists them.
///
/// A dismissal holds only while its code is as it was. None holds for a failing `--verify`, since the
/// next failure would look the same.
pub fn set_aside(
    review: &mut Review,
    mut dismissals: Vec<Dismissal>,
    tracer: &Tracer,
) -> Result<()> {
    let has_findings = |path: &str| review.findings.iter().any(|it| it.path() == path);
    let change = tracer.change;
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
