//! Checks the end of a report: the three sections of free text, and the decision.

use super::findings::SkillFindingRow;
use super::outline::SkillReportOutline;
use super::slots::{check_filled, read_labelled};
use crate::code::markdown::code_spans;
use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    APPLIED, MAX_QUESTIONS, NO_FIXES, NO_STRENGTH, NOT_APPLIED, call, count_questions, means_none,
};
use crate::report::validate::{ContractRule, ReportLine, Violations};
use crate::skills::Grade;

const OPEN_QUESTIONS: &str = "**Open questions:**";
const LABELS: [&str; 3] = ["**Call:**", "**Fix status:**", OPEN_QUESTIONS];

/// Each section of free text, and what it says when it has no item.
const LISTS: [(&str, &str); 3] = [
    ("Enhancements", "none"),
    ("Done well", NO_STRENGTH),
    ("Not reviewed", "none"),
];

/// Checks that each section of free text is filled in, or has exactly its words for "none".
pub(super) fn check_lists(report: &SkillReportOutline, violations: &mut Violations) {
    for (name, none) in LISTS {
        let Some([first, rest @ ..]) = report.section(name).map(|section| section.body) else {
            continue;
        };
        let is_exact = first.text == none && rest.is_empty();
        if check_filled(*first, name, violations) && means_none(first.text) && !is_exact {
            let message = format!("with no item, {name} is exactly `{none}`");
            violations.add(first.number, ContractRule::Literal, message);
        }
    }
}

/// Checks the Decision section against the conclusion and the findings, where those could be read.
pub(super) fn check_decision(
    report: &SkillReportOutline,
    conclusion: Option<SkillConclusion>,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) {
    let Some(section) = report.section("Decision") else {
        return;
    };
    let lines = cut_off_trailing_text(section.body, violations);
    let [call, status, questions] = read_labelled(section.line, lines, LABELS, violations);
    if let Some((call, conclusion)) = call.zip(conclusion) {
        check_call(call, conclusion, findings, violations);
    }
    if let Some((status, conclusion)) = status.zip(conclusion) {
        check_fix_status(status, conclusion, violations);
    }
    if let Some(questions) = questions {
        check_questions(questions, violations);
    }
}

/// Reports any text after the Open questions line, and returns the lines without it. If a labelled
/// line comes after, the fault is one of order, and all the lines are kept.
fn cut_off_trailing_text<'l, 'a>(
    lines: &'l [ReportLine<'a>],
    violations: &mut Violations,
) -> &'l [ReportLine<'a>] {
    let Some(last) = lines
        .iter()
        .position(|line| line.text.starts_with(OPEN_QUESTIONS))
    else {
        return lines;
    };
    let (decision, trailing) = lines.split_at(last + 1);
    let is_labelled = |line: &ReportLine| LABELS.iter().any(|label| line.text.starts_with(label));
    if trailing.iter().any(is_labelled) {
        return lines;
    }
    if let Some(line) = trailing.first() {
        let message = format!("a report ends on its `{OPEN_QUESTIONS}` line");
        violations.add(line.number, ContractRule::Ending, message);
    }
    decision
}

fn check_call(
    line: ReportLine,
    conclusion: SkillConclusion,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) {
    static ID: Pattern = Pattern::new(r"F[0-9]+");
    let verdict = conclusion.verdict();
    let id = ID.find(line.text).map_or("F1", |found| found.as_str());
    if line.text != call(verdict, id) {
        let message = format!(
            "{} has the call `{}`",
            conclusion.label(),
            call(verdict, "F<n>")
        );
        violations.add(line.number, ContractRule::Decision, message);
        return;
    }
    let may_be_that_blocker = |finding: &SkillFindingRow| {
        finding.id == id && matches!(finding.grade, None | Some(Grade::Blocker))
    };
    if verdict == Some(SkillVerdict::Blocked)
        && let Some(findings) = findings
        && !findings.iter().any(may_be_that_blocker)
    {
        let message = format!("the call names a blocker, and `{id}` is not one");
        violations.add(line.number, ContractRule::Decision, message);
    }
}

fn check_fix_status(status: ReportLine, conclusion: SkillConclusion, violations: &mut Violations) {
    let allowed: &[&str] = match conclusion.verdict() {
        Some(SkillVerdict::Ready) => &[NO_FIXES],
        _ => &[NOT_APPLIED, APPLIED],
    };
    if !allowed.contains(&status.text) {
        let allowed = allowed.join("` or `");
        let message = format!("{} has the fix status `{allowed}`", conclusion.label());
        violations.add(status.number, ContractRule::Decision, message);
    }
}

fn check_questions(questions: ReportLine, violations: &mut Violations) {
    let ReportLine { number, text, .. } = questions;
    let is_in_backticks = code_spans(text)
        .first()
        .is_some_and(|(span, _)| span.len() == text.len());
    if text != "none" && means_none(text) {
        let message = "with no question, this is exactly `none`";
        violations.add(number, ContractRule::Literal, message);
    } else if is_in_backticks {
        let message = "a value of the decision has no backticks around it";
        violations.add(number, ContractRule::Literal, message);
    } else if count_questions(text) > MAX_QUESTIONS {
        let message = "there are at most three open questions";
        violations.add(number, ContractRule::Decision, message);
    }
}
