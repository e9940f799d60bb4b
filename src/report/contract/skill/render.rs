//! The report of the skill contract. Several skills get a summary table, and then a report each.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::template::{
    self, ARROW, COVERAGE_HEAD, FINDINGS_HEAD, MAX_QUESTIONS, NO_STRENGTH, SECTIONS, SUMMARY_HEAD,
    SUMMARY_TITLE, SUMMARY_WARNING, TITLE,
};
use super::wording::{self, DimensionStatus, NO_SKILL, non_blank_or};
use crate::code::text::{
    Pattern, code, markdown, path_to_bytes, plain_markdown, printable, prose_and_code, visible,
};
use crate::record::{NumberedFinding, SkillReview, SkillsReview, Status};
use crate::skills::{Grade, NotReviewed, SkillFinding};

/// The bytes of a path that are percent-encoded in a link.
const NOT_IN_A_LINK: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'!');

/// The whole report, in Markdown.
pub fn render(review: &SkillsReview) -> String {
    let mut parts = Vec::new();
    if let Some(headline) = review.incomplete_headline() {
        parts.push(format!("## {headline}\n"));
    } else if review.skills.is_empty() {
        return format!("Nothing to review: {NO_SKILL}.\n");
    }
    if review.only_skill().is_none() {
        parts.extend(summary(review));
    }
    parts.extend(review.skills.iter().map(skill_report));
    parts.join("\n")
}

/// Whether a fix, as a report would show it, tells the author to cut or remove content. A finding
/// with such a fix must flag some waste.
pub fn fix_removes_text(fix: &str) -> bool {
    template::cut_in(&prose_cell(fix)).is_some()
}

/// The blocks that stand above the reports of several skills.
fn summary(review: &SkillsReview) -> Vec<String> {
    let mut blocks = vec![format!("{SUMMARY_TITLE}\n")];
    // The notes of an incomplete review say what was missed outside the skills.
    if review.status == Status::Incomplete && !review.notes.is_empty() {
        let notes: Vec<&str> = review.notes.iter().map(|note| note.text.as_str()).collect();
        blocks.push(format!(
            "{SUMMARY_WARNING} {}\n",
            markdown(&notes.join(" "))
        ));
    }
    if !review.skills.is_empty() {
        blocks.push(table(SUMMARY_HEAD, review.skills.iter().map(summary_row)) + "\n");
    }
    blocks
}

fn summary_row(skill: &SkillReview) -> String {
    format!(
        "| {} | {} | {} | {} | {} |",
        name(skill),
        skill.conclusion().label(),
        template::score_cell(skill.conclusion()),
        non_blank_or(&wording::counts(skill), "none"),
        code_cell(non_blank_or(&skill.path, ".")),
    )
}

fn skill_report(skill: &SkillReview) -> String {
    let mut report = format!(
        "{TITLE}{}\n**Verdict:** {} — {}\n**Safety scan:** {}\n\
         **Token cost:** {} (tokens ≈ bytes ÷ 4)\n",
        name(skill),
        template::verdict_slot(skill.conclusion()),
        wording::reason(skill),
        wording::safety(skill),
        wording::tokens(&skill.tokens),
    );
    let strength = skill.done_well.as_deref().and_then(paragraph);
    let sections = [
        findings_table(skill),
        table(
            COVERAGE_HEAD,
            wording::dimensions(skill).iter().map(dimension_row),
        ),
        bullets(skill.enhancements.iter().filter_map(|text| paragraph(text))),
        strength.unwrap_or(NO_STRENGTH.into()),
        bullets(
            wording::not_reviewed(skill)
                .iter()
                .filter_map(not_reviewed_item),
        ),
        decision(skill),
    ];
    for (heading, content) in SECTIONS.iter().zip(sections) {
        report += &format!("\n## {heading}\n{content}\n");
    }
    report
}

fn name(skill: &SkillReview) -> String {
    plain_markdown(non_blank_or(&printable(&skill.name), "unnamed"))
}

fn findings_table(skill: &SkillReview) -> String {
    if skill.findings.is_empty() {
        return "none".into();
    }
    table(FINDINGS_HEAD, skill.findings.iter().map(finding_row))
}

fn finding_row(numbered: &NumberedFinding) -> String {
    let finding = &numbered.finding;
    let mut issue = hedged(
        &prose_cell(non_blank_or(&finding.issue, "See the location.")),
        finding,
    );
    for quote in &finding.evidence {
        issue += &format!(" {}", code_cell(quote));
    }
    format!(
        "| {} | `[{}]` | {} | {} | {issue}{ARROW}{} |",
        numbered.id,
        finding.severity.name(),
        rule_cell(finding),
        location_cell(finding),
        prose_cell(non_blank_or(&finding.fix, "Correct it."))
    )
}

