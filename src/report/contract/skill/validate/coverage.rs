//! Checks the table of dimensions, whose rows refer to the findings.

use std::collections::BTreeSet;

use super::findings::SkillFindingRow;
use super::outline::SkillReportOutline;
use super::slots::check_filled;
use crate::code::text::Pattern;
use crate::report::contract::skill::template::COVERAGE_HEAD;
use crate::report::validate::{ContractRule, ReportLine, Violations, fixed_table};
use crate::skills::{DIMENSIONS, Dimension};

/// Checks the Dimension coverage section. `findings` is `None` if they could not be read.
pub(super) fn check(
    report: &SkillReportOutline,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) {
    let Some(section) = report.section("Dimension coverage") else {
        return;
    };
    let table = fixed_table(section.body, COVERAGE_HEAD, violations);
    if table.len() != DIMENSIONS.len() {
        let message = format!("the coverage table has ten rows, not {}", table.len());
        violations.add(section.line, ContractRule::Coverage, message);
        return;
    }
    for ((dimension, expected_name), row) in (1..).zip(DIMENSIONS).zip(table) {
        let Some([number, name, status]) = row.cells else {
            continue;
        };
        if number != format!("{dimension}") || name != expected_name {
            let message = format!("this row must open `| {dimension} | {expected_name} |`");
            violations.add(row.line, ContractRule::Coverage, message);
        } else if let Some(ids) = read_status(ReportLine::new(row.line, status), violations)
            && let Some(findings) = findings
        {
            check_ids(row.line, dimension, ids, findings, violations);
        }
    }
}

/// Returns the ids of the findings that a status names, or `None` if it is no valid status.
fn read_status<'a>(status: ReportLine<'a>, violations: &mut Violations) -> Option<Vec<&'a str>> {
    static IDS: Pattern = Pattern::new(r"^F[0-9]+(?:, F[0-9]+)*$");
    let text = status.text;
    let reason = text
        .strip_prefix("n/a — ")
        .or(text.strip_prefix("not reviewed — "));
    if !check_filled(
        status.with_text(reason.unwrap_or(text)),
        "the status",
        violations,
    ) {
        return None;
    }
    if IDS.is_match(text) {
        return Some(text.split(", ").collect());
    }
    if text == "clean" || reason.is_some() {
        return Some(Vec::new());
    }
    let message = "a status is `clean`, ids such as `F1, F2`, `n/a — why` or `not reviewed — why`";
    violations.add(status.number, ContractRule::Vocabulary, message);
    None
}

/// Checks that a row names exactly its dimension's findings. It may name `general` ones too.
fn check_ids(
    line: u32,
    dimension: Dimension,
    mut named: Vec<&str>,
    findings: &[SkillFindingRow],
    violations: &mut Violations,
) {
    let general = BTreeSet::from_iter(ids_under(None, findings));
    named.retain(|id| !general.contains(id));
    // Shorter ids come first, so that F2 is before F10.
    named.sort_by_key(|id| (id.len(), *id));

    let expected = ids_under(Some(dimension), findings);
    if named == expected {
        return;
    }
    let expected = if expected.is_empty() {
        "no finding".into()
    } else {
        expected.join(", ")
    };
    let message = format!("the Findings table has {expected} under D{dimension}");
    violations.add(line, ContractRule::Coverage, message);
}

/// The ids of a dimension's findings or, for `None`, of the `general` ones.
fn ids_under<'a>(dimension: Option<Dimension>, findings: &[SkillFindingRow<'a>]) -> Vec<&'a str> {
    findings
        .iter()
        .filter(|finding| finding.dimension == dimension)
        .map(|finding| finding.id)
        .collect()
}
