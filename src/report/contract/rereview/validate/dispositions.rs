//! Checks the section that says what became of each earlier finding.

use super::severities::SeverityLabels;
use crate::code::markdown::{is_delimiter_row, split_at_bars};
use crate::code::text::WordList;
use crate::record::Contract;
use crate::report::validate::{ContractRule, ReportLine, ReportPassage, Violations};

/// Checks the section, and returns whether it leaves a blocker open.
pub(super) fn check(
    contract: Contract,
    section: &ReportPassage,
    violations: &mut Violations,
) -> bool {
    let rows = rows(section.body);
    if rows.is_empty() && !section.body.iter().any(|line| is_none(line.text)) {
        let message = "list the earlier findings, or write `None`";
        violations.add(section.line, ContractRule::Empty, message);
    }
    let severities = SeverityLabels::new(contract);
    let mut has_open_blocker = false;
    for row in rows {
        let (severity_cells, cells) = split_row(row.text);
        let Some(index) = cells.iter().position(|cell| is_disposition(cell)) else {
            let message = "each row is `resolved`, `outstanding` or `regressed`";
            violations.add(row.number, ContractRule::Vocabulary, message);
            continue;
        };
        if cells[index + 1..].iter().all(|cell| cell.is_empty()) {
            let message = "a disposition needs its evidence";
            violations.add(row.number, ContractRule::Evidence, message);
        }
        let is_resolved = cells[index].to_lowercase().contains("resolved");
        let is_blocker = severity_cells.iter().any(|cell| severities.blocks(cell));
        has_open_blocker |= is_blocker && !is_resolved;
    }
    has_open_blocker
}

/// The lines that each stand for a finding: the rows in a table's body, and the bullets.
fn rows<'a>(lines: &[ReportLine<'a>]) -> Vec<ReportLine<'a>> {
    let mut rows = Vec::new();
    for (index, &line) in lines.iter().enumerate() {
        let next = lines.get(index + 1);
        let is_header = next.is_some_and(|next| is_delimiter_row(next.text));
        let is_entry = line.text.starts_with(['|', '-', '*']) && !is_delimiter_row(line.text);
        if is_entry && !is_header && !is_none(line.text) {
            rows.push(line);
        }
    }
    rows
}

/// Returns the pieces of a row that may be its severity, and those that may be its disposition and
/// the evidence after that.
fn split_row(row: &str) -> (Vec<&str>, Vec<&str>) {
    // In Proofmark's own table the columns are known, so a title cannot pass for a disposition.
    let pieces: Vec<&str> = split_at_bars(row).map(str::trim).collect();
    if let ["", _, severity, _, _, disposition, evidence, after_last_bar] = pieces[..] {
        return (vec![severity], vec![disposition, evidence, after_last_bar]);
    }
    let words: Vec<&str> = row
        .split(|character: char| !character.is_alphanumeric() && character != '-')
        .collect();
    (words.clone(), words)
}

fn is_disposition(cell: &str) -> bool {
    const DISPOSITIONS: WordList = WordList("resolved outstanding regressed");
    DISPOSITIONS.has_any_case(cell.trim_matches([' ', '*', '`']))
}

/// Whether a text is only the word "none", perhaps as a bullet or after a colon.
pub(super) fn is_none(text: &str) -> bool {
    text.trim_matches(['-', ':', '.', ' ', '"'])
        .eq_ignore_ascii_case("none")
}
