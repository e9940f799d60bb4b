//! Holds a placed claim against the repository, with no model.
//!
//! A claim that something is missing is searched for. That disproves a minor claim outright; for any
//! other, what the search found becomes a hint to the refuter.

use super::candidate::Candidate;
use super::subject::VetSubject;
use super::vetted::Vetted;
use crate::code::change::{Change, Lines, Side};
use crate::code::finding::{Finding, Severity};
use crate::code::text::{Pattern, shortened};
use crate::record::{Note, Rejected, Stage};
use crate::seats::Claim;
use crate::seats::prompts::hints;

const MAX_MATCHES: usize = 8;
const MAX_LINE_CHARS: usize = 160;
/// A shorter name in backticks is not looked for.
const MIN_NAME_BYTES: usize = 4;
/// The most names of one finding that are searched for in the repository.
const MAX_NAMES_SEARCHED: usize = 2;
/// The most names of one finding that are pointed out as absent from its file.
const MAX_ABSENT_NAMES: usize = 3;

/// The candidate with the searches' hints. `None` if a search disproves it.
pub(super) fn search(
    subject: &VetSubject,
    claim: &Claim,
    mut candidate: Candidate,
    vetted: &mut Vetted,
) -> Option<Candidate> {
    let finding = &candidate.finding;
    note_wrong_path(subject, claim, finding, vetted);
    for name in names_absent_from_file(finding, subject.shown.change) {
        candidate.hints.push(hints::not_in_file(name));
    }

    // A claim may call a name missing in its own words, without saying what to search for.
    let Some(absence) = &claim.absence else {
        for name in names_called_missing(finding) {
            if let Some(places) = occurrences(subject, name, None, finding) {
                candidate.hints.push(hints::search_result(name, &places));
            }
        }
        return Some(candidate);
    };

    // One that does say is held to it.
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
        let rejected = Rejected::new(candidate.finding, reason);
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

/// The finding's backticked names that its file lacks on both sides. That is more common in wrong
/// findings than in right ones, but proves nothing.
fn names_absent_from_file<'a>(finding: &'a Finding, change: &Change) -> Vec<&'a str> {
    let Some(file) = change.file(&finding.location.path) else {
        return Vec::new();
    };
    let is_on = |side, name: &str| {
        file.text(side)
            .is_some_and(|text| text.as_str().contains(name))
    };
    let mut absent: Vec<&str> = backticked_names(&finding.title)
        .chain(backticked_names(&finding.impact))
        .filter(|name| !is_on(Side::Head, name) && !is_on(Side::Base, name))
        .take(MAX_ABSENT_NAMES)
        .collect();
    absent.dedup();
    absent
}

/// The names that a finding's own words call missing, undefined or unused.
fn names_called_missing(finding: &Finding) -> Vec<&str> {
    static ABSENCE: Pattern = Pattern::new(
        r"(?i-u)missing|undefined|unused|nowhere|no such|(?:not|never|n't) (?:\w+ )?(?:defined|declared|imported|called|used|exist|registered)",
    );
    let mut names: Vec<&str> = [&finding.title, &finding.impact]
        .into_iter()
        .filter(|text| text.contains('`') && ABSENCE.is_match(text))
        .flat_map(|text| backticked_names(text))
        .take(MAX_NAMES_SEARCHED)
        .collect();
    names.dedup();
    names
}

/// Each span in backticks that is one identifier, without a closing `()`.
fn backticked_names(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let spans = text.split('`').skip(1).step_by(2);
    spans
        .map(|span| span.trim_end_matches("()"))
        .filter(move |span| span.len() >= MIN_NAME_BYTES && span.chars().all(is_in_name))
}
