//! Reads and checks the table of findings.

use percent_encoding::percent_decode_str;

use super::outline::SkillReportOutline;
use super::slots::check_filled;
use crate::code::markdown::code_spans;
use crate::code::text::{Pattern, path_from_bytes};
use crate::report::contract::skill::template::{ARROW, FINDINGS_HEAD, hazard_named, means_none};
use crate::report::validate::{CitedPlace, ContractRule, ReportLine, Violations, fixed_table};
use crate::skills::{Dimension, Grade, Hazard};

/// A finding, as far as its row can be read.
pub(super) struct SkillFindingRow<'a> {
    pub line: u32,
    pub id: &'a str,
    pub grade: Option<Grade>,
    /// The dimension of its rule. It is `None` for `general`, and for a rule that cannot be read.
    pub dimension: Option<Dimension>,
    /// The hazard that its rule or its issue names.
    pub hazard: Option<Hazard>,
    pub place: Option<CitedPlace>,
    pub issue: &'a str,
    pub fix: &'a str,
}

/// Checks the Findings section, and returns the findings. It returns `None` if they cannot all be
/// read, so that nothing else is held against them.
pub(super) fn read<'a>(
    report: &SkillReportOutline<'a>,
    violations: &mut Violations,
) -> Option<Vec<SkillFindingRow<'a>>> {
    let lines = report.section("Findings")?.body;
    if let [only] = lines {
        if only.text == "none" {
            return Some(Vec::new());
        }
        if !check_filled(*only, "Findings", violations) {
            return None;
        }
        if means_none(only.text) {
            let message = "with no findings, this line is exactly `none`";
            violations.add(only.number, ContractRule::Literal, message);
            return Some(Vec::new());
        }
    }

    let table = fixed_table(lines, FINDINGS_HEAD, violations);
    let mut findings = Vec::new();
    for (number, row) in (1..).zip(&table) {
        if let Some(cells) = row.cells {
            findings.push(read_row(number, row.line, cells, violations));
        }
    }
    check_ranking(&findings, violations);
    if findings.is_empty() || findings.len() < table.len() {
        return None;
    }
    Some(findings)
}

/// Reads the row that should be finding number `number`.
fn read_row<'a>(
    number: usize,
    line: u32,
    cells: [&'a str; 5],
    violations: &mut Violations,
) -> SkillFindingRow<'a> {
    let [id, severity, rule, location, issue_and_fix] =
        cells.map(|cell| ReportLine::new(line, cell));
    if id.text != format!("F{number}") {
        let message = format!("this is finding `F{number}`, not `{}`", id.text);
        violations.add(line, ContractRule::Numbering, message);
    }
    let grade = Grade::ALL
        .into_iter()
        .find(|grade| severity.text == format!("`[{}]`", grade.name()));
    if grade.is_none() {
        let message =
            "the severity is `[blocker]`, `[major]`, `[minor]` or `[polish]`, in backticks";
        violations.add(line, ContractRule::Vocabulary, message);
    }
    let (dimension, rule_name) = read_rule(rule, violations).unzip();
    let (issue, fix) = split_at_arrow(issue_and_fix, violations);
    SkillFindingRow {
        line,
        id: id.text,
        grade,
        dimension,
        hazard: rule_name.and_then(hazard_named).or(hazard_named(issue)),
        place: read_location(location, violations),
        issue,
        fix,
    }
}

/// Reads a cell such as `D4 safety` as a dimension and a name. `general` has neither.
fn read_rule<'a>(
    cell: ReportLine<'a>,
    violations: &mut Violations,
) -> Option<(Dimension, &'a str)> {
    static RULE: Pattern = Pattern::new(r"^D(10|[1-9]) +([^`].*)$");
    if cell.text == "general" || !check_filled(cell, "the rule", violations) {
        return None;
    }
    let Some(found) = RULE.captures(cell.text) else {
        let message = "the rule is `D1` to `D10` and a short name, or `general`, with no backticks";
        violations.add(cell.number, ContractRule::Literal, message);
        return None;
    };
    let (_, [dimension, name]) = found.extract();
    check_filled(cell.with_text(name), "the rule's name", violations);
    Some((dimension.parse().ok()?, name))
}

