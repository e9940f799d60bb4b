//! Validates the chat display: two headline lines, and then the findings in any form.
//!
//! The text that `review` prints for a terminal opens with the same two lines, so it is
//! validated here too.

use super::arithmetic::{
    ListedItems, StatedOutcome, StatedValue, class_names, possibly_unmet, read_class, row_names,
};
use super::finding_block::{self, FindingField, chosen_word};
use super::output_shape::OutputShape;
use super::text::{check_markdown, has_word, starts_with_any, visible_lines};
use crate::record::INCOMPLETE;
use crate::report::contract::pr::template::is_none;
use crate::report::validate::{
    CitedPlace, ContractRule, ReportDocument, ReportLine, Validator, Violations, cited_in,
};

/// Validates a chat display, or the text for a terminal.
pub const CHAT: Validator = Validator {
    contract: "pr chat",
    recognises: |document| is_chat(&visible_lines(document)),
    check: check_document,
    citations: citations_of_document,
};

/// Whether the lines open with a headline, or have counts in one of the display's forms.
pub(super) fn is_chat(lines: &[ReportLine]) -> bool {
    const SIGNS: [&str; 3] = ["must-fix=", "- score_pct:", "- tally:"];
    let first = lines.first().map_or("", |line| line.text);
    let has_headline = first.contains(" · ") && first.ends_with('%') && !first.starts_with('#');
    has_headline || lines.iter().any(|line| starts_with_any(line.text, &SIGNS))
}

/// Whether the document is that of `--format text`, which is not Markdown.
fn is_for_terminal(document: &ReportDocument) -> bool {
    has_indented_label(document, "scope:") && has_indented_label(document, "coverage:")
}

fn has_indented_label(document: &ReportDocument, label: &str) -> bool {
    let mut lines = document.non_blank().map(|line| line.text);
    lines.any(|text| text.starts_with(' ') && text.trim_start().starts_with(label))
}

fn citations_of_document(document: &ReportDocument) -> Vec<CitedPlace> {
    if !is_for_terminal(document) {
        return citations(&visible_lines(document));
    }
    let lines = document.non_blank();
    cited_in(lines.filter(|line| line.text.trim_start().starts_with("--> ")))
}

/// Finds what the findings of a display cite: in their Evidence bullets, or else anywhere.
pub(super) fn citations(lines: &[ReportLine]) -> Vec<CitedPlace> {
    let findings = OutputShape::new(lines).lines_under("findings");
    let lines = findings.unwrap_or(lines);
    let in_evidence = finding_block::citations(lines);
    if in_evidence.is_empty() {
        return cited_in(lines.iter().copied());
    }
    in_evidence
}

fn check_document(document: &ReportDocument, violations: &mut Violations) {
    if is_for_terminal(document) {
        check_terminal_text(document, violations);
    } else {
        check(&visible_lines(document), violations);
        check_markdown(document, violations);
    }
}

fn check_terminal_text(document: &ReportDocument, violations: &mut Violations) {
    let lines: Vec<ReportLine> = document.non_blank().collect();
    let listed = ListedItems {
        classes: Some(lines.iter().filter_map(class_in_terminal).collect()),
        unmet: possibly_unmet(mentions_unmet(&lines)),
        unverified: None,
    };
    let stated = read_headline(&lines, violations);
    stated.check_formula(violations);
    stated.check_counts(&listed, violations);
}

/// Reads the class from a line such as `must-fix[F1]: Title`.
fn class_in_terminal(line: &ReportLine) -> Option<StatedValue<usize>> {
    let (name, _) = line.text.split_once("[F")?;
    let class = class_names().iter().position(|known| *known == name)?;
    Some(StatedValue::new(line.number, class))
}

