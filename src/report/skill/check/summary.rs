//! The table above the reports of several skills.

use std::cmp::Reverse;

use super::outline::table;
use super::top::Top;
use crate::report::skill::contract::{SUMMARY_HEAD, SUMMARY_TITLE, SUMMARY_WARNING};
use crate::report::validate::{Faults, Line};
use crate::util::counted;

pub fn check(preamble: &[Line], reports: &[Top], faults: &mut Faults) {
    let (line, lines) = match preamble {
        [] => return,
        [(line, SUMMARY_TITLE), lines @ ..] => (*line, lines),
        [(line, _), ..] => return faults.add(*line, "literal", "nothing stands before the title"),
    };
    let has_warning = lines.first().is_some_and(|(_, text)| text.starts_with(SUMMARY_WARNING));
    let rows = table(&lines[usize::from(has_warning)..], SUMMARY_HEAD, faults);
    if rows.len() != reports.len() {
        let (rows, reports) = (counted(rows.len(), "row"), counted(reports.len(), "report"));
        return faults.add(line, "summary", format!("the summary has {rows} for {reports}"));
    }
    for ((line, cells), report) in rows.into_iter().zip(reports) {
        if let Some([name, word, score, _, _]) = cells
            && let Some((due_name, (verdict, due))) = report.name.zip(report.standing)
            && [name, word, score] != [due_name.trim(), verdict.word(), &format!("{due}/10")]
        {
            let message = format!("its report has `{due_name}` as {} — {due}/10", verdict.word());
            faults.add(line, "summary", message);
        }
    }
    let rank = |report: &Top| report.standing.map(|(verdict, _)| Reverse(verdict));
    for pair in reports.windows(2) {
        if rank(&pair[0]).zip(rank(&pair[1])).is_some_and(|(before, after)| after < before) {
            faults.add(pair[1].line, "order", "the skills are listed worst first");
        }
    }
}
