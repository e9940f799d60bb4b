//! The diff of one file, with each finding beside the lines that it cites.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::card::FindingCard;
use super::markup::code_line;
use super::rows::{DiffExcerpt, ExcerptRow};
use crate::code::change::{FileChange, Side};
use crate::code::finding::Location;
use crate::code::syntax::Highlights;
use crate::code::text::counted;

/// A larger file is not parsed for its colours.
const MAX_HIGHLIGHTED_BYTES: usize = 512 << 10;

/// A file's diff and its cards. A finding whose lines the diff does not show comes first, beside
/// its own quote.
pub(super) fn with_cards(file: &FileChange, cards: &[FindingCard]) -> Markup {
    let locations: Vec<&Location> = cards
        .iter()
        .map(|card| &card.accepted.finding.location)
        .collect();
    let excerpt = DiffExcerpt::new(file, &locations);

    let mut unplaced = Vec::new();
    let mut cards_by_row: BTreeMap<usize, Vec<FindingCard>> = BTreeMap::new();
    for (&card, start) in cards.iter().zip(&excerpt.starts) {
        match *start {
            Some(row) => cards_by_row.entry(row).or_default().push(card),
            None => unplaced.push(card),
        }
    }
    html! {
        (cards_beside_quotes(&unplaced))
        @if !excerpt.rows.is_empty() {
            (diff_blocks(file, &excerpt.rows, &cards_by_row))
            @if excerpt.left_out > 0 {
                p class="aside" { (counted(excerpt.left_out, "more changed line")) " not shown." }
            }
        }
    }
}

/// Each card beside the lines that its finding quotes, for when there is no diff to show it in.
pub(super) fn cards_beside_quotes(cards: &[FindingCard]) -> Markup {
    html! { @for &card in cards { (block(quoted_lines(card), &[card], Markup::default())) } }
}

/// Cuts the rows into blocks, of which a new one starts wherever a card does.
fn diff_blocks(
    file: &FileChange,
    rows: &[ExcerptRow],
    cards_by_row: &BTreeMap<usize, Vec<FindingCard>>,
) -> Markup {
    let painter = RowPainter::new(file, rows);
    // Blocks are cut from the end, so that each runs to the start of the next.
    let mut remaining = rows;
    let mut blocks = Vec::new();
    for (&start, cards) in cards_by_row.iter().rev() {
        let (before, own) = remaining.split_at(start);
        let cited_count = own.iter().take_while(|row| row.is_cited).count();
        let (cited, after) = own.split_at(cited_count);
        blocks.push(block(painter.rows(cited), cards, painter.rows(after)));
        remaining = before;
    }
    html! {
        @if !remaining.is_empty() {
            div class="block" { div class="code" { (painter.rows(remaining)) } }
        }
        @for block in blocks.iter().rev() { (block) }
    }
}

/// Cited lines, their cards, and the lines after them. On a wide screen the cards stand beside both
/// runs of code, and on a narrow one between them.
fn block(cited: Markup, cards: &[FindingCard], after: Markup) -> Markup {
    html! {
        div class="block" {
            div class="code" { (cited) }
            div class="cards" { @for card in cards { (card.article()) } }
            div class="code" { (after) }
        }
    }
}

fn quoted_lines(card: FindingCard) -> Markup {
    let location = &card.accepted.finding.location;
    let Some((quote, lines)) = card.accepted.quote.as_ref().zip(location.lines()) else {
        return html! { p class="aside" { "This finding shows no lines." } };
    };
    html! {
        @for (number, line) in (lines.first..=lines.last).zip(quote.lines()) {
            @let code = code_line(line, &[]);
            @match location.side {
                Side::Head => (numbered_line("cited", None, Some(number), code)),
                Side::Base => (numbered_line("removed cited", Some(number), None, code)),
            }
        }
    }
}

/// A line of code, after its numbers at the base and at the head.
fn numbered_line(class: &str, base: Option<u32>, head: Option<u32>, code: Markup) -> Markup {
    html! {
        div class={ "row " (class) } {
            i { @if let Some(number) = base { (number) } }
            i { @if let Some(number) = head { (number) } }
            code { (code) }
        }
        "\n"
    }
}

/// Writes the rows of a file's diff, with their syntax coloured.
struct RowPainter<'a> {
    file: &'a FileChange,
    head: Highlights,
    base: Highlights,
}

impl<'a> RowPainter<'a> {
    fn new(file: &'a FileChange, rows: &[ExcerptRow]) -> Self {
        Self {
            file,
            head: highlights(file, Side::Head, rows),
            base: highlights(file, Side::Base, rows),
        }
    }

    fn rows(&self, rows: &[ExcerptRow]) -> Markup {
        html! {
            @for &row in rows {
                @if row.follows_gap { div class="gap" { "⋯" } }
                (self.row(row))
            }
        }
    }

    fn row(&self, row: ExcerptRow) -> Markup {
        let side = row.shown_side();
        let number = row.line(side).unwrap_or_default();
        let line = self.file.text(side).map_or("", |text| text.line(number));
        let tokens = match side {
            Side::Head => self.head.on(number),
            Side::Base => self.base.on(number),
        };
        let mut class = String::from(match (row.base, row.head) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "",
        });
        if row.is_cited {
            class += " cited";
        }
        numbered_line(&class, row.base, row.head, code_line(line, tokens))
    }
}

/// The colours of one side of a file. The side is parsed only if some row shows it.
fn highlights(file: &FileChange, side: Side, rows: &[ExcerptRow]) -> Highlights {
    let is_shown = rows.iter().any(|row| row.shown_side() == side);
    match file.text(side) {
        Some(text) if is_shown && text.as_str().len() <= MAX_HIGHLIGHTED_BYTES => {
            Highlights::parse(&file.path, text)
        }
        _ => Highlights::default(),
    }
}