fn rule_cell(finding: &SkillFinding) -> String {
    let rule = plain_markdown(&printable(&wording::rule(finding)));
    match rule.split_once(' ') {
        Some((dimension, name)) => format!("{dimension} {}", hedged(name.trim_start(), finding)),
        None => rule,
    }
}

/// Marks as suspected a blocker's words that name a hazard which the finding does not have. The
/// Safety scan line goes by the hazard, and a row must not contradict it.
fn hedged(words: &str, finding: &SkillFinding) -> String {
    let named = template::hazard_named(words);
    if finding.severity == Grade::Blocker && named.is_some() && named != finding.hazard {
        format!("suspected: {words}")
    } else {
        words.to_owned()
    }
}

/// A link to a finding's place. Only the colon before the line is written as one, so that no path
/// reads as a line or as a URL's scheme.
fn location_cell(finding: &SkillFinding) -> String {
    let path = non_blank_or(&finding.path, ".");
    let line = wording::line_suffix(finding);
    let label = plain_markdown(&visible(path)).replace(':', "&#58;");
    let target = percent_encode(&path_to_bytes(path), NOT_IN_A_LINK).to_string();
    format!("[{label}{line}]({target}{line})")
}

fn dimension_row(row: &DimensionStatus) -> String {
    format!(
        "| {} | {} | {} |",
        row.number,
        row.title,
        prose_cell(&row.status)
    )
}

fn not_reviewed_item(item: &NotReviewed) -> Option<String> {
    let Some(path) = &item.path else {
        return paragraph(&item.reason);
    };
    let text = format!("{}: {}", code(path), markdown(&item.reason));
    // A file with a name such as `none` must not read as an empty list.
    if template::means_none(&text) {
        Some(format!("file {text}"))
    } else {
        Some(text)
    }
}

fn decision(skill: &SkillReview) -> String {
    format!(
        "**Call:** {}\n**Fix status:** {}\n**Open questions:** {}",
        wording::call(skill),
        wording::fix_status(skill),
        questions_line(&skill.questions)
    )
}

/// The questions in one line. They are numbered, unless there is one that cannot be taken for more.
fn questions_line(questions: &[String]) -> String {
    let questions: Vec<String> = questions
        .iter()
        .map(|question| prose_and_code(question, question_prose, code))
        .filter(|question| !question.is_empty() && !template::means_none(question))
        .take(MAX_QUESTIONS)
        .collect();
    match &questions[..] {
        [] => "none".into(),
        [only] if only.starts_with(char::is_alphabetic) && template::count_questions(only) < 2 => {
            only.clone()
        }
        _ => {
            let numbered: Vec<String> = (1..)
                .zip(&questions)
                .map(|(number, question)| format!("({number}) {question}"))
                .collect();
            numbered.join(" ")
        }
    }
}

/// Escapes the prose of a question, in which a `(2)` must not pass for the next question's number.
fn question_prose(text: &str) -> String {
    static NUMBER: Pattern = Pattern::new(r"\(([0-9]\))");
    NUMBER
        .replace_all(&plain_markdown(text), r"\($1")
        .into_owned()
}

/// Escapes prose that starts a line, so that it opens no block there. It is `None` if it says nothing.
fn paragraph(text: &str) -> Option<String> {
    static BLOCK_OPENER: Pattern = Pattern::new(r"^(?:[-+=:]|[0-9]+[.)](?:\s|$))");
    let text = markdown(text);
    if template::means_none(&text) {
        return None;
    }
    let first = text.chars().next()?;
    if BLOCK_OPENER.is_match(&text) || template::leaks_preflight(&text) {
        // As an entity, the first character reads the same and means nothing.
        return Some(format!(
            "&#{};{}",
            u32::from(first),
            &text[first.len_utf8()..]
        ));
    }
    Some(text)
}

/// Escapes prose for a table, where the only bare arrow is the one before a fix.
fn prose_cell(text: &str) -> String {
    let prose = |prose: &str| plain_markdown(prose).replace('→', "&rarr;");
    prose_and_code(text, prose, code_cell)
}

/// Quotes code for a table, which is split into cells before its code spans are read.
fn code_cell(text: &str) -> String {
    code(text).replace('|', r"\|")
}

fn table(head: [&str; 2], rows: impl Iterator<Item = String>) -> String {
    let mut lines = head.map(String::from).to_vec();
    lines.extend(rows);
    lines.join("\n")
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.map(|item| format!("- {item}")).collect();
    if items.is_empty() {
        "none".into()
    } else {
        items.join("\n")
    }
}
