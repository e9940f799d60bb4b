//! The contract's report.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::template::{
    self, ARROW, COVERAGE_HEAD, FINDINGS_HEAD, MAX_QUESTIONS, NO_STRENGTH, SECTIONS, SUMMARY_HEAD,
    SUMMARY_TITLE, SUMMARY_WARNING, TITLE,
};
use crate::code::text::{
    Pattern, code, markdown, path_to_bytes, plain_markdown, printable, prose_and_code, visible,
};
use crate::record::{NumberedFinding, SkillReview, SkillsReview, Status};
use crate::report::skill_summary::{self, filled};
use crate::skills::{Grade, NotReviewed, SkillFinding};

const NOT_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'!');

pub(super) fn render(review: &SkillsReview) -> String {
    let mut parts = Vec::new();
    match review.incomplete_headline() {
        Some(headline) => parts.push(format!("## {headline}\n")),
        None if review.skills.is_empty() => {
            return format!("Nothing to review: {}.\n", skill_summary::NO_SKILL);
        }
        None => {}
    }
    if review.only_skill().is_none() {
        parts.push(format!("{SUMMARY_TITLE}\n"));
        parts.extend(warning(review));
        if !review.skills.is_empty() {
            parts.push(summary(review));
        }
    }
    parts.extend(review.skills.iter().map(report));
    parts.join("\n")
}

/// Whether a fix, as a report would show it, tells the author to cut or remove content. A finding
/// with such a fix must flag some waste.
pub fn fix_removes_text(fix: &str) -> bool {
    template::cut_in(&cell(fix)).is_some()
}

/// The notes of an incomplete review. They say what was missed outside the skills.
fn warning(review: &SkillsReview) -> Option<String> {
    if review.status != Status::Incomplete || review.notes.is_empty() {
        return None;
    }
    let notes = Vec::from_iter(review.notes.iter().map(|note| note.text.as_str()));
    Some(format!(
        "{SUMMARY_WARNING} {}\n",
        markdown(&notes.join(" "))
    ))
}

fn summary(review: &SkillsReview) -> String {
    let row = |skill: &SkillReview| {
        format!(
            "| {} | {} | {} | {} | {} |",
            name(skill),
            skill.standing().label(),
            template::score_cell(skill.standing()),
            skill_summary::counts(skill),
            cell_code(filled(&skill.path, ".")),
        )
    };
    table(SUMMARY_HEAD, review.skills.iter().map(row)) + "\n"
}

fn report(skill: &SkillReview) -> String {
    let findings = match skill.findings.is_empty() {
        true => "none".into(),
        false => table(FINDINGS_HEAD, skill.findings.iter().map(row)),
    };
    let coverage = skill_summary::coverage(skill)
        .map(|(number, name, status)| format!("| {number} | {name} | {} |", cell(&status)));
    let decision = format!(
        "**Call:** {}\n**Fix status:** {}\n**Open questions:** {}",
        skill_summary::call(skill),
        skill_summary::fix_status(skill),
        questions(&skill.questions)
    );
    let bodies = [
        findings,
        table(COVERAGE_HEAD, coverage),
        list(skill.enhancements.iter().filter_map(|it| paragraph(it))),
        skill
            .done_well
            .as_deref()
            .and_then(paragraph)
            .unwrap_or(NO_STRENGTH.into()),
        list(skill_summary::unread(skill).iter().filter_map(unread)),
        decision,
    ];
    let sections = SECTIONS
        .iter()
        .zip(bodies)
        .map(|(name, body)| format!("\n## {name}\n{body}\n"));
    format!(
        "{TITLE}{}\n**Verdict:** {} — {}\n**Safety scan:** {}\n\
         **Token cost:** {} (tokens ≈ bytes ÷ 4)\n{}",
        name(skill),
        template::verdict_slot(skill.standing()),
        skill_summary::reason(skill),
        skill_summary::safety(skill),
        skill_summary::tokens(&skill.tokens),
        sections.collect::<String>()
    )
}

