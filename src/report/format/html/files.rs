//! The files of the change: their diffs, and the picture of who looked at each.

use std::collections::BTreeMap;

use super::card::Card;
use super::diff;
use super::markup::{bounded, literal, prose};
use crate::code::text::counted;
use crate::record::{Coverage, FileRecord, Review};
use crate::report::sentences;

/// Once the diffs take this much of the page, findings stand beside their quotes.
const DIFF_BYTES: usize = 4 << 20;
const PICTURED_FILES: usize = 1000;
const LEGEND: [(&str, &str); 4] = [
    ("read", "read whole by a model"),
    ("checked", "seen by the checks alone"),
    ("partial", "partly read"),
    ("skipped", "skipped"),
];

/// The files with findings come first, by their worst.
pub(super) fn diffs(review: &Review, cards: &[Card]) -> String {
    let records: BTreeMap<&str, &FileRecord> = review
        .files
        .iter()
        .map(|file| (file.path.as_str(), file))
        .collect();
    let mut cited: BTreeMap<&str, Vec<Card>> = BTreeMap::new();
    cards
        .iter()
        .for_each(|card| cited.entry(card.accepted.path()).or_default().push(*card));
    let is_worth_showing = |file: &&FileRecord| !matches!(file.coverage, Coverage::Skipped(_));
    for file in review.files.iter().filter(is_worth_showing) {
        cited.entry(&file.path).or_default();
    }
    let mut files: Vec<(&str, Vec<Card>)> = cited.into_iter().collect();
    files.sort_by_key(|(_, cards)| cards.first().map_or(usize::MAX, |card| card.rank));

    let (mut html, mut left_out) = (String::new(), 0);
    for (path, cards) in files {
        let file = review.attachments.change.file(path);
        let body = diff::body(file.filter(|_| html.len() < DIFF_BYTES), &cards);
        if body.is_empty() {
            left_out += usize::from(file.is_none_or(|file| !file.edits().is_empty()));
            continue;
        }
        let facts = records
            .get(path)
            .map(|record| facts(record))
            .unwrap_or_default();
        html += &format!(
            "<details class=\"file{}\" open><summary><h3>{}</h3>{facts}</summary>{body}</details>\n",
            if cards.is_empty() { "" } else { " noted" },
            literal(path),
        );
    }
    if left_out > 0 {
        html += &format!(
            "<p class=muted>No diff is shown for {}: the page is full, the file is withheld, or \
             the reviewed change is not at hand.</p>",
            counted(left_out, "file")
        );
    }
    html
}

/// A bar for the whole change, and one for each file, as long as its changed lines are many.
pub(super) fn coverage(review: &Review) -> String {
    let size = |file: &FileRecord| file.added.saturating_add(file.removed).max(1) as f64;
    let total: f64 = review.files.iter().map(size).sum();
    let (mut whole, mut legend, mut used) = (String::new(), String::new(), 0.0);
    for (name, meaning) in LEGEND {
        let files = review
            .files
            .iter()
            .filter(|file| file.coverage.name() == name);
        if let count @ 1.. = files.clone().count() {
            let share = 100.0 * files.map(size).sum::<f64>() / total;
            whole += &rectangle(name, used, share);
            legend += &format!("<li class={name}>{} {meaning}</li>", counted(count, "file"));
            used += share;
        }
    }

    let largest = review.files.iter().map(size).fold(1.0, f64::max);
    let mut files: Vec<&FileRecord> = review.files.iter().collect();
    files.sort_by_key(|file| file.coverage.reason().is_none());
    let rows = files.into_iter().map(|file| {
        let bar = rectangle(file.coverage.name(), 0.0, (100.0 * size(file) / largest).max(1.5));
        let reason = file.coverage.reason().map(|it| format!("<small>{}</small>", prose(it)));
        format!(
            "<li><span><span class=path>{}</span>{}</span><svg aria-hidden=true>{bar}</svg>{}</li>\n",
            literal(&file.path),
            reason.unwrap_or_default(),
            facts(file)
        )
    });
    format!(
        "<svg class=whole role=img aria-label=\"{}\">{whole}</svg><ul class=legend>{legend}</ul>\
         <ul class=coverage tabindex=0 aria-label=\"Coverage by file\">{}</ul>",
        literal(&sentences::coverage_line(review)),
        bounded(rows, PICTURED_FILES)
    )
}

/// The policy allows no `style` attribute, so sizes are SVG's.
fn rectangle(class: &str, start: f64, width: f64) -> String {
    format!("<rect class={class} x=\"{start:.2}%\" width=\"{width:.2}%\" height=\"100%\" rx=3 />")
}

fn facts(file: &FileRecord) -> String {
    let FileRecord { added, removed, .. } = file;
    let from = file
        .old_path
        .as_ref()
        .map(|old| format!(" from {}", literal(old)));
    format!(
        "<span class=facts><span>{}{}</span> <ins>+{added}</ins> <del>−{removed}</del> \
         <span class=\"badge {coverage}\">{coverage}</span></span>",
        file.change.name(),
        from.unwrap_or_default(),
        coverage = file.coverage.name(),
    )
}
