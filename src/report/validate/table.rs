//! Reads the tables of a report, leniently or strictly.

use super::document::ReportLine;
use super::rule::ContractRule;
use super::violations::Violations;
use crate::code::markdown::{row_cells, split_at_bars};

/// A row in the body of a table that has a fixed number of columns.
pub struct FixedTableRow<'a, const COLUMNS: usize> {
    pub line: u32,
    /// The trimmed cells, or `None` if there are too many or too few.
    pub cells: Option<[&'a str; COLUMNS]>,
}

/// Whether a line opens with a `|`, however far it is indented.
pub fn is_table_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Splits a row into cells, which keep their padding. Any number of bars may stand at either end.
pub fn lenient_cells(row: &str) -> impl Iterator<Item = &str> {
    split_at_bars(row.trim().trim_matches('|'))
}

/// Reads lines that must be exactly one table, and returns the rows of its body. `head` is the text
/// of its header and of the delimiter row below that.
pub fn fixed_table<'a, const COLUMNS: usize>(
    lines: &[ReportLine<'a>],
    head: [&str; 2],
    violations: &mut Violations,
) -> Vec<FixedTableRow<'a, COLUMNS>> {
    let mut report = |line, message: String| violations.add(line, ContractRule::Table, message);
    let (rows, prose): (Vec<ReportLine>, Vec<ReportLine>) =
        lines.iter().partition(|line| is_table_row(line.text));

    if let Some(line) = prose.first() {
        let [header, _] = head;
        report(
            line.number,
            format!("only the table `{header}` may stand here"),
        );
    }
    for (expected, row) in head.iter().zip(&rows) {
        if row.text != *expected {
            report(row.number, format!("this line must be `{expected}`"));
        }
    }
    let mut pairs = rows.array_windows();
    if let Some([_, row]) = pairs.find(|[above, row]| row.number != above.number + 1) {
        report(row.number, "the table is broken off above this row".into());
    }
    if let Some(last) = rows.last()
        && rows.len() <= head.len()
    {
        report(last.number, "the table has no rows".into());
    }

    let mut body = Vec::new();
    for row in rows.iter().skip(head.len()) {
        let cells = row_cells(row.text);
        let count = cells.len();
        if count != COLUMNS {
            let message = format!(
                r"this row has {count} cells, not {COLUMNS}; write a `|` in a cell as `\|`"
            );
            report(row.number, message);
        }
        body.push(FixedTableRow {
            line: row.number,
            cells: cells.try_into().ok(),
        });
    }
    body
}