fn name(skill: &SkillReview) -> String {
    plain_markdown(filled(&printable(&skill.name), "unnamed"))
}

fn row(NumberedFinding { id, finding, .. }: &NumberedFinding) -> String {
    // The Safety scan line goes by the hazard, and a row's words must not contradict it.
    let hedged = |text: String| match template::hazard_named(&text) {
        named @ Some(_) if finding.severity == Grade::Blocker && named != finding.hazard => {
            format!("suspected: {text}")
        }
        _ => text,
    };
    let rule = plain_markdown(&printable(&skill_summary::rule(finding)));
    let rule = match rule.split_once(' ') {
        Some((dimension, name)) => format!("{dimension} {}", hedged(name.trim_start().into())),
        None => rule,
    };
    let issue = hedged(cell(filled(&finding.issue, "See the location.")));
    let evidence: String = finding
        .evidence
        .iter()
        .map(|it| format!(" {}", cell_code(it)))
        .collect();
    format!(
        "| {id} | `[{}]` | {rule} | {} | {issue}{evidence}{ARROW}{} |",
        finding.severity.name(),
        location(finding),
        cell(filled(&finding.fix, "Correct it."))
    )
}

/// Only the colon before the line is written as one, so no path reads as a line or a URL's scheme.
fn location(finding: &SkillFinding) -> String {
    let (path, line) = (
        filled(&finding.path, "."),
        skill_summary::line_suffix(finding),
    );
    let label = plain_markdown(&visible(path)).replace(':', "&#58;");
    format!(
        "[{label}{line}]({}{line})",
        percent_encode(&path_to_bytes(path), NOT_IN_A_LINK)
    )
}

fn unread(NotReviewed { path, reason, .. }: &NotReviewed) -> Option<String> {
    match path {
        Some(path) => Some(format!("{}: {}", code(path), markdown(reason))),
        None => paragraph(reason),
    }
    .map(|text| {
        if template::means_none(&text) {
            format!("file {text}")
        } else {
            text
        }
    })
}

fn questions(questions: &[String]) -> String {
    static NUMBER: Pattern = Pattern::new(r"\(([0-9]\))");
    let prose = |text: &str| {
        NUMBER
            .replace_all(&plain_markdown(text), r"\($1")
            .into_owned()
    };
    let asked = questions.iter().map(|it| prose_and_code(it, prose, code));
    let asked = asked.filter(|it| !it.is_empty() && !template::means_none(it));
    let asked: Vec<String> = asked.take(MAX_QUESTIONS).collect();
    match &asked[..] {
        [] => "none".into(),
        [one] if one.starts_with(char::is_alphabetic) && template::count_questions(one) < 2 => {
            one.clone()
        }
        _ => Vec::from_iter((1..).zip(asked).map(|(at, it)| format!("({at}) {it}"))).join(" "),
    }
}

/// Prose that starts a line and opens no block there. `None` if it says nothing.
fn paragraph(text: &str) -> Option<String> {
    static OPENER: Pattern = Pattern::new(r"^(?:[-+=:]|[0-9]+[.)](?:\s|$))");
    let text = markdown(text);
    let mut rest = text.chars();
    let first = rest.next().filter(|_| !template::means_none(&text))?;
    Some(
        match OPENER.is_match(&text) || template::leaks_preflight(&text) {
            true => format!("&#{};{}", u32::from(first), rest.as_str()),
            false => text,
        },
    )
}

/// Prose for a table, where the only bare arrow is the one before a fix.
fn cell(text: &str) -> String {
    prose_and_code(
        text,
        |prose| plain_markdown(prose).replace('→', "&rarr;"),
        cell_code,
    )
}

/// A table is split into cells before its code spans are read.
fn cell_code(text: &str) -> String {
    code(text).replace('|', r"\|")
}

fn table(head: [&str; 2], rows: impl Iterator<Item = String>) -> String {
    head.map(String::from)
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n")
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.map(|item| format!("- {item}")).collect();
    if items.is_empty() {
        "none".into()
    } else {
        items.join("\n")
    }
}
