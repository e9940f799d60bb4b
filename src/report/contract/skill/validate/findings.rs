//! The two tables: the findings, and the coverage that refers to them.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use super::outline::{Outline, table};
use crate::code::change::Lines;
use crate::code::text::{Pattern, path_from_bytes};
use crate::report::contract::skill::template::{
    ARROW, COVERAGE_HEAD, FINDINGS_HEAD, hazard_named, means_none,
};
use crate::report::validate::{CitedPlace, Line, Violations, code_spans};
use crate::skills::{DIMENSIONS, Dimension, Grade, Hazard};

/// A finding, as far as its row can be read.
pub struct Row<'a> {
    pub line: u32,
    pub id: &'a str,
    pub grade: Option<Grade>,
    /// `None` for `general`, and for a rule that cannot be read.
    pub dimension: Option<Dimension>,
    /// What its rule or its issue calls it.
    pub hazard: Option<Hazard>,
    pub place: Option<CitedPlace>,
    pub issue: &'a str,
    pub fix: &'a str,
}

/// `None` if the findings cannot all be read, so that nothing can be held against them.
pub fn rows<'a>(report: &Outline<'a>, faults: &mut Violations) -> Option<Vec<Row<'a>>> {
    let lines = &report.section("Findings")?.lines;
    match lines[..] {
        [(_, "none")] => return Some(Vec::new()),
        [only] if !faults.is_filled(only, "Findings") => return None,
        [(line, text)] if means_none(text) => {
            faults.add(
                line,
                "literal",
                "with no findings, this line is exactly `none`",
            );
            return Some(Vec::new());
        }
        _ => {}
    }
    let table = table(lines, FINDINGS_HEAD, faults);
    let read = |(number, (line, cells)): (usize, &(u32, Option<_>))| {
        Some(row(number, *line, (*cells)?, faults))
    };
    let rows: Vec<Row> = (1..).zip(&table).filter_map(read).collect();
    order(&rows, faults);
    (!rows.is_empty() && rows.len() == table.len()).then_some(rows)
}

fn row<'a>(number: usize, line: u32, cells: [&'a str; 5], faults: &mut Violations) -> Row<'a> {
    let [id, severity, rule, location, text] = cells;
    if id != format!("F{number}") {
        faults.add(
            line,
            "numbering",
            format!("this is finding `F{number}`, not `{id}`"),
        );
    }
    let grade = Grade::ALL
        .into_iter()
        .find(|it| severity == format!("`[{}]`", it.name()));
    if grade.is_none() {
        let message =
            "the severity is `[blocker]`, `[major]`, `[minor]` or `[polish]`, in backticks";
        faults.add(line, "vocabulary", message);
    }
    let (dimension, name) = self::rule((line, rule), faults).unzip();
    let (issue, fix) = halves((line, text), faults);
    let hazard = name.and_then(hazard_named).or(hazard_named(issue));
    Row {
        line,
        id,
        grade,
        dimension,
        hazard,
        place: place((line, location), faults),
        issue,
        fix,
    }
}

fn rule<'a>((line, text): Line<'a>, faults: &mut Violations) -> Option<(Dimension, &'a str)> {
    static RULE: Pattern = Pattern::new(r"^D(10|[1-9]) +([^`].*)$");
    if text == "general" || !faults.is_filled((line, text), "the rule") {
        return None;
    }
    let Some((_, [dimension, name])) = RULE.captures(text).map(|it| it.extract()) else {
        let message = "the rule is `D1` to `D10` and a short name, or `general`, with no backticks";
        faults.add(line, "literal", message);
        return None;
    };
    faults.is_filled((line, name), "the rule's name");
    Some((dimension.parse().ok()?, name))
}

fn place((line, text): Line, faults: &mut Violations) -> Option<CitedPlace> {
    static LINK: Pattern = Pattern::new(r"^\[(.+)\]\((<[^<>]+>|[^ ]+)\)$");
    static NO_PATH: Pattern = Pattern::new(r"://|#|<|:[0-9]+[-–,:][0-9]|^:|:$");
    let (label, target) = match LINK.captures(text).map(|it| it.extract()) {
        _ if text.contains("<file>") || text.contains(":<line>") => {
            faults.add(
                line,
                "placeholder",
                format!("the location is still `{text}`"),
            );
            return None;
        }
        Some((_, [label, target])) if !label.contains("](") || label.contains(r"\](") => {
            (label.trim_matches('`'), target.trim_matches(['<', '>']))
        }
        _ => {
            faults.add(
                line,
                "location",
                "the location is one link: `[file:line](path:line)`",
            );
            return None;
        }
    };
    let [shown, cited] = [label, target].map(|text| CitedPlace::parse(line, text));
    let fault = match cited.lines {
        _ if NO_PATH.is_match(target) => "the link's target is a path, and at most one `:line`",
        Some(Lines { first: 0, .. }) => "lines are counted from 1",
        lines if lines != shown.lines => "the link's text and its target name different lines",
        _ => {
            let path = path_from_bytes(&percent_decode_str(&cited.path).collect::<Vec<u8>>());
            return Some(CitedPlace { path, ..cited });
        }
    };
    faults.add(line, "location", fault);
    None
}