fn read_location(cell: ReportLine, violations: &mut Violations) -> Option<CitedPlace> {
    if cell.text.contains("<file>") || cell.text.contains(":<line>") {
        let message = format!("the location is still `{}`", cell.text);
        violations.add(cell.number, ContractRule::Placeholder, message);
        return None;
    }
    match parse_location(cell) {
        Ok(place) => Some(place),
        Err(message) => {
            violations.add(cell.number, ContractRule::Location, message);
            None
        }
    }
}

/// Reads a link such as `[file:7](path:7)`, or says what is wrong with it.
fn parse_location(cell: ReportLine) -> Result<CitedPlace, &'static str> {
    static NOT_A_PATH: Pattern = Pattern::new(r"://|#|<|:[0-9]+[-–,:][0-9]|^:|:$");
    let (label, target) =
        split_link(cell.text).ok_or("the location is one link: `[file:line](path:line)`")?;
    if NOT_A_PATH.is_match(target) {
        return Err("the link's target is a path, and at most one `:line`");
    }
    let place = CitedPlace::parse(cell.number, target);
    if place.lines.is_some_and(|lines| lines.first == 0) {
        return Err("lines are counted from 1");
    }
    if place.lines != CitedPlace::parse(cell.number, label).lines {
        return Err("the link's text and its target name different lines");
    }
    let path: Vec<u8> = percent_decode_str(&place.path).collect();
    Ok(CitedPlace {
        path: path_from_bytes(&path),
        ..place
    })
}

/// Splits a text that is exactly one link into its label and its target.
fn split_link(text: &str) -> Option<(&str, &str)> {
    static LINK: Pattern = Pattern::new(r"^\[(.+)\]\((<[^<>]+>|[^ ]+)\)$");
    let (_, [label, target]) = LINK.captures(text)?.extract();
    let holds_another_link = label.contains("](") && !label.contains(r"\](");
    if holds_another_link {
        return None;
    }
    Some((label.trim_matches('`'), target.trim_matches(['<', '>'])))
}

/// Splits the last cell into the issue and the fix. An arrow in a code span is only quoted.
fn split_at_arrow<'a>(cell: ReportLine<'a>, violations: &mut Violations) -> (&'a str, &'a str) {
    let spans = code_spans(cell.text);
    let is_in_prose = |offset: &usize| {
        let next_span = spans.get(spans.partition_point(|(span, _)| span.end <= *offset));
        next_span.is_none_or(|(span, _)| *offset < span.start)
    };
    let mut arrows = cell.text.match_indices(ARROW).map(|(offset, _)| offset);
    let Some(arrow) = arrows.find(is_in_prose) else {
        let message = "the last cell is the issue, then ` → `, then a concrete fix";
        violations.add(cell.number, ContractRule::Fix, message);
        return (cell.text, "");
    };
    let issue = &cell.text[..arrow];
    let fix = &cell.text[arrow + ARROW.len()..];
    check_filled(cell.with_text(issue), "the issue", violations);
    check_filled(cell.with_text(fix), "the fix", violations);
    (issue, fix)
}

/// Checks that the findings go by dimension, and within a dimension worst first.
fn check_ranking(findings: &[SkillFindingRow], violations: &mut Violations) {
    let with_dimension: Vec<&SkillFindingRow> = findings
        .iter()
        .filter(|finding| finding.dimension.is_some())
        .collect();
    for [above, finding] in with_dimension.array_windows() {
        if finding.dimension < above.dimension {
            let message = "findings are grouped by dimension, from D1 to D10";
            violations.add(finding.line, ContractRule::Order, message);
        }
    }
    for [above, finding] in findings.array_windows() {
        let is_worse = above.grade.is_some() && finding.grade > above.grade;
        if is_worse && finding.dimension == above.dimension {
            let message = "within a dimension, the most severe comes first";
            violations.add(finding.line, ContractRule::Order, message);
        }
    }
}
