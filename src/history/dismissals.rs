//! Dismissals: making one, taking one back, and taking the dismissed findings out of the tally.

use tracing::debug;

use super::matching::{FindingMatcher, MatchRule};
use super::trace::Tracer;
use crate::code::change::Change;
use crate::code::error::{Error, Result};
use crate::code::finding::Severity;
use crate::code::mask::Masker;
use crate::record::{AcceptedFinding, Dismissal, Note, Review};
use crate::store::Store;

/// The ways in which a fresh finding can be one that was dismissed. An edit ends a dismissal.
const MATCH_RULES: &[MatchRule] = &[MatchRule::SameFingerprint, MatchRule::SameCode];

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
    if finding.finding.is_failing_command() {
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
    let finding = review.and_then(|review| finding_with_id(review, id));
    let fingerprint = finding.map(|finding| &finding.fingerprint);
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
pub fn apply_dismissals(
    review: &mut Review,
    mut dismissals: Vec<Dismissal>,
    tracer: &Tracer,
) -> Result<()> {
    dismissals.retain(|dismissal| may_apply(dismissal, review, tracer.change));
    let dismissed = dismissals.iter().map(|dismissal| &dismissal.finding);
    let traced = tracer.trace(dismissed, None)?;
    let repeats = FindingMatcher::new(&review.findings, MATCH_RULES).pair(&traced);

    let mut is_dismissed = vec![false; review.findings.len()];
    for (dismissal, repeat) in dismissals.into_iter().zip(repeats) {
        let Some(index) = repeat else { continue };
        let finding = &review.findings[index];
        // To wave a small point through is not to accept a blocker.
        if finding.severity() >= Severity::High && dismissal.finding.severity() < Severity::High {
            debug!(
                dismissal = dismissal.dismissal,
                "a dismissal does not hold, as its finding has become a blocker"
            );
            continue;
        }
        is_dismissed[index] = true;
        list_as_dismissed(finding.clone(), dismissal, review);
    }

    let findings = std::mem::take(&mut review.findings);
    for (finding, is_dismissed) in findings.into_iter().zip(is_dismissed) {
        if !is_dismissed {
            review.findings.push(finding);
        }
    }
    Ok(())
}

/// The review's finding with this id, dismissed or not.
fn finding_with_id<'a>(review: &'a Review, id: &str) -> Option<&'a AcceptedFinding> {
    let dismissed = review.dismissed.iter().map(|dismissal| &dismissal.finding);
    let mut findings = dismissed.chain(&review.findings);
    findings.find(|finding| finding.id == id)
}

/// Whether a dismissal is worth tracing: it can hold, and the review has a finding in its file.
fn may_apply(dismissal: &Dismissal, review: &Review, change: &Change) -> bool {
    if dismissal.finding.finding.is_failing_command() {
        return false;
    }
    let old_path = dismissal.finding.path();
    let path = change.file(old_path).map_or(old_path, |file| &file.path);
    review.findings.iter().any(|finding| finding.path() == path)
}

/// Lists a fresh finding as dismissed, under the id that it had when the user dismissed it.
fn list_as_dismissed(mut finding: AcceptedFinding, dismissal: Dismissal, review: &mut Review) {
    let text = format!(
        "{} ({}) is dismissed as {}: {}",
        finding.title(),
        finding.finding.location,
        dismissal.dismissal,
        dismissal.reason
    );
    review.notes.push(Note::about("dismissed", text));
    finding.id.clone_from(&dismissal.finding.id);
    review.dismissed.push(Dismissal {
        finding,
        ..dismissal
    });
}
