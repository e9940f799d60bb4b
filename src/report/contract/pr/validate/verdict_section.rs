//! Reads the first section of a body: the verdict in its heading, and the table of counts.

use super::arithmetic::{StatedOutcome, row_names};
use super::text::{check_order, looks_same, table_rows};
use crate::code::markdown::is_delimiter_row;
use crate::record::INCOMPLETE;
use crate::report::contract::pr::template::{ROWS, verdict_emoji};
use crate::report::validate::{ContractRule, ReportLine, ReportPassage, Violations, lenient_cells};

/// Checks the form of the section, and returns the outcome that it states.
pub(super) fn read(section: &ReportPassage, violations: &mut Violations) -> StatedOutcome {
    let mut stated = StatedOutcome::default();
    read_verdict_heading(section.head_line(), &mut stated, violations);
    read_table_of_counts(section, &mut stated, violations);
    stated
}

/// Whether this is the heading that an incomplete review has in place of its verdict.
pub(super) fn is_incomplete(heading: &str) -> bool {
    let title = heading.strip_prefix("## ");
    title.is_some_and(|title| title.starts_with(INCOMPLETE))
}

fn read_verdict_heading(
    heading: ReportLine,
    stated: &mut StatedOutcome,
    violations: &mut Violations,
) {
    if is_incomplete(heading.text) {
        let title = heading.text.trim_start_matches("## ");
        stated.read_incomplete(heading.with_text(title), violations);
        return;
    }
    let Some([emoji, word, score]) = split_verdict_heading(heading.text) else {
        let message = "the heading is: ## EMOJI Verdict: `VERDICT` · Confidence N%";
        violations.add(heading.number, ContractRule::Literal, message);
        return;
    };
    stated.read_verdict(heading.with_text(word), violations);
    stated.read_score(heading.with_text(score), violations);
    if let Some(verdict) = stated.verdict {
        let expected = verdict_emoji(verdict.value);
        if !looks_same(expected, emoji) {
            let message = format!("the emoji of `{word}` is {expected}");
            violations.add(heading.number, ContractRule::Literal, message);
        }
    }
}

/// Splits the heading into its emoji, its verdict and its score.
fn split_verdict_heading(heading: &str) -> Option<[&str; 3]> {
    let (emoji, rest) = heading.strip_prefix("## ")?.split_once(" Verdict: `")?;
    let (word, score) = rest.strip_suffix('%')?.split_once("` · Confidence ")?;
    Some([emoji, word, score])
}

fn read_table_of_counts(
    section: &ReportPassage,
    stated: &mut StatedOutcome,
    violations: &mut Violations,
) {
    let table = table_rows(section.body);
    let [header, delimiter, rows @ ..] = &table[..] else {
        let message = "the Verdict section has no table of counts";
        violations.add(section.line, ContractRule::Missing, message);
        return;
    };
    if cells(header.text) != ["Findings", "Count"] || !is_delimiter_row(delimiter.text) {
        let message = "the table opens with `| Findings | Count |` and `| --- | --- |`";
        violations.add(header.number, ContractRule::Literal, message);
    }
    let mut counts = Vec::new();
    for row in rows {
        let [label, count] = cells(row.text)[..] else {
            let message = "a row is `| EMOJI CLASS | COUNT |`";
            violations.add(row.number, ContractRule::Literal, message);
            continue;
        };
        let (emoji, name) = label.split_once(' ').unwrap_or(("", label));
        if let Some((_, expected)) = ROWS.iter().find(|(known, _)| *known == name)
            && !looks_same(expected, emoji)
        {
            let message = format!("the emoji of {name} is {expected}");
            violations.add(row.number, ContractRule::Literal, message);
        }
        counts.push((name, row.with_text(count)));
    }
    let names = counts.iter().map(|(name, count)| count.with_text(name));
    check_order(names, &row_names(), violations);
    stated.read_counts(header.number, &counts, violations);
}

fn cells(row: &str) -> Vec<&str> {
    lenient_cells(row).map(str::trim).collect()
}
