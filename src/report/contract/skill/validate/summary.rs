//! Checks what stands above the reports: an incomplete review's heading, and the table of skills.

use super::opening::SkillOpening;
use crate::code::text::counted;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    SUMMARY_HEAD, SUMMARY_TITLE, SUMMARY_WARNING, score_cell, verdict_slot,
};
use crate::report::validate::{ContractRule, FixedTableRow, ReportLine, Violations, fixed_table};

/// Checks that an incomplete report has the heading, and that it names the worst verdict that fails.
pub(super) fn check_heading(
    heading: Option<ReportLine>,
    reports: &[SkillOpening],
    violations: &mut Violations,
) {
    let mut conclusions = reports.iter().filter_map(|report| report.conclusion);
    let verdicts = conclusions.clone().filter_map(SkillConclusion::verdict);
    let expected = format!("## {}", SkillConclusion::so_far(verdicts).label());
    let is_incomplete = conclusions.any(|own| matches!(own, SkillConclusion::Incomplete(_)));
    match heading {
        Some(heading) if heading.text != expected => {
            let message = format!("this heading must be `{expected}`");
            violations.add(heading.number, ContractRule::Status, message);
        }
        None if is_incomplete => {
            let message = format!("an incomplete review opens with `{expected}`");
            violations.add(1, ContractRule::Status, message);
        }
        _ => {}
    }
}

/// Checks the lines before the first report. If there are any, they are a summary of the reports.
pub(super) fn check_table(
    lines: &[ReportLine],
    reports: &[SkillOpening],
    violations: &mut Violations,
) {
    let Some((title, below)) = lines.split_first() else {
        return;
    };
    if title.text != SUMMARY_TITLE {
        let message = "nothing stands before the title";
        violations.add(title.number, ContractRule::Literal, message);
        return;
    }
    let table = match below {
        [warning, table @ ..] if warning.text.starts_with(SUMMARY_WARNING) => table,
        table => table,
    };
    let rows = fixed_table(table, SUMMARY_HEAD, violations);
    if rows.len() != reports.len() {
        let rows = counted(rows.len(), "row");
        let reports = counted(reports.len(), "report");
        let message = format!("the summary has {rows} for {reports}");
        violations.add(title.number, ContractRule::Summary, message);
        return;
    }
    for (row, report) in rows.iter().zip(reports) {
        check_row(row, report, violations);
    }

    let rank = |report: &SkillOpening| Some(SkillVerdict::rank(report.conclusion?.verdict()));
    for [above, report] in reports.array_windows() {
        if rank(above)
            .zip(rank(report))
            .is_some_and(|(above, own)| own < above)
        {
            let message = "the skills are listed worst first";
            violations.add(report.line, ContractRule::Order, message);
        }
    }
}

fn check_row(row: &FixedTableRow<5>, report: &SkillOpening, violations: &mut Violations) {
    if let Some([skill, verdict, score, _findings, _path]) = row.cells
        && let Some((name, conclusion)) = report.name.zip(report.conclusion)
        && [skill, verdict, score] != [name.trim(), &conclusion.label(), &score_cell(conclusion)]
    {
        let message = format!("its report has `{name}` as {}", verdict_slot(conclusion));
        violations.add(row.line, ContractRule::Summary, message);
    }
}
