//! Checks the sections that can be judged without the findings.

use super::items::{check_sequence, item_text, items};
use crate::code::markdown::without_code_spans;
use crate::record::{Aspect, INCOMPLETE, Mark, Playbook, Verdict};
use crate::report::contract::staff::checklist;
use crate::report::contract::staff::phrases::banned;
use crate::report::contract::staff::prose::end_of_third_sentence;
use crate::report::contract::staff::template::NOT_ASSESSED;
use crate::report::validate::{
    ContractRule, ReportLine, ReportPassage, Violations, is_table_row, lenient_cells,
};

/// The value of a `- Label: value` item, which may have run over several lines.
#[derive(Clone)]
pub(super) struct LabelledValue {
    line: u32,
    text: String,
}

impl LabelledValue {
    /// The value, with the number of its first line.
    pub fn as_line(&self) -> ReportLine<'_> {
        ReportLine::new(self.line, &self.text)
    }
}

/// Reports each line with a phrase that claims confidence in place of evidence.
pub(super) fn check_phrases(lines: &[ReportLine], violations: &mut Violations) {
    for line in lines {
        if let Some(found) = banned(&without_code_spans(line.text)).next() {
            let phrase = found.as_str();
            let message = format!("`{phrase}` is banned; say what was checked instead");
            violations.add(line.number, ContractRule::Phrase, message);
        }
    }
}

/// Checks the length of the summary.
pub(super) fn check_summary(section: &ReportPassage, violations: &mut Violations) {
    let lines: Vec<&str> = section.body.iter().map(|line| line.text).collect();
    if end_of_third_sentence(&lines.join(" ")).is_some() {
        let message = "the summary has more than three sentences";
        violations.add(section.line, ContractRule::Length, message);
    }
}

/// Checks that a section has a `- Label: value` item for each label, and returns the values in the
/// order of the labels. Other items are let through.
pub(super) fn read_labelled(
    section: &ReportPassage,
    labels: &[&str],
    violations: &mut Violations,
) -> Vec<Option<LabelledValue>> {
    let mut found = Vec::new();
    let mut values = vec![None; labels.len()];
    for item in items(section.body) {
        let text = item_text(&item);
        let Some((label, value)) = text.split_once(':') else {
            continue;
        };
        let label = label.trim_matches('*');
        let Some(index) = labels.iter().position(|known| *known == label) else {
            continue;
        };
        found.push(ReportLine::new(item.line, labels[index]));
        let value = value.trim_matches(['*', ' ']);
        if value.is_empty() {
            let message = format!("`{label}` has no value");
            violations.add(item.line, ContractRule::Missing, message);
        } else {
            values[index] = Some(LabelledValue {
                line: item.line,
                text: value.to_owned(),
            });
        }
    }
    check_sequence(section.line, "line", labels, &found, violations);
    values
}

/// Checks the lines of the threat model or of the risk assessment.
pub(super) fn check_aspects(
    section: &ReportPassage,
    aspects: &[Aspect],
    violations: &mut Violations,
) {
    let labels: Vec<&str> = aspects.iter().map(|aspect| aspect.label()).collect();
    let values = read_labelled(section, &labels, violations);
    for (&aspect, value) in aspects.iter().zip(values) {
        let Some(LabelledValue { line, text }) = value else {
            continue;
        };
        if aspect.scale().is_empty() {
            continue;
        }
        let choices = aspect.scale().join(" / ");
        let is_on_scale = aspect.level(&text).is_some() || text == NOT_ASSESSED;
        // The template's own list of choices opens with a word of the scale too.
        if !is_on_scale || text == choices {
            let message = format!("`{}` must open with one of {choices}", aspect.label());
            violations.add(line, ContractRule::Vocabulary, message);
        } else if aspect == Aspect::Confidence && !text.contains(' ') {
            violations.add(line, ContractRule::Missing, "`Confidence` does not say why");
        }
    }
}

/// Checks that the checklist's table has a row with a status for each dimension.
pub(super) fn check_checklist(
    playbook: Playbook,
    section: &ReportPassage,
    violations: &mut Violations,
) {
    let mut rows = section.body.iter().filter(|line| is_table_row(line.text));
    let header = rows.next();
    if header.is_none_or(|header| cells(header.text) != cells(checklist::HEADER)) {
        let message = format!("the table must open with `{}`", checklist::HEADER);
        violations.add(section.line, ContractRule::Literal, message);
    }
    let mut dimensions = Vec::new();
    for row in rows.filter(|row| row.text.contains(char::is_alphabetic)) {
        let cells = cells(row.text);
        let status = cells.get(1).copied().unwrap_or_default();
        if !is_status(status) {
            let message = format!("`{status}` is not one of pass, concern, fail, N/A");
            violations.add(row.number, ContractRule::Vocabulary, message);
        }
        dimensions.push(row.with_text(cells[0]));
    }
    check_sequence(
        section.line,
        "dimension",
        playbook.dimensions(),
        &dimensions,
        violations,
    );
}

/// The cells of a row, without padding or emphasis.
fn cells(row: &str) -> Vec<&str> {
    let cells = lenient_cells(row);
    cells
        .map(|cell| cell.trim_matches([' ', '*', '`']))
        .collect()
}

/// Whether a cell opens with a status, and is not the template's own list of choices.
fn is_status(cell: &str) -> bool {
    let word = cell
        .split([' ', ',', ':', ';', '*'])
        .next()
        .unwrap_or_default();
    let is_known = Mark::ALL
        .iter()
        .any(|mark| mark.word().eq_ignore_ascii_case(word));
    is_known && !cell[word.len()..].starts_with(" / ")
}

/// Checks the Recommendation section. Returns the recommendation and its line, if it has a valid one.
pub(super) fn read_recommendation(
    playbook: Playbook,
    section: &ReportPassage,
    violations: &mut Violations,
) -> Option<(u32, Verdict)> {
    check_phrases(section.body, violations);
    let first = section.body.first()?;
    let words = recommendation_in(first.text)?.trim_end_matches(['.', ' ']);
    let verdict = read_verdict(playbook, first.with_text(words), violations)?;
    Some((first.number, verdict))
}

/// The words in bold that open a line, or else its first clause.
fn recommendation_in(line: &str) -> Option<&str> {
    let text = line
        .trim_start_matches("One of:")
        .trim_start_matches(['-', ' ']);
    // In the template's own list of choices, a slash follows the first one.
    if let Some(after_marks) = text.strip_prefix("**")
        && let Some((bold, rest)) = after_marks.split_once("**")
        && !rest.starts_with(" / ")
    {
        return Some(bold);
    }
    text.split(['—', '.', ':']).next()?.split(" - ").next()
}

/// Reads a recommendation of this contract. The word `incomplete` gives none, but is allowed.
pub(super) fn read_verdict(
    playbook: Playbook,
    word: ReportLine,
    violations: &mut Violations,
) -> Option<Verdict> {
    let verdicts = playbook.recommendations();
    let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    let index = names.iter().position(|name| name == word.text);
    if index.is_none() && word.text != INCOMPLETE {
        let message = format!("`{}` is not one of {}", word.text, names.join(", "));
        violations.add(word.number, ContractRule::Vocabulary, message);
    }
    index.map(|index| verdicts[index])
}
