//! The Diff section: each file of the change, for as long as the page has room.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::card::FindingCard;
use super::coverage::file_facts;
use super::diff;
use super::markup::literal;
use super::parts::is_empty;
use crate::code::text::counted;
use crate::record::{CoverageKind, FileRecord, Review};

/// Once the diffs take this much of the page, findings stand beside their quotes alone.
const MAX_DIFF_BYTES: usize = 4 << 20;

/// The diff of each file, with the cards of its findings.
pub(super) fn diffs(review: &Review, cards: &[FindingCard]) -> Markup {
    let records: BTreeMap<&str, &FileRecord> = review
        .files
        .iter()
        .map(|file| (file.path.as_str(), file))
        .collect();

    let mut shown = Vec::new();
    let mut shown_bytes = 0;
    let mut left_out = 0;
    for (path, cards) in files_in_order(review, cards) {
        let change = review.attachments.change.file(path);
        let body = match change {
            Some(change) if shown_bytes < MAX_DIFF_BYTES => diff::with_cards(change, &cards),
            _ => diff::cards_beside_quotes(&cards),
        };
        if is_empty(&body) {
            if change.is_none_or(|change| !change.edits().is_empty()) {
                left_out += 1;
            }
            continue;
        }
        // It is measured as it will be written.
        let file = html! {
            details class={ "file" @if !cards.is_empty() { " noted" } } open {
                summary {
                    h3 { (literal(path)) }
                    @if let Some(record) = records.get(path) { (file_facts(record)) }
                }
                (body)
            }
            "\n"
        };
        shown_bytes += file.0.len();
        shown.push(file);
    }

    html! {
        @for file in shown { (file) }
        @if left_out > 0 {
            p class="muted" {
                "No diff is shown for " (counted(left_out, "file")) ": the page is full, the file "
                "is withheld, or the reviewed change is not at hand."
            }
        }
    }
}

/// The paths to show, each with its cards. Those with findings come first, by their worst. A
/// skipped file is shown only if it has a finding.
fn files_in_order<'a>(
    review: &'a Review,
    cards: &[FindingCard<'a>],
) -> Vec<(&'a str, Vec<FindingCard<'a>>)> {
    let mut cards_by_path: BTreeMap<&str, Vec<FindingCard>> = BTreeMap::new();
    for &card in cards {
        cards_by_path
            .entry(card.accepted.path())
            .or_default()
            .push(card);
    }
    for file in &review.files {
        if file.coverage.kind() != CoverageKind::Skipped {
            cards_by_path.entry(&file.path).or_default();
        }
    }
    let mut files: Vec<_> = cards_by_path.into_iter().collect();
    files.sort_by_key(|(_, cards)| cards.first().map_or(usize::MAX, |card| card.rank));
    files
}
