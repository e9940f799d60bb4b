//! The Markdown of a rules file, line by line.
//!
//! A CommonMark parser would drop a row's surplus cells, and read the `*` and `\` of a regex as
//! markup. Here a cell stays as it was typed.

use crate::code::markdown::{
    Fences, Fencing, HashHeading, ListItem, split_at_bars, underline_level, unescape_bars,
};

/// A line that is all bold heads what follows, at a level below every real heading.
const BOLD_LEVEL: usize = 7;
/// How many lines below a header its first row is looked for.
const FIRST_ROW_REACH: usize = 4;

/// What a line of a rules file is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum LineForm<'a> {
    Blank,
    /// The line is in an HTML comment.
    Comment,
    Heading {
        level: usize,
        title: &'a str,
    },
    Bullet {
        indent: usize,
        text: &'a str,
    },
    /// The line has a `|`, so it may belong to a table.
    Piped,
    /// The line underlines a table's header or a heading, or is a horizontal rule.
    Ruler,
    /// The line is in a code fence, where an example is not a rule.
    Fenced,
    /// The line is in a code fence that is never closed.
    Unclosed,
    Text,
}

/// Tells what each line is.
pub(super) fn line_forms<'a>(lines: &[&'a str]) -> Vec<LineForm<'a>> {
    let fences = Fences::new(&lines.join("\n"));
    let mut forms = Vec::with_capacity(lines.len());
    let mut is_in_comment = false;
    for (number, line) in (1..).zip(lines) {
        let fencing = fences.at(number);
        let opens_comment = fencing == Fencing::Outside && line.trim_start().starts_with("<!--");
        if is_in_comment || opens_comment {
            is_in_comment = !line.contains("-->");
            forms.push(LineForm::Comment);
            continue;
        }
        let next_line = lines.get(number as usize).copied().unwrap_or_default();
        forms.push(match fencing {
            Fencing::Outside => prose_form(line, next_line),
            Fencing::Edge | Fencing::Inside => LineForm::Fenced,
            Fencing::Unclosed => LineForm::Unclosed,
        });
    }
    forms
}

/// Tells what a line outside fences and comments is. `next_line` may underline it.
fn prose_form<'a>(line: &'a str, next_line: &str) -> LineForm<'a> {
    let text = line.trim();
    if text.is_empty() {
        return LineForm::Blank;
    }
    let is_ruler_mark = |mark: char| "|-:=".contains(mark) || mark.is_whitespace();
    if text.chars().all(is_ruler_mark) {
        return LineForm::Ruler;
    }
    // `# | Rule` is the header of a table whose rows are numbered.
    if let Some(HashHeading { level, title }) = HashHeading::parse_unspaced(text)
        && !title.starts_with('|')
    {
        return LineForm::Heading { level, title };
    }
    if let Some(ListItem { indent, text, .. }) = ListItem::parse(line.trim_end()) {
        return LineForm::Bullet { indent, text };
    }
    if text.contains('|') {
        return LineForm::Piped;
    }
    if let Some(title) = bold_title(text) {
        let level = BOLD_LEVEL;
        return LineForm::Heading { level, title };
    }
    match underline_level(next_line) {
        Some(level) => LineForm::Heading { level, title: text },
        None => LineForm::Text,
    }
}

/// The words of a line that is one stretch of bold, perhaps with a colon after it.
fn bold_title(text: &str) -> Option<&str> {
    let bold = text.trim_end_matches(':').strip_prefix("**")?;
    bold.strip_suffix("**")
        .filter(|title| !title.contains("**"))
}

/// The first row of the table whose header has the index `header`; empty if none is near.
pub(super) fn first_row_below<'a>(lines: &[&'a str], header: usize) -> &'a str {
    let mut below = lines[header + 1..].iter().take(FIRST_ROW_REACH);
    let row = below.find(|line| line.contains(char::is_alphanumeric));
    row.copied().unwrap_or_default()
}

/// Whether a line opens with a `|`, as prose that only mentions one does not.
pub(super) fn opens_with_bar(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Splits a row into its trimmed cells, with `\|` read as `|`. A bare `|` in a code span is forgiven.
pub(super) fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let mut ticks_left = line.matches('`').count();
    let mut cells = Vec::new();
    let mut cell = String::new();
    let mut is_span_open = false;
    for piece in split_at_bars(line) {
        let ticks = piece.matches('`').count();
        ticks_left -= ticks;
        is_span_open ^= ticks % 2 == 1;
        cell.push_str(&unescape_bars(piece));
        // The bar must visibly cut a span: a lone backtick must not swallow cells.
        let bar_cuts_span = is_span_open && ticks_left > 0 && !cell.ends_with([' ', '`']);
        if bar_cuts_span {
            cell.push('|');
        } else {
            cells.push(cell.trim().to_owned());
            cell.clear();
            is_span_open = false;
        }
    }
    cells.pop_if(|last| last.is_empty());
    cells
}

/// The words of a text in lower case, without markup or punctuation.
pub(super) fn plain_words(text: &str) -> String {
    let words = text
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Splits a cell that holds a list, at commas, semicolons, `<br>` and backticks. What is escaped, or
/// within the braces or brackets of a glob, splits nothing.
pub(super) fn list_in_cell(cell: &str) -> Vec<String> {
    let cell = cell.replace("<br>", ",");
    let mut items = Vec::new();
    let mut item_start = 0;
    let mut depth = 0usize;
    let mut characters = cell.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            ',' | ';' | '`' if depth == 0 => {
                items.push(cell[item_start..offset].trim().to_owned());
                item_start = offset + 1;
            }
            _ => {}
        }
    }
    items.push(cell[item_start..].trim().to_owned());
    items.retain(|item| !item.is_empty());
    items
}
