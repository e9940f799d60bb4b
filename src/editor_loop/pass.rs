//! Reads a review as a Reviewer pass.

use std::collections::BTreeMap;

use super::item::LoopFinding;
use super::ledger::{Exemption, Pass};
use crate::code::finding::Severity;
use crate::code::text::digest;
use crate::record::{
    AcceptedFinding, Coverage, Disposition, ItemKind, Note, Point, Review, Status,
};

/// `last` is the review of the last pass that was taken.
pub(super) fn of(review: &Review, last: Option<&Review>, artifact: String) -> Pass {
    let earlier = Vec::from_iter(review.round.iter().flat_map(|round| &round.earlier));
    let finding = |found: &AcceptedFinding| {
        let was = earlier.iter().find(|it| it.now.as_ref() == Some(&found.id));
        LoopFinding {
            earlier_key: was.map(|it| it.finding.fingerprint.clone()),
            ..sighting(found)
        }
    };
    // The outcome says that there was no model, and a marker is for the user to rule on.
    let doubts = review.unverified.iter().filter(|item| item.topic.is_none());
    let asked = review
        .notes
        .iter()
        .filter(|note| note.topic.as_deref() == Some(Note::QUESTION));
    let questions = doubts
        .map(|it| &it.text)
        .chain(asked.map(|it| &it.text))
        .map(|it| question(it));
    let resolved = earlier
        .iter()
        .filter(|it| it.disposition == Disposition::Resolved);
    Pass {
        shortfall: shortfall(review),
        exemptions: exemptions(review, last),
        sightings: review
            .findings
            .iter()
            .map(finding)
            .chain(questions)
            .collect(),
        resolved: resolved
            .map(|it| (it.finding.fingerprint.clone(), it.evidence.clone()))
            .collect(),
        artifact,
    }
}

fn sighting(
    AcceptedFinding {
        fingerprint,
        finding,
        quote,
        ..
    }: &AcceptedFinding,
) -> LoopFinding {
    let point = Point {
        kind: if finding.severity >= Severity::Medium {
            ItemKind::Blocker
        } else {
            ItemKind::Note
        },
        title: finding.title.clone(),
        criterion: format!("{} ({})", finding.source, finding.severity.name()),
        place: Some(finding.location.to_string()),
        evidence: quote.clone(),
        risk: finding.impact.clone(),
        required_outcome: finding.fix.clone(),
    };
    LoopFinding {
        key: fingerprint.clone(),
        earlier_key: None,
        is_arguable: finding.source.is_seat(),
        point,
    }
}

fn question(text: &str) -> LoopFinding {
    let point = Point {
        kind: ItemKind::Question,
        title: text.to_owned(),
        criterion: "The Reviewer could not settle this".into(),
        place: None,
        evidence: None,
        risk: String::new(),
        required_outcome: "Say how it stands.".into(),
    };
    LoopFinding {
        key: digest([text]),
        earlier_key: None,
        is_arguable: true,
        point,
    }
}

fn shortfall(review: &Review) -> Option<String> {
    let failures = review
        .unverified
        .iter()
        .filter(|it| it.incomplete)
        .map(|it| it.text.as_str());
    match review.status {
        Status::Complete | Status::ChecksOnly => None,
        Status::Empty => {
            Some("Nothing is left to review. Restore the work, and run the loop again.".into())
        }
        Status::Incomplete => Some(format!(
            "The Reviewer's pass was incomplete. {} Mend that, and run the loop again.",
            failures.collect::<Vec<_>>().join(" ")
        )),
    }
}

fn exemptions(review: &Review, last: Option<&Review>) -> Vec<Exemption> {
    // A marker is known by its words and how often they stand, as its line and file may move.
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    let markers = review.overrides.iter().filter(|it| it.honoured).map(|it| {
        let count = counts
            .entry((&it.check, &it.text))
            .and_modify(|count| *count += 1)
            .or_default();
        let key = format!("marker {} {count} {}", it.check, it.text);
        Exemption {
            key,
            what: format!("the marker \"{}\" at {}:{}", it.text, it.path, it.line),
        }
    });
    let dismissals = review.dismissed.iter().map(|it| Exemption {
        key: format!("dismissal {}", it.dismissal),
        what: format!(
            "the dismissal of \"{}\" ({})",
            it.finding.title(),
            it.reason
        ),
    });
    let had_findings =
        |path: &str| last.is_some_and(|last| last.findings.iter().any(|it| it.path() == path));
    let skipped = review.files.iter().filter_map(|file| {
        let Coverage::Skipped(reason) = &file.coverage else {
            return None;
        };
        // A new picture or lock file is ordinary. Source that slips out of the review is not.
        let path = file.old_path.as_deref().unwrap_or(&file.path);
        let is_source = crate::code::change::is_source_path(&file.path)
            && file.change != crate::code::change::ChangeKind::Deleted;
        (is_source || had_findings(path)).then(|| Exemption {
            key: format!("skipped {}", file.path),
            what: format!("the skipping of {} ({reason})", file.path),
        })
    });
    // Checks pass over tests and fixtures, so to move code there hides its findings.
    let earlier = review.round.iter().flat_map(|round| &round.earlier);
    let moves = earlier.filter_map(|it| {
        let (from, to) = (it.finding.path(), it.moved_to.as_ref()?);
        Some(Exemption {
            key: format!("moved {} {to}", it.finding.fingerprint),
            what: format!(
                "the move of \"{}\" from {from} to {to}, where it is not checked",
                it.finding.title()
            ),
        })
    });
    markers
        .chain(dismissals)
        .chain(skipped)
        .chain(moves)
        .collect()
}
