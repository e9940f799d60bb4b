//! The Coverage section: a chart of who looked at each file of the change.

use maud::{Markup, PreEscaped, Render, html};
use strum::VariantArray;

use super::markup::{literal, prose};
use super::parts::{badge, first_items};
use crate::code::text::counted;
use crate::record::{CoverageKind, Extent, FileRecord, Review};
use crate::report::sentences;

const MAX_CHARTED_FILES: usize = 1000;
/// The least width of a file's bar, in percent, at which it can still be seen.
const MIN_BAR_WIDTH: f64 = 1.5;

/// A bar of the chart. It is drawn in SVG, as the page's policy allows no `style` attribute.
struct CoverageBar {
    kind: CoverageKind,
    /// Where it starts, in percent.
    start: f64,
    /// How wide it is, in percent.
    width: f64,
}

impl Render for CoverageBar {
    fn render(&self) -> Markup {
        let Self { kind, start, width } = self;
        // `maud` cannot write an element that closes itself.
        PreEscaped(format!(
            "<rect class={kind} x=\"{start:.2}%\" width=\"{width:.2}%\" height=\"100%\" rx=3 />"
        ))
    }
}

/// A bar for the whole change, and one for each file. Their lengths go by the changed lines.
pub(super) fn chart(review: &Review) -> Markup {
    if review.files.is_empty() {
        return Markup::default();
    }
    let bars = stacked_bars(review);
    let largest = review.files.iter().map(size).fold(1.0, f64::max);
    // The files that fall short come first.
    let mut files: Vec<&FileRecord> = review.files.iter().collect();
    files.sort_by_key(|file| file.coverage.reason().is_none());
    let rows = files.into_iter().map(|file| file_row(file, largest));
    html! {
        svg class="whole" role="img" aria-label=(literal(&sentences::coverage_line(review))) {
            @for bar in &bars { (bar) }
        }
        ul class="legend" {
            @for bar in &bars {
                li class=(bar.kind) {
                    (counted(review.files_with(bar.kind).count(), "file")) " " (meaning(bar.kind))
                }
            }
        }
        ul class="coverage" tabindex="0" aria-label="Coverage by file" {
            (first_items(rows, MAX_CHARTED_FILES))
        }
    }
}

/// How a file changed, and who looked at it.
pub(super) fn file_facts(file: &FileRecord) -> Markup {
    html! {
        span class="facts" {
            span {
                (file.change.name())
                @if let Some(old_path) = &file.old_path { " from " (literal(old_path)) }
            }
            " " ins { "+" (file.added) }
            " " del { "−" (file.removed) }
            " " (badge(file.coverage.name(), file.coverage.name()))
        }
    }
}

/// A bar for each kind of coverage that some file has. End to end, they fill the chart's width.
fn stacked_bars(review: &Review) -> Vec<CoverageBar> {
    let total: f64 = review.files.iter().map(size).sum();
    let mut bars = Vec::new();
    let mut start = 0.0;
    for &kind in CoverageKind::VARIANTS {
        let width = 100.0 * review.files_with(kind).map(size).sum::<f64>() / total;
        if width > 0.0 {
            bars.push(CoverageBar { kind, start, width });
            start += width;
        }
    }
    bars
}

fn file_row(file: &FileRecord, largest: f64) -> Markup {
    let bar = CoverageBar {
        kind: file.coverage.kind(),
        start: 0.0,
        width: (100.0 * size(file) / largest).max(MIN_BAR_WIDTH),
    };
    html! {
        li {
            span {
                span class="path" { (literal(&file.path)) }
                @if let Some(reason) = file.coverage.reason() { small { (prose(reason)) } }
                @else if file.extent == Some(Extent::Changes) { small { "read round the edits, and not whole" } }
            }
            svg aria-hidden="true" { (bar) }
            (file_facts(file))
        }
        "\n"
    }
}

/// The number of a file's changed lines, and at least 1.
fn size(file: &FileRecord) -> f64 {
    file.added.saturating_add(file.removed).max(1) as f64
}

fn meaning(kind: CoverageKind) -> &'static str {
    match kind {
        CoverageKind::Read => "read by a model",
        CoverageKind::Checked => "seen by the checks alone",
        CoverageKind::Partial => "partly read",
        CoverageKind::Skipped => "skipped",
    }
}
