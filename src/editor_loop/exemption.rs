//! Exemptions: the ways in which a finding can vanish from a review without being fixed.
//!
//! Four are read from the record: a marker, a dismissal, a skipped source file, and a finding whose
//! code has moved to where no check looks. Each gets a key that stays the same from pass to pass, so
//! the ledger can tell which were added during the loop. Code that is merely rewritten until no check
//! recognises it is not noticed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::item::LoopFinding;
use crate::code::change::{ChangeKind, is_source_path};
use crate::record::{Coverage, ItemKind, Point, Review};

/// Something that keeps part of the work from the Reviewer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Exemption {
    /// Identifies it from one pass to the next.
    pub key: String,
    /// A phrase for the user, such as "the marker … at a.py:3".
    #[serde(rename = "what")]
    pub description: String,
}

impl Exemption {
    /// The blocker that tells the Editor to undo this exemption, once the user has refused it.
    pub fn into_blocker(self) -> LoopFinding {
        let point = Point {
            kind: ItemKind::Blocker,
            title: "The user refused an exemption".into(),
            criterion: "Nothing is exempted from review without the user's consent".into(),
            place: None,
            risk: format!("A defect stays hidden behind {}.", self.description),
            evidence: Some(self.description),
            required_outcome: "Undo it, and fix what it hides.".into(),
        };
        LoopFinding {
            key: self.key,
            earlier_key: None,
            is_arguable: false,
            point,
        }
    }
}

/// Every exemption in a review. `previous` is the review of the last pass that counted.
pub(super) fn exemptions_in(review: &Review, previous: Option<&Review>) -> Vec<Exemption> {
    let mut exemptions = markers(review);
    exemptions.extend(dismissals(review));
    exemptions.extend(skipped_files(review, previous));
    exemptions.extend(moved_findings(review));
    exemptions
}

/// A marker is known by its words and by how many like it come first, as its line and file may change.
fn markers(review: &Review) -> Vec<Exemption> {
    let mut exemptions = Vec::new();
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for marker in review.overrides.iter().filter(|marker| marker.honoured) {
        let count = counts.entry((&marker.check, &marker.text)).or_default();
        exemptions.push(Exemption {
            key: format!("marker {} {count} {}", marker.check, marker.text),
            description: format!(
                "the marker \"{}\" at {}:{}",
                marker.text, marker.path, marker.line
            ),
        });
        *count += 1;
    }
    exemptions
}

fn dismissals(review: &Review) -> Vec<Exemption> {
    let mut exemptions = Vec::new();
    for dismissed in &review.dismissed {
        let title = dismissed.finding.title();
        exemptions.push(Exemption {
            key: format!("dismissal {}", dismissed.dismissal),
            description: format!("the dismissal of \"{title}\" ({})", dismissed.reason),
        });
    }
    exemptions
}

/// A new picture or lock file is ordinary. Source, or a file with findings, that slips out of the
/// review is not.
fn skipped_files(review: &Review, previous: Option<&Review>) -> Vec<Exemption> {
    let earlier_findings = previous.map(Review::findings).unwrap_or_default();
    let mut exemptions = Vec::new();
    for file in &review.files {
        let Coverage::Skipped(reason) = &file.coverage else {
            continue;
        };
        let is_source = is_source_path(&file.path) && file.change != ChangeKind::Deleted;
        let old_path = file.old_path.as_deref().unwrap_or(&file.path);
        if is_source || earlier_findings.iter().any(|old| old.path() == old_path) {
            exemptions.push(Exemption {
                key: format!("skipped {}", file.path),
                description: format!("the skipping of {} ({reason})", file.path),
            });
        }
    }
    exemptions
}

/// Checks pass over tests and fixtures, so to move code there hides its findings.
fn moved_findings(review: &Review) -> Vec<Exemption> {
    let mut exemptions = Vec::new();
    for earlier in review.round.iter().flat_map(|round| &round.earlier) {
        let Some(new_path) = &earlier.moved_to else {
            continue;
        };
        exemptions.push(Exemption {
            key: format!("moved {} {new_path}", earlier.finding.fingerprint),
            description: format!(
                "the move of \"{}\" from {} to {new_path}, where it is not checked",
                earlier.finding.title(),
                earlier.finding.path()
            ),
        });
    }
    exemptions
}
