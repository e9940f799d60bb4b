//! A round whose findings have no ids yet, and how it becomes the record's [`Round`].

use std::collections::HashMap;

use super::ids;
use crate::code::finding::Gate;
use crate::record::{AcceptedFinding, Disposition, Earlier, GateStatus, Note, Review, Round};

/// The id of each of a review's findings.
type IdsByFingerprint<'a> = HashMap<&'a String, &'a String>;

/// A round before the review's findings are final. Ids follow the ranking, which comes later, so it
/// knows this round's findings by their fingerprints.
pub struct PendingRound<'a> {
    /// The review of the round before.
    previous: &'a Review,
    pub(super) dispositions: Vec<PendingDisposition>,
    /// The findings that no earlier round had.
    pub(super) new_fingerprints: Vec<String>,
    /// The nits on code that an earlier round read. They do not count.
    pub(super) deferred: Vec<AcceptedFinding>,
}

/// What became of one earlier finding. It becomes an [`Earlier`].
pub(super) struct PendingDisposition {
    /// The finding as its own round had it.
    pub earlier: AcceptedFinding,
    pub disposition: Disposition,
    /// The reason for the disposition, as a clause.
    pub evidence: String,
    /// The fingerprint that it has in this round, if it still counts.
    pub current_fingerprint: Option<String>,
    /// The new path of a check's finding that is resolved only because its code moved.
    pub moved_to: Option<String>,
}

impl<'a> PendingRound<'a> {
    /// An empty round that follows this review.
    pub(super) fn after(previous: &'a Review) -> Self {
        Self {
            previous,
            dispositions: Vec::new(),
            new_fingerprints: Vec::new(),
            deferred: Vec::new(),
        }
    }

    /// Puts the round in the review, whose findings must be ranked and whose gates must be known.
    pub fn conclude(self, review: &mut Review) {
        let previous = self.previous;
        let mut round = self.into_round(review);
        round.g5_unchanged_since = g5_unchanged_since(previous, review);
        review.notes.extend(notes_on(&round));
        ids::keep_earlier_ids(previous, review, &mut round);
        review.round = Some(round);
    }

    /// Puts the id of each of the review's findings in place of its fingerprint.
    fn into_round(self, review: &Review) -> Round {
        let findings = review.findings.iter().rev();
        let ids: IdsByFingerprint = findings.map(|it| (&it.fingerprint, &it.id)).collect();
        let mut earlier = Vec::new();
        for pending in self.dispositions {
            let entry = pending.into_earlier(review, &ids);
            // A dismissal is news only once.
            if entry.now.is_some() || !self.previous.has_dismissed(&entry.finding) {
                earlier.push(entry);
            }
        }
        let mut deferred = self.deferred;
        for (number, nit) in (1..).zip(&mut deferred) {
            nit.id = format!("N{number}");
        }
        let new = self.new_fingerprints.iter();
        Round {
            number: round_number(self.previous).saturating_add(1),
            earlier,
            new: new
                .filter_map(|new| ids.get(new).copied().cloned())
                .collect(),
            deferred,
            g5_unchanged_since: None,
        }
    }
}

impl PendingDisposition {
    /// The record's entry. A finding that the review lists as dismissed is resolved.
    fn into_earlier(self, review: &Review, ids: &IdsByFingerprint) -> Earlier {
        let mut entry = Earlier {
            disposition: self.disposition,
            evidence: self.evidence,
            now: None,
            moved_to: self.moved_to,
            finding: self.earlier,
        };
        let Some(fingerprint) = self.current_fingerprint else {
            return entry;
        };
        entry.now = ids.get(&fingerprint).copied().cloned();
        let mut dismissals = review.dismissed.iter();
        let dismissal = dismissals.find(|dismissal| dismissal.finding.fingerprint == fingerprint);
        if let Some(dismissal) = dismissal {
            entry.disposition = Disposition::Resolved;
            entry.evidence = format!("dismissed: {}", dismissal.reason);
        }
        entry
    }
}

/// Which round a review was. One that follows no other is the first.
fn round_number(review: &Review) -> u32 {
    review.round.as_ref().map_or(1, |round| round.number)
}

/// The round since which gate G5 has passed on the very same regexes and files, if it has.
fn g5_unchanged_since(previous: &Review, review: &Review) -> Option<u32> {
    let passes_g5 = |review: &Review| review.gates.get(&Gate::G5) == Some(&GateStatus::Passed);
    let regexes = &review.memory.regexes;
    let has_same_inputs = regexes.is_some() && *regexes == previous.memory.regexes;
    if !has_same_inputs || !passes_g5(review) || !passes_g5(previous) {
        return None;
    }
    let round = previous.round.as_ref();
    let since = round.and_then(|round| round.g5_unchanged_since);
    Some(since.unwrap_or(round_number(previous)))
}

/// The notes that tell of a round, for the formats that have no place for it.
fn notes_on(round: &Round) -> Vec<Note> {
    let mut notes = Vec::new();
    if let Some(since) = round.g5_unchanged_since {
        let text = format!("G5 PASS — unchanged since round {since}");
        notes.push(Note::new(text));
    }
    for entry in &round.earlier {
        let disposition = entry.disposition.name();
        let text = format!(
            "In round {}, the earlier {} ({}) is {disposition}: {}.",
            round.number,
            entry.finding.id,
            entry.finding.title(),
            entry.evidence
        );
        notes.push(Note::about(disposition, text));
    }
    for nit in &round.deferred {
        let text = format!(
            "A new nit on unchanged code is deferred: {} ({}).",
            nit.title(),
            nit.finding.location
        );
        notes.push(Note::about("deferred", text));
    }
    notes
}