/// Checks the visible lines of a display, and returns the outcome that they state.
pub(super) fn check(lines: &[ReportLine], violations: &mut Violations) -> StatedOutcome {
    let shape = OutputShape::new(lines);
    let in_shape = shape.check(violations);
    // A whole output shape may stand without the headline.
    let opens_with_list = lines
        .first()
        .is_some_and(|line| line.text.starts_with("- "));
    let stated = if shape.is_whole() && opens_with_list {
        in_shape
    } else {
        read_headline(lines, violations)
    };
    in_shape.check_agrees_with(&stated, violations);

    let classes = if shape
        .value("findings")
        .is_some_and(|value| is_none(value.text))
    {
        Some(Vec::new())
    } else {
        let findings = shape.lines_under("findings");
        read_classes(findings.unwrap_or(shape.preamble()), violations)
    };
    let listed = ListedItems {
        classes,
        unmet: possibly_unmet(mentions_unmet(lines)),
        unverified: shape.count_unverified(),
    };
    stated.check_formula(violations);
    stated.check_counts(&listed, violations);
    listed.check_ranking(violations);
    stated
}

fn mentions_unmet(lines: &[ReportLine]) -> bool {
    lines.iter().any(|line| has_word(line.text, "unmet"))
}

/// Reads the first two lines: the verdict with the score, and the counts.
fn read_headline(lines: &[ReportLine], violations: &mut Violations) -> StatedOutcome {
    let mut stated = StatedOutcome::default();
    let first = lines.first().copied().unwrap_or(ReportLine::new(1, ""));
    if first.text.starts_with(INCOMPLETE) {
        stated.read_incomplete(first, violations);
    } else if let Some(text) = first.text.strip_suffix('%')
        && let Some((word, score)) = text.split_once(" · ")
    {
        stated.read_verdict(first.with_text(word), violations);
        stated.read_score(first.with_text(score), violations);
    } else {
        let message = "the first line is `VERDICT · N%`";
        violations.add(first.number, ContractRule::Literal, message);
    }

    let second = lines.get(1).copied().unwrap_or(first.with_text(""));
    if let Some(counts) = split_counts(second) {
        stated.read_counts(second.number, &counts, violations);
    } else {
        let message = "the second line is `must-fix=N should-fix=N nit=N unverified=N`";
        violations.add(second.number, ContractRule::Literal, message);
    }
    stated
}

/// Splits a line into names and counts, if it has exactly the tally's rows in their order.
fn split_counts(line: ReportLine<'_>) -> Option<Vec<(&str, ReportLine<'_>)>> {
    let mut counts = Vec::new();
    for pair in line.text.split(' ') {
        let (name, count) = pair.split_once('=')?;
        counts.push((name, line.with_text(count)));
    }
    if !counts.iter().map(|(name, _)| *name).eq(row_names()) {
        return None;
    }
    Some(counts)
}

/// Reads the `Merge class` of each finding. Returns `None` if none is given, or one is wrong.
fn read_classes(
    lines: &[ReportLine],
    violations: &mut Violations,
) -> Option<Vec<StatedValue<usize>>> {
    let mut values: Vec<ReportLine> = lines.iter().filter_map(class_in_field).collect();
    if values.is_empty() {
        values = lines.iter().filter_map(class_in_prose).collect();
    }
    if values.is_empty() {
        return None;
    }
    let mut classes = Vec::new();
    for value in values {
        let word = value.with_text(chosen_word(value.text));
        classes.push(read_class(word, "Merge class", violations));
    }
    classes.into_iter().collect()
}

fn class_in_field<'a>(line: &ReportLine<'a>) -> Option<ReportLine<'a>> {
    let field = FindingField::parse(line.text).filter(|field| field.name == "Merge class")?;
    Some(line.with_text(field.value))
}

/// Reads the value from a mention such as `(Merge class: nit)`.
fn class_in_prose<'a>(line: &ReportLine<'a>) -> Option<ReportLine<'a>> {
    let (_, rest) = line.text.split_once("Merge class")?;
    let rest = rest.trim_start_matches(['*', ':', ' ']);
    let value = rest.split([')', ']', '|']).next()?;
    Some(line.with_text(value.trim()))
}
