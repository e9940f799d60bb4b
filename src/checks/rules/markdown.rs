//! The Markdown of a rules file, line by line.
//!
//! A CommonMark parser would drop a row's surplus cells, and read the `*` and `\` of a regex as
//! markup. Here a cell stays as it was typed.

use crate::code::markdown::{Fences, Fencing};

/// What a line is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape<'a> {
    Blank,
    /// In an HTML comment.
    Comment,
    Heading {
        level: usize,
        title: &'a str,
    },
    Bullet {
        indent: usize,
        text: &'a str,
    },
    /// It has a `|`, so it may belong to a table.
    Piped,
    /// Under a table's header or a heading, or a thematic break.
    Ruler,
    /// In a code fence, so that an example is not a rule.
    Fenced,
    /// In a code fence that is never closed.
    Unclosed,
    Text,
}

/// A line in bold alone heads what follows, below all real headings.
const BOLD_LEVEL: usize = 7;

pub(super) fn shapes<'a>(lines: &[&'a str]) -> Vec<Shape<'a>> {
    let fences = Fences::of(&lines.join("\n"));
    let mut shapes = Vec::with_capacity(lines.len());
    let mut is_in_comment = false;
    for (number, line) in (1..).zip(lines) {
        let text = line.trim();
        if !is_in_comment && fences.at(number) == Fencing::Unclosed {
            shapes.push(Shape::Unclosed);
        } else if !is_in_comment && fences.at(number) != Fencing::Outside {
            shapes.push(Shape::Fenced);
        } else if is_in_comment || text.starts_with("<!--") {
            is_in_comment = !text.contains("-->");
            shapes.push(Shape::Comment);
        } else {
            shapes.push(shape(
                line,
                lines.get(number as usize).map_or("", |next| next.trim()),
            ));
        }
    }
    shapes
}

fn shape<'a>(line: &'a str, next: &str) -> Shape<'a> {
    let text = line.trim();
    let level = text.len() - text.trim_start_matches('#').len();
    let unnumbered = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let item = match unnumbered.len() < text.len() {
        true => unnumbered.strip_prefix(['.', ')']),
        false => text.strip_prefix(['-', '*', '+', '•']),
    };
    let is_underlined = |mark| next.len() >= 3 && next.chars().all(|it| it == mark);
    let bold = text
        .trim_end_matches(':')
        .strip_prefix("**")
        .and_then(|it| it.strip_suffix("**"));
    if text.is_empty() {
        Shape::Blank
    } else if text
        .chars()
        .all(|it| "|-:=".contains(it) || it.is_whitespace())
    {
        Shape::Ruler
    } else if (1..=6).contains(&level) && !text[level..].trim_start().starts_with('|') {
        Shape::Heading {
            level,
            title: text[level..].trim(),
        }
    } else if let Some(item) = item.filter(|it| it.starts_with(char::is_whitespace)) {
        Shape::Bullet {
            indent: line.len() - line.trim_start().len(),
            text: item.trim(),
        }
    } else if text.contains('|') {
        Shape::Piped
    } else if let Some(title) = bold.filter(|it| !it.contains("**")) {
        Shape::Heading {
            level: BOLD_LEVEL,
            title,
        }
    } else if is_underlined('=') || is_underlined('-') {
        Shape::Heading {
            level: if is_underlined('=') { 1 } else { 2 },
            title: text,
        }
    } else {
        Shape::Text
    }
}

/// A row's cells, trimmed, with `\|` read as `|`. A bare `|` in a code span is forgiven.
pub(super) fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let last_tick = line.rfind('`').unwrap_or(0);
    let (mut cells, mut cell, mut is_open) = (Vec::new(), String::new(), false);
    for (at, letter) in line.char_indices() {
        is_open ^= letter == '`';
        // Only a span that the bar visibly cuts: a lone backtick must not swallow cells.
        let cuts_span = is_open && at < last_tick && !cell.ends_with([' ', '`']);
        if letter == '|' && cell.ends_with('\\') {
            cell.pop();
        } else if letter == '|' && !cuts_span {
            cells.push(std::mem::take(&mut cell).trim().to_owned());
            is_open = false;
            continue;
        }
        cell.push(letter);
    }
    cells.extend((!cell.is_empty()).then(|| cell.trim().to_owned()));
    cells
}

/// The text of a cell that is one code span, or else the cell.
pub(super) fn literal(cell: &str) -> &str {
    let ticks = &cell[..cell.len() - cell.trim_start_matches('`').len()];
    let Some(inner) = cell[ticks.len()..].strip_suffix(ticks) else {
        return cell;
    };
    inner
        .strip_prefix(' ')
        .and_then(|it| it.strip_suffix(' '))
        .unwrap_or(inner)
}

/// Whether the cell is one code span, and nothing else.
pub(super) fn is_code_span(cell: &str) -> bool {
    let ticks = &cell[..cell.len() - cell.trim_start_matches('`').len()];
    let inner = cell[ticks.len()..].strip_suffix(ticks);
    !ticks.is_empty() && inner.is_some_and(|inner| !inner.contains(ticks))
}

/// Its words in lower case, without markup or punctuation.
pub(super) fn words(text: &str) -> String {
    let words = text
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The items of a list in a cell, parted by commas, `<br>` or the ends of code spans.
pub(super) fn items(cell: &str) -> Vec<String> {
    let mut items = vec![String::new()];
    let (mut depth, mut is_escaped) = (0usize, false);
    for letter in cell.replace("<br>", ",").chars() {
        match letter {
            _ if is_escaped => {}
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' | ';' | '`' if depth == 0 => {
                items.push(String::new());
                continue;
            }
            _ => {}
        }
        is_escaped = !is_escaped && letter == '\\';
        items
            .last_mut()
            .into_iter()
            .for_each(|item| item.push(letter));
    }
    items
        .iter()
        .map(|item| item.trim().to_owned())
        .filter(|item| !item.is_empty())
        .collect()
}
