//! Finds tables of rules in a form that is not read. As guidance, their rows would never fire.

use super::header::{Column, Header};
use super::markdown::{Shape, cells};
use super::row::{Fault, Kind};
use crate::code::text::Pattern;

/// What parts the cells of a table that came from a spreadsheet, a terminal or a web page.
const SEPARATORS: [(&str, &str); 6] = [
    ("\t", "tabs"),
    (",", "commas"),
    (";", "semicolons"),
    ("｜", "`｜`"),
    ("│", "`│`"),
    ("  ", "spaces"),
];
const USE_BARS: &str = "write a Markdown table, with `|` between the cells";

/// The index of the first line of such a table, and what is wrong with it. `has_rules` says whether
/// any row of the file was read.
pub(super) fn find(lines: &[&str], shapes: &[Shape], has_rules: bool) -> Option<(usize, Fault)> {
    let mut is_example = false;
    let last_comment_end = lines.iter().rposition(|line| line.contains("-->"));
    for (at, (line, shape)) in lines.iter().zip(shapes).enumerate() {
        let mut below = lines[at + 1..].iter().take(4).copied();
        let mut first_row = || {
            below
                .find(|it| it.contains(char::is_alphanumeric))
                .unwrap_or_default()
        };
        let fault = match shape {
            Shape::Blank => None,
            Shape::Comment if last_comment_end.is_some_and(|end| end >= at) => None,
            Shape::Comment => rule_header(line, first_row()).map(|_| {
                (
                    "a table of rules is in a comment that is never closed".into(),
                    "end the comment with `-->`",
                )
            }),
            Shape::Unclosed => rule_header(line, first_row()).map(|_| {
                (
                    "a table of rules is in a code fence that is never closed".into(),
                    "close the fence",
                )
            }),
            Shape::Fenced if is_example => None,
            Shape::Fenced => fenced(line, first_row(), has_rules),
            _ => {
                is_example = announces_example(line);
                without_bars(line, first_row())
            }
        };
        if let Some(fault) = fault {
            return Some((at, fault));
        }
    }
    None
}

fn announces_example(line: &str) -> bool {
    static EXAMPLE: Pattern = Pattern::new(
        r"(?i)\b(examples?|samples?|templates?|format|syntax|for instance|like (this|so)|such as)\b|\be\.g\.",
    );
    EXAMPLE.is_match(line)
}

fn rule_header(line: &str, first_row: &str) -> Option<Header> {
    if !line.contains('|') || !first_row.contains('|') {
        return None;
    }
    let first_row = cells(first_row);
    let header = Header::new(&cells(line), &first_row);
    if has_two_known_columns(&header) && header.is_of_rules(&first_row) {
        Some(header)
    } else {
        None
    }
}

/// Beside real rules, a fenced table that only a model could apply is guidance like any other.
fn fenced(line: &str, first_row: &str, has_rules: bool) -> Option<Fault> {
    let Some(header) = rule_header(line, first_row) else {
        return without_bars(line, first_row);
    };
    let needs_no_model = [Column::Regex, Column::Pattern, Column::Check]
        .iter()
        .any(|&it| header.has(it));
    if has_rules && !needs_no_model {
        return None;
    }
    let help =
        "take it out of the fence or, if it is only an example, say so on the line above the fence";
    Some((
        "a table of rules is in a code fence, where it is not read".into(),
        help,
    ))
}

fn without_bars(line: &str, first_row: &str) -> Option<Fault> {
    static HTML_HEADER: Pattern =
        Pattern::new(r"(?i)<t[hd][^>]*>\s*(regexp?|flag|leave.alone)\s*</t[hd]>");
    if line.contains("</") && HTML_HEADER.is_match(line) {
        return Some(("a table of rules is written in HTML".into(), USE_BARS));
    }
    if line.trim_start().starts_with('|') {
        return None;
    }
    for (separator, name) in SEPARATORS {
        let (names, row) = (parted(line, separator), parted(first_row, separator));
        if names.len() < 2 {
            continue;
        }
        let header = Header::new(&names, &row);
        let is_terse = names.iter().all(|name| name.split(' ').count() <= 3);
        let is_header =
            is_terse && row.len() > 1 && has_two_known_columns(&header) && header.is_of_rules(&row);
        // Prose may list the columns' names, but does not go on with a row.
        let has_row = separator == "\t"
            || row
                .iter()
                .any(|it| Kind::parse(it).is_some() || super::score::Priority::parse(it).is_some());
        let is_row = separator == "\t" && names.len() > 2 && Kind::parse(&names[0]).is_some();
        if (is_header && has_row) || is_row {
            return Some((
                format!("the cells of a table of rules are parted by {name}"),
                USE_BARS,
            ));
        }
    }
    None
}

fn has_two_known_columns(header: &Header) -> bool {
    let columns = [
        Column::Kind,
        Column::Severity,
        Column::Rule,
        Column::Regex,
        Column::Pattern,
        Column::Check,
    ];
    columns.iter().filter(|&&column| header.has(column)).count() >= 2
}

fn parted(line: &str, separator: &str) -> Vec<String> {
    let cells = line
        .split(separator)
        .map(|cell| cell.trim().trim_matches('"'));
    cells
        .filter(|cell| !cell.is_empty())
        .map(str::to_owned)
        .collect()
}
