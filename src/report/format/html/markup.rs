//! The ways for outside text to enter the page.
//!
//! Besides escaping markup, each spells out the characters that act on a terminal or hide, and
//! writes no line end. So a page that is printed to a CI log starts no command there.

use std::ops::Range;

use maud::{Markup, PreEscaped, Render, html};

use crate::code::syntax::Token;
use crate::code::text::{printable, shortened, visible};

const MAX_TEXT_LENGTH: usize = 4000;
const MAX_CODE_LINE_BYTES: usize = 500;

/// A sentence, whose `code spans` are set as code. It is not for attributes.
pub(super) fn prose(text: &str) -> Markup {
    let text = shortened(&printable(text), MAX_TEXT_LENGTH);
    let has_simple_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if !has_simple_spans {
        return escaped(&text);
    }
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (escaped(part)) } @else { code { (escaped(part)) } }
        }
    }
}

/// A path or a name, character for character. It is safe in an attribute too.
pub(super) fn literal(text: &str) -> Markup {
    escaped(&visible(&shortened(text, MAX_TEXT_LENGTH)))
}

/// A line of source, with its tokens coloured, and cut short if it is very long.
pub(super) fn code_line(line: &str, tokens: &[(Range<usize>, Token)]) -> Markup {
    let shown = &line[..line.floor_char_boundary(MAX_CODE_LINE_BYTES)];
    let mut pieces = Vec::new();
    let mut done = 0;
    for (range, token) in tokens {
        let end = range.end.min(shown.len());
        if let Some(plain) = shown.get(done..range.start)
            && let Some(text) = shown.get(range.start..end)
        {
            pieces.push(html! { (literal(plain)) span class=(token) { (literal(text)) } });
            done = end;
        }
    }
    html! {
        @for piece in pieces { (piece) }
        (literal(&shown[done..]))
        @if shown.len() < line.len() { "…" }
    }
}

/// Escapes what `maud` does, and the apostrophe too.
fn escaped(text: &str) -> Markup {
    PreEscaped(text.render().into_string().replace('\'', "&#39;"))
}
