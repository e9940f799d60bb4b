//! Columns of secrets: in CSV and Markdown tables, and in SQL's `INSERT` and `COPY`.

use super::input::Input;
use super::judge::{Tie, judge};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{MAX_GAP_BYTES, first_bytes, prefix_while, skip, skip_white_space};
use super::value;

/// A line with a longer cell is prose, and no header.
const MAX_TITLE_BYTES: usize = 40;
/// The most that is read of a statement's table name, and of its list of columns.
const MAX_TABLE_NAME_BYTES: usize = 100;
const MAX_COLUMN_LIST_BYTES: usize = 2000;

/// If the line that has `written` is a table's header: the secrets in the rows under it, and the
/// offset at which those end.
pub fn under_header(input: Input, written: &str) -> Option<(Vec<Secret>, usize)> {
    let header = input.line_of(written);
    let above = input.before(header);
    if !(above.is_empty() || above.ends_with("\n\n") || header.starts_with('|')) {
        return None;
    }
    let delimiter = ['\t', '|', ';', ',']
        .into_iter()
        .find(|&delimiter| header.contains(delimiter))?;
    let titles = cells(header, delimiter);
    if titles
        .iter()
        .any(|title| title.len() > MAX_TITLE_BYTES || title.contains(['=', ':', '<']))
    {
        return None;
    }
    // A Markdown table is as likely to describe passwords as to list them.
    let tie = if delimiter == '|' {
        Tie::Likely
    } else {
        Tie::Sure
    };
    Some(rows(input, header, &titles, delimiter, tie))
}

/// Given `INSERT INTO` or `COPY`: the secrets in the statement's rows, and the offset of its end.
pub fn in_statement(input: Input, keyword: &str) -> Option<(Vec<Secret>, usize)> {
    let table = prefix_while(input.after(keyword), MAX_TABLE_NAME_BYTES, |byte| {
        !b"(;".contains(&byte)
    });
    let list = input.after(table).strip_prefix('(')?;
    let list = prefix_while(list, MAX_COLUMN_LIST_BYTES, |byte| !b"();".contains(&byte));
    let titles = cells(list, ',');
    let rest = skip_white_space(input.after(list).strip_prefix(')')?);
    if starts_with_keyword(rest, "from stdin") {
        return Some(rows(input, &rest[..0], &titles, '\t', Tie::Sure));
    }
    if !starts_with_keyword(rest, "values") {
        return None;
    }
    let columns = secret_columns(&titles);
    let mut secrets = Vec::new();
    let mut rest = &rest["values".len()..];
    while !columns.is_empty()
        && let Some(tuple) = skip(rest, MAX_GAP_BYTES, b" \t\n,").strip_prefix('(')
    {
        let (values, after) = split_row(tuple, ',', Some(')'));
        for &(index, name) in &columns {
            if let Some(string) = values.get(index).and_then(|value| sql_string(value))
                && let Some(secret) = judge_cell(input, string, name, Tie::Sure)
            {
                secrets.push(secret);
            }
        }
        rest = after;
    }
    Some((secrets, input.range_of(rest).start))
}

fn starts_with_keyword(text: &str, keyword: &str) -> bool {
    first_bytes(text, keyword.len()).eq_ignore_ascii_case(keyword)
}

/// The content of a SQL string. Any other value is a parameter or an expression.
fn sql_string(value: &str) -> Option<&str> {
    let content = value.trim().trim_start_matches('N').strip_prefix('\'')?;
    Some(content.trim_end_matches('\''))
}

/// Reads the lines under `header` for as long as they have a cell for each title.
fn rows(
    input: Input,
    header: &str,
    titles: &[&str],
    delimiter: char,
    tie: Tie,
) -> (Vec<Secret>, usize) {
    let columns = secret_columns(titles);
    let mut secrets = Vec::new();
    let mut end = input.range_of(header).end;
    if columns.is_empty() {
        return (secrets, end);
    }
    for line in input.lines_below(header) {
        let row = cells(line, delimiter);
        if row.len() != titles.len() {
            break;
        }
        for &(index, name) in &columns {
            if let Some(secret) = judge_cell(input, row[index], name, tie) {
                secrets.push(secret);
            }
        }
        end = input.range_of(line).end;
    }
    (secrets, end)
}

/// The index of each column whose title is a secret's name, with the kind of that name.
fn secret_columns(titles: &[&str]) -> Vec<(usize, NameKind)> {
    let names = titles.iter().map(|title| NameKind::parse(title));
    names
        .enumerate()
        .filter_map(|(index, name)| Some((index, name?)))
        .collect()
}

/// Judges one cell. A column of passwords usually holds their hashes, so hexadecimal is not
/// reported.
fn judge_cell(input: Input, cell: &str, name: NameKind, tie: Tie) -> Option<Secret> {
    let secret = judge(input, cell, name, tie)?;
    if name == NameKind::Password && value::is_hex(cell) {
        return Some(secret.unreported());
    }
    Some(secret)
}

/// A line's cells, without the spaces and quotes round them.
fn cells(line: &str, delimiter: char) -> Vec<&str> {
    let (cells, _) = split_row(line, delimiter, None);
    cells
        .into_iter()
        .map(|cell| cell.trim().trim_matches(['"', '\'', '`', '[', ']']))
        .collect()
}

/// Splits at each `delimiter` that is outside quotes and parentheses, up to `closer` or the end.
/// Also returns the text after the closer.
fn split_row(text: &str, delimiter: char, closer: Option<char>) -> (Vec<&str>, &str) {
    let is_sql = closer.is_some();
    let quote = if is_sql { '\'' } else { '"' };
    let mut cells = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut is_quoted = false;
    for (at, letter) in text.char_indices() {
        match letter {
            _ if letter == quote => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' if is_sql => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if Some(letter) == closer => {
                cells.push(&text[start..at]);
                return (cells, &text[at + 1..]);
            }
            _ if letter == delimiter && depth == 0 => {
                cells.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    cells.push(&text[start..]);
    (cells, &text[text.len()..])
}