/// The issue and the fix. An arrow in a code span is only quoted.
fn halves<'a>((line, text): Line<'a>, faults: &mut Violations) -> (&'a str, &'a str) {
    let spans = code_spans(text);
    let is_bare = |at: &usize| {
        let next = spans.get(spans.partition_point(|(span, _)| span.end <= *at));
        next.is_none_or(|(span, _)| *at < span.start)
    };
    let Some(at) = text.match_indices(ARROW).map(|(at, _)| at).find(is_bare) else {
        faults.add(
            line,
            "fix",
            "the last cell is the issue, then ` → `, then a concrete fix",
        );
        return (text, "");
    };
    let (issue, fix) = (&text[..at], &text[at + ARROW.len()..]);
    faults.is_filled((line, issue), "the issue");
    faults.is_filled((line, fix), "the fix");
    (issue, fix)
}

fn order(rows: &[Row], faults: &mut Violations) {
    let filed: Vec<&Row> = rows.iter().filter(|row| row.dimension.is_some()).collect();
    for pair in filed
        .windows(2)
        .filter(|pair| pair[1].dimension < pair[0].dimension)
    {
        faults.add(
            pair[1].line,
            "order",
            "findings are grouped by dimension, from D1 to D10",
        );
    }
    for pair in rows
        .windows(2)
        .filter(|pair| pair[0].dimension == pair[1].dimension)
    {
        if pair[0].grade.is_some() && pair[1].grade > pair[0].grade {
            faults.add(
                pair[1].line,
                "order",
                "within a dimension, the most severe comes first",
            );
        }
    }
}

pub fn coverage(report: &Outline, rows: Option<&[Row]>, faults: &mut Violations) {
    let Some(section) = report.section("Dimension coverage") else {
        return;
    };
    let table = table(&section.lines, COVERAGE_HEAD, faults);
    if table.len() != DIMENSIONS.len() {
        let message = format!("the coverage table has ten rows, not {}", table.len());
        return faults.add(section.line, "coverage", message);
    }
    for ((dimension, due), (line, cells)) in (1..).zip(DIMENSIONS).zip(table) {
        let Some([number, name, status]) = cells else {
            continue;
        };
        if number != format!("{dimension}") || name != due {
            faults.add(
                line,
                "coverage",
                format!("this row must open `| {dimension} | {due} |`"),
            );
        } else if let Some((named, rows)) = references((line, status), faults).zip(rows) {
            agree(line, dimension, &named, rows, faults);
        }
    }
}

/// The ids that a status names; `None` if it is outside the vocabulary.
fn references<'a>((line, status): Line<'a>, faults: &mut Violations) -> Option<Vec<&'a str>> {
    static IDS: Pattern = Pattern::new(r"^F[0-9]+(?:, F[0-9]+)*$");
    let reason = status
        .strip_prefix("n/a — ")
        .or(status.strip_prefix("not reviewed — "));
    if !faults.is_filled((line, reason.unwrap_or(status)), "the status") {
        None
    } else if IDS.is_match(status) {
        Some(status.split(", ").collect())
    } else if status == "clean" || reason.is_some() {
        Some(Vec::new())
    } else {
        let message =
            "a status is `clean`, ids such as `F1, F2`, `n/a — why` or `not reviewed — why`";
        faults.add(line, "vocabulary", message);
        None
    }
}

/// A `general` finding may be listed under any dimension.
fn agree(line: u32, dimension: Dimension, named: &[&str], rows: &[Row], faults: &mut Violations) {
    let ids = |wanted| {
        rows.iter()
            .filter(move |row| row.dimension == wanted)
            .map(|row| row.id)
    };
    let (due, general) = (
        Vec::from_iter(ids(Some(dimension))),
        BTreeSet::from_iter(ids(None)),
    );
    let mut named: Vec<&str> = named
        .iter()
        .copied()
        .filter(|id| !general.contains(id))
        .collect();
    named.sort_by_key(|id| (id.len(), *id));
    if named != due {
        let due = if due.is_empty() {
            "no finding".into()
        } else {
            due.join(", ")
        };
        faults.add(
            line,
            "coverage",
            format!("the Findings table has {due} under D{dimension}"),
        );
    }
}
