//! The only ways for outside text to enter the page. Each is safe in an element and in a quoted
//! attribute, and writes no line end, so a page printed to a CI log starts no command.

use std::ops::Range;

use crate::code::syntax::Token;
use crate::code::text::{printable, shortened, visible};

const PROSE_WIDTH: usize = 4000;
const LINE_BYTES: usize = 500;

/// A sentence, whose `code spans` are set as code. Not for attributes.
pub(super) fn prose(text: &str) -> String {
    let text = entities(&shortened(&printable(text), PROSE_WIDTH));
    if !text.matches('`').count().is_multiple_of(2) || text.contains("``") {
        return text;
    }
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.to_owned(),
        _ => format!("<code>{part}</code>"),
    };
    text.split('`').enumerate().map(part).collect()
}

/// A path or a name, character for character.
pub(super) fn literal(text: &str) -> String {
    entities(&visible(&shortened(text, PROSE_WIDTH)))
}

/// A line of code, coloured, and cut short if very long.
pub(super) fn code(line: &str, tokens: &[(Range<usize>, Token)]) -> String {
    let shown = &line[..line.floor_char_boundary(LINE_BYTES)];
    let (mut html, mut done) = (String::new(), 0);
    for (range, token) in tokens {
        let end = range.end.min(shown.len());
        if let (Some(plain), Some(text)) =
            (shown.get(done..range.start), shown.get(range.start..end))
        {
            let class = format!("{token:?}").to_lowercase();
            html += &format!(
                "{}<span class={class}>{}</span>",
                literal(plain),
                literal(text)
            );
            done = end;
        }
    }
    html + &literal(&shown[done..]) + if shown.len() < line.len() { "…" } else { "" }
}

/// The first `limit` items, and a line that counts the rest.
pub(super) fn bounded(mut items: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let shown: String = items.by_ref().take(limit).collect();
    match items.len() {
        0 => shown,
        more => format!("{shown}<li class=muted>and {more} more</li>"),
    }
}

fn entities(text: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\'', "&#39;")
}
