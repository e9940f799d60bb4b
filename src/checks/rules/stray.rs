//! Finds tables of rules in a form that is not read. As guidance, their rows would never fire.
//!
//! Such a table is in a code fence, in a comment that is never closed, in HTML, or has something other
//! than bars between its cells. It is known by a header that would make it a table of rules. A fenced
//! table is let through if the line above the fence calls it an example.

use super::header::{Column, TableHeader};
use super::markdown::{LineForm, cells, first_row_below, opens_with_bar};
use super::mistake::RulesMistake;
use super::row::RuleKind;
use super::score::Priority;
use crate::code::text::Pattern;

/// What separates the cells of a table that came from a spreadsheet, a terminal or a web page, and
/// what a message calls it.
const SEPARATORS: [(&str, &str); 6] = [
    ("\t", "tabs"),
    (",", "commas"),
    (";", "semicolons"),
    ("｜", "`｜`"),
    ("│", "`│`"),
    ("  ", "spaces"),
];
const USE_BARS: &str = "write a Markdown table, with `|` between the cells";

/// Finds the first such table. Returns the index of its first line, and what is wrong with it.
/// `has_rules` says whether any rule of the file was read.
pub(super) fn find(
    lines: &[&str],
    forms: &[LineForm],
    has_rules: bool,
) -> Option<(usize, RulesMistake)> {
    let last_comment_end = lines.iter().rposition(|line| line.contains("-->"));
    let mut is_example = false;
    for (index, (line, form)) in lines.iter().zip(forms).enumerate() {
        let first_row = || first_row_below(lines, index);
        let mistake = match form {
            LineForm::Blank => None,
            LineForm::Comment if last_comment_end.is_some_and(|end| end >= index) => None,
            LineForm::Comment => header_of_rules(line, first_row()).map(|_| {
                let cause = "a table of rules is in a comment that is never closed";
                RulesMistake::new(cause, "end the comment with `-->`")
            }),
            LineForm::Unclosed => header_of_rules(line, first_row()).map(|_| {
                let cause = "a table of rules is in a code fence that is never closed";
                RulesMistake::new(cause, "close the fence")
            }),
            LineForm::Fenced if is_example => None,
            LineForm::Fenced => fenced_table(line, first_row(), has_rules),
            _ => {
                is_example = announces_example(line);
                table_without_bars(line, first_row())
            }
        };
        if let Some(mistake) = mistake {
            return Some((index, mistake));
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

/// Reads a line as the header of a Markdown table of rules, if it is one.
fn header_of_rules(line: &str, first_row: &str) -> Option<TableHeader> {
    if !line.contains('|') || !first_row.contains('|') {
        return None;
    }
    let first_row = cells(first_row);
    let header = TableHeader::new(&cells(line), &first_row);
    if !is_surely_of_rules(&header, &first_row) {
        return None;
    }
    Some(header)
}

fn fenced_table(line: &str, first_row: &str, has_rules: bool) -> Option<RulesMistake> {
    let Some(header) = header_of_rules(line, first_row) else {
        return table_without_bars(line, first_row);
    };
    // Beside real rules, a fenced table that only a model could apply is guidance like any other.
    let needs_no_model = header.has_any(&[Column::Regex, Column::Pattern, Column::Check]);
    if has_rules && !needs_no_model {
        return None;
    }
    Some(RulesMistake::new(
        "a table of rules is in a code fence, where it is not read",
        "take it out of the fence or, if it is only an example, say so on the line above the fence",
    ))
}

fn table_without_bars(line: &str, first_row: &str) -> Option<RulesMistake> {
    static HTML_HEADER: Pattern =
        Pattern::new(r"(?i)<t[hd][^>]*>\s*(regexp?|flag|leave.alone)\s*</t[hd]>");
    if line.contains("</") && HTML_HEADER.is_match(line) {
        let cause = "a table of rules is written in HTML";
        return Some(RulesMistake::new(cause, USE_BARS));
    }
    if opens_with_bar(line) {
        return None;
    }
    let (_, name) = SEPARATORS
        .iter()
        .find(|(separator, _)| is_table_separated_by(separator, line, first_row))?;
    let cause = format!("the cells of a table of rules are parted by {name}");
    Some(RulesMistake::new(cause, USE_BARS))
}

/// Whether a line is the header of a table of rules with this separator, or a row pasted with tabs.
fn is_table_separated_by(separator: &str, line: &str, first_row: &str) -> bool {
    const MAX_WORDS_IN_NAME: usize = 3;
    let names = split_cells(line, separator);
    if names.len() < 2 {
        return false;
    }
    let has_tabs = separator == "\t";
    if has_tabs && names.len() > 2 && RuleKind::parse(&names[0]).is_some() {
        return true;
    }

    let row = split_cells(first_row, separator);
    let are_names_short = names
        .iter()
        .all(|name| name.split(' ').count() <= MAX_WORDS_IN_NAME);
    // Prose may list the columns' names, but does not go on with a row.
    let is_telling =
        |cell: &String| RuleKind::parse(cell).is_some() || Priority::parse(cell).is_some();
    let has_row = row.len() > 1 && (has_tabs || row.iter().any(is_telling));
    are_names_short && has_row && is_surely_of_rules(&TableHeader::new(&names, &row), &row)
}

/// Whether the header is that of a table of rules, and has at least two of the main columns.
fn is_surely_of_rules(header: &TableHeader, first_row: &[String]) -> bool {
    const MAIN_COLUMNS: [Column; 6] = [
        Column::Kind,
        Column::Severity,
        Column::Rule,
        Column::Regex,
        Column::Pattern,
        Column::Check,
    ];
    let known = MAIN_COLUMNS.iter().filter(|&&column| header.has(column));
    known.count() >= 2 && header.is_of_rules(first_row)
}

fn split_cells(line: &str, separator: &str) -> Vec<String> {
    line.split(separator)
        .map(|cell| cell.trim().trim_matches('"'))
        .filter(|cell| !cell.is_empty())
        .map(str::to_owned)
        .collect()
}
