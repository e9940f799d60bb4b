//! The three sections of free text, and the decision.

use super::findings::Row;
use super::outline::Outline;
use super::top::fields;
use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    APPLIED, MAX_QUESTIONS, NO_FIXES, NO_STRENGTH, NOT_APPLIED, call, count_questions, means_none,
};
use crate::report::validate::{Line, Violations, code_spans};
use crate::skills::Grade;

const LABELS: [&str; 3] = ["**Call:**", "**Fix status:**", "**Open questions:**"];

pub fn lists(report: &Outline, faults: &mut Violations) {
    let lists = [
        ("Enhancements", "none"),
        ("Done well", NO_STRENGTH),
        ("Not reviewed", "none"),
    ];
    for (name, none) in lists {
        let Some(section) = report.section(name) else {
            continue;
        };
        let Some(&(line, text)) = section.lines.first() else {
            continue;
        };
        let is_exact = text == none && section.lines.len() == 1;
        if faults.is_filled((line, text), name) && means_none(text) && !is_exact {
            faults.add(
                line,
                "literal",
                format!("with no item, {name} is exactly `{none}`"),
            );
        }
    }
}

pub fn decision(
    report: &Outline,
    standing: Option<SkillConclusion>,
    rows: Option<&[Row]>,
    faults: &mut Violations,
) {
    let Some(section) = report.section("Decision") else {
        return;
    };
    let last = section
        .lines
        .iter()
        .position(|(_, text)| text.starts_with(LABELS[2]));
    let is_field = |(_, text): &Line| LABELS.iter().any(|label| text.starts_with(label));
    let mut lines = &section.lines[..];
    if let Some((within, after @ [(line, _), ..])) = last.map(|at| lines.split_at(at + 1))
        && !after.iter().any(is_field)
    {
        faults.add(
            *line,
            "ending",
            format!("a report ends on its `{}` line", LABELS[2]),
        );
        lines = within;
    }
    let [call, status, questions] = fields(section.line, lines, LABELS, faults);
    if let Some((call, standing)) = call.zip(standing) {
        self::call_line(call, standing, rows, faults);
    }
    if let Some(((line, status), standing)) = status.zip(standing) {
        let due: &[&str] = match standing.verdict() {
            Some(SkillVerdict::Ready) => &[NO_FIXES],
            _ => &[NOT_APPLIED, APPLIED],
        };
        if !due.contains(&status) {
            let message = format!(
                "{} has the fix status `{}`",
                standing.label(),
                due.join("` or `")
            );
            faults.add(line, "decision", message);
        }
    }
    if let Some(questions) = questions {
        self::questions(questions, faults);
    }
}

fn call_line(
    (line, text): Line,
    standing: SkillConclusion,
    rows: Option<&[Row]>,
    faults: &mut Violations,
) {
    static ID: Pattern = Pattern::new(r"F[0-9]+");
    let verdict = standing.verdict();
    let id = ID.find(text).map_or("F1", |it| it.as_str());
    let may_block = |row: &Row| row.id == id && row.grade.is_none_or(|it| it == Grade::Blocker);
    if text != call(verdict, id) {
        let message = format!(
            "{} has the call `{}`",
            standing.label(),
            call(verdict, "F<n>")
        );
        faults.add(line, "decision", message);
    } else if verdict == Some(SkillVerdict::Blocked)
        && rows.is_some_and(|it| !it.iter().any(may_block))
    {
        faults.add(
            line,
            "decision",
            format!("the call names a blocker, and `{id}` is not one"),
        );
    }
}

fn questions((line, text): Line, faults: &mut Violations) {
    let is_wrapped = code_spans(text)
        .first()
        .is_some_and(|(span, _)| span.len() == text.len());
    if text != "none" && means_none(text) {
        faults.add(line, "literal", "with no question, this is exactly `none`");
    } else if is_wrapped {
        faults.add(
            line,
            "literal",
            "a value of the decision has no backticks around it",
        );
    } else if count_questions(text) > MAX_QUESTIONS {
        faults.add(line, "decision", "there are at most three open questions");
    }
}
