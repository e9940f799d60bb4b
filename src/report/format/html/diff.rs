//! One file: its diff, with each finding beside the lines that it cites.

use std::collections::BTreeMap;

use super::card::Card;
use super::markup::{code, literal};
use super::rows::{Excerpt, Row};
use crate::code::change::{FileChange, Side};
use crate::code::syntax::Highlights;
use crate::code::text::counted;

/// A larger file is not parsed for its colours.
const HIGHLIGHTED_BYTES: usize = 512 << 10;

/// Without `file`, each finding stands beside its own quote.
pub(super) fn body(file: Option<&FileChange>, cards: &[Card]) -> String {
    let locations: Vec<_> = cards
        .iter()
        .map(|card| &card.accepted.finding.location)
        .collect();
    let excerpt = file
        .map(|file| Excerpt::of(file, &locations))
        .unwrap_or_default();
    let mut html = String::new();
    let mut beside: BTreeMap<usize, String> = BTreeMap::new();
    for (at, card) in cards.iter().enumerate() {
        match excerpt.starts.get(at).copied().flatten() {
            Some(row) => *beside.entry(row).or_default() += &card.article(),
            None => html += &block(&quote(card), &card.article(), ""),
        }
    }
    let Some(file) = file.filter(|_| !excerpt.rows.is_empty()) else {
        return html;
    };

    let painter = Painter::new(file, &excerpt.rows);
    let mut rows = &excerpt.rows[..];
    let mut blocks = Vec::new();
    for (&start, articles) in beside.iter().rev() {
        let (before, own) = rows.split_at(start);
        let (cited, after) = own.split_at(own.iter().take_while(|row| row.is_cited).count());
        blocks.push(block(&painter.rows(cited), articles, &painter.rows(after)));
        rows = before;
    }
    if !rows.is_empty() {
        html += &format!(
            "<div class=block><div class=code>{}</div></div>",
            painter.rows(rows)
        );
    }
    html.extend(blocks.into_iter().rev());
    if excerpt.left_out > 0 {
        let lines = counted(excerpt.left_out, "more changed line");
        html += &format!("<p class=aside>{lines} not shown.</p>");
    }
    html
}

/// On a wide screen the cards stand beside both runs of code, and on a narrow one between them.
fn block(cited: &str, articles: &str, after: &str) -> String {
    format!(
        "<div class=block><div class=code>{cited}</div><div class=cards>{articles}</div>\
         <div class=code>{after}</div></div>"
    )
}

fn quote(card: &Card) -> String {
    let location = &card.accepted.finding.location;
    let (Some(quote), Some(lines)) = (&card.accepted.quote, location.lines()) else {
        return "<p class=aside>This finding shows no lines.</p>".into();
    };
    let row = |(number, line): (u32, &str)| match location.side {
        Side::Head => line_of_code("cited", [None, Some(number)], &code(line, &[])),
        Side::Base => line_of_code("removed cited", [Some(number), None], &code(line, &[])),
    };
    (lines.first..=lines.last)
        .zip(quote.lines())
        .map(row)
        .collect()
}

struct Painter<'a> {
    file: &'a FileChange,
    /// Of the head, and of the base.
    highlights: [Highlights; 2],
}

impl<'a> Painter<'a> {
    fn new(file: &'a FileChange, rows: &[Row]) -> Self {
        let highlights = [Side::Head, Side::Base].map(|side| {
            let is_shown = rows.iter().any(|row| side_of(row) == side);
            let text = file
                .text(side)
                .filter(|it| is_shown && it.as_str().len() <= HIGHLIGHTED_BYTES);
            text.map(|text| Highlights::of(&file.path, text))
                .unwrap_or_default()
        });
        Self { file, highlights }
    }

    fn rows(&self, rows: &[Row]) -> String {
        rows.iter().map(|row| self.row(row)).collect()
    }

    fn row(&self, row: &Row) -> String {
        let (side, number) = (side_of(row), row.head.or(row.base).unwrap_or_default());
        let line = self.file.text(side).map_or("", |text| text.line(number));
        let kind = match (row.base, row.head) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "",
        };
        let class = format!("{kind}{}", if row.is_cited { " cited" } else { "" });
        let code = code(line, self.highlights[side as usize].on(number));
        let gap = if row.follows_gap {
            "<div class=gap>⋯</div>"
        } else {
            ""
        };
        format!("{gap}{}", line_of_code(&class, [row.base, row.head], &code))
    }
}

fn side_of(row: &Row) -> Side {
    if row.head.is_some() {
        Side::Head
    } else {
        Side::Base
    }
}

fn line_of_code(class: &str, numbers: [Option<u32>; 2], code: &str) -> String {
    let [base, head] = numbers.map(|number| number.map(|it| it.to_string()).unwrap_or_default());
    let class = literal(class);
    format!("<div class=\"row {class}\"><i>{base}</i><i>{head}</i><code>{code}</code></div>\n")
}
