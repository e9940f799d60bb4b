//! Holds a placed claim against the repository, with no model.
//!
//! A claim that something is missing is searched for. That disproves a minor claim outright; for any
//! other, what the search found becomes a hint to the refuter.

use super::candidate::{Candidate, absent_names, names_called_missing};
use super::subject::VetSubject;
use super::vetted::Vetted;
use crate::code::change::Lines;
use crate::code::finding::{Finding, Severity};
use crate::code::text::shortened;
use crate::record::{Note, Rejected, Stage};
use crate::seats::Claim;
use crate::seats::prompts::hints;

const MAX_MATCHES: usize = 8;
const MAX_LINE_CHARS: usize = 160;

/// The candidate with the searches' hints. `None` if a search disproves it.
pub(super) fn search(
    subject: &VetSubject,
    claim: &Claim,
    mut candidate: Candidate,
    vetted: &mut Vetted,
) -> Option<Candidate> {
    let finding = &candidate.finding;
    note_wrong_path(subject, claim, finding, vetted);
    candidate
        .hints
        .extend(absent_names(finding, subject.shown.change));

    let Some(absence) = &claim.absence else {
        for name in names_called_missing(finding) {
            if let Some(places) = occurrences(subject, name, None, finding) {
                candidate.hints.push(hints::search_result(name, &places));
            }
        }
        return Some(candidate);
    };
    let Some(places) = occurrences(subject, &absence.text, absence.path.as_deref(), finding) else {
        return Some(candidate);
    };
    if let Some(place) = places.first()
        && finding.severity < Severity::High
    {
        vetted.record_removal(Stage::Search, finding);
        let reason = format!(
            "it says that `{}` is missing, but a search finds {place}",
            absence.text
        );
        let rejected = Rejected::of(candidate.finding, reason);
        if !vetted.rejected.contains(&rejected) {
            vetted.rejected.push(rejected);
        }
        return None;
    }
    candidate
        .hints
        .push(hints::search_result(&absence.text, &places));
    Some(candidate)
}

/// Says so if the claim's quote was found in a file other than the one that it cited.
fn note_wrong_path(subject: &VetSubject, claim: &Claim, finding: &Finding, vetted: &mut Vetted) {
    let cited = match subject.shown.change.file_as_cited(&claim.path) {
        Some(file) => &file.path,
        None => &claim.path,
    };
    let cited = cited.trim_start_matches("./");
    let is_related = finding
        .related
        .iter()
        .any(|related| related.location.path == cited);
    if finding.location.path == cited || is_related {
        return;
    }
    let Claim { title, path, .. } = claim;
    let note = Note::new(format!(
        "\"{title}\" cited {path}, but its quote is at {}.",
        finding.location
    ));
    if !vetted.notes.contains(&note) {
        vetted.notes.push(note);
    }
}

/// The lines that hold `text`, other than those that the finding cites. `None` if no search can be made.
fn occurrences(
    subject: &VetSubject,
    text: &str,
    within: Option<&str>,
    finding: &Finding,
) -> Option<Vec<String>> {
    let matches = subject.toolbox?.find(text, within, MAX_MATCHES).ok()?;
    if matches.found.is_empty() && !matches.unread.is_empty() {
        return None;
    }
    let cited = &finding.location;
    let mut places = Vec::new();
    for found in &matches.found {
        let is_cited = found.path == cited.path
            && cited
                .lines()
                .is_some_and(|lines| lines.overlaps(Lines::one(found.line)));
        if !is_cited {
            let line = shortened(found.text.trim(), MAX_LINE_CHARS);
            places.push(format!("{}:{}: {line}", found.path, found.line));
        }
    }
    Some(places)
}
