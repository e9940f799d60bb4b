//! What stands above the reports: an incomplete review's heading, and the table of several skills.

use super::outline::table;
use super::top::Top;
use crate::code::text::counted;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    SUMMARY_HEAD, SUMMARY_TITLE, SUMMARY_WARNING, score_cell, verdict_slot,
};
use crate::report::validate::{Line, Violations};

/// An incomplete report needs the heading, and the heading names the worst verdict that fails.
pub fn heading(heading: Option<Line>, reports: &[Top], faults: &mut Violations) {
    let mut standings = reports.iter().filter_map(|report| report.standing);
    let verdicts = standings.clone().filter_map(SkillConclusion::verdict);
    let due = format!("## {}", SkillConclusion::so_far(verdicts).label());
    match heading {
        Some((line, text)) if text != due => {
            faults.add(line, "status", format!("this heading must be `{due}`"));
        }
        None if standings.any(|it| matches!(it, SkillConclusion::Incomplete(_))) => {
            faults.add(
                1,
                "status",
                format!("an incomplete review opens with `{due}`"),
            );
        }
        _ => {}
    }
}

pub fn check(preamble: &[Line], reports: &[Top], faults: &mut Violations) {
    let (line, lines) = match preamble {
        [] => return,
        [(line, SUMMARY_TITLE), lines @ ..] => (*line, lines),
        [(line, _), ..] => return faults.add(*line, "literal", "nothing stands before the title"),
    };
    let has_warning = lines
        .first()
        .is_some_and(|(_, text)| text.starts_with(SUMMARY_WARNING));
    let rows = table(&lines[usize::from(has_warning)..], SUMMARY_HEAD, faults);
    if rows.len() != reports.len() {
        let (rows, reports) = (counted(rows.len(), "row"), counted(reports.len(), "report"));
        return faults.add(
            line,
            "summary",
            format!("the summary has {rows} for {reports}"),
        );
    }
    for ((line, cells), report) in rows.into_iter().zip(reports) {
        if let Some([name, word, score, _, _]) = cells
            && let Some((due_name, due)) = report.name.zip(report.standing)
            && [name, word, score] != [due_name.trim(), &due.label(), &score_cell(due)]
        {
            let message = format!("its report has `{due_name}` as {}", verdict_slot(due));
            faults.add(line, "summary", message);
        }
    }
    let rank = |report: &Top| report.standing.map(|it| SkillVerdict::rank(it.verdict()));
    for pair in reports.windows(2) {
        if rank(&pair[0])
            .zip(rank(&pair[1]))
            .is_some_and(|(before, after)| after < before)
        {
            faults.add(pair[1].line, "order", "the skills are listed worst first");
        }
    }
}
