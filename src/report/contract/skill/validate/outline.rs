//! Splits a document into reports, a report into sections, and a table into cells.

use std::collections::HashSet;

use crate::code::text::Pattern;
use crate::report::contract::skill::template::{
    INCOMPLETE_HEADING, SECTIONS, SUMMARY_TITLE, SUMMARY_WARNING, leaks_preflight,
};
use crate::report::validate::{Document, Line, Violations};

/// One skill's report.
#[derive(Default)]
pub struct Outline<'a> {
    pub line: u32,
    pub title: Option<&'a str>,
    /// What stands between the title and the first section.
    pub top: Vec<Line<'a>>,
    sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub line: u32,
    /// Its place in the contract; `None` for a heading that has none.
    kind: Option<usize>,
    pub lines: Vec<Line<'a>>,
}

impl<'a> Outline<'a> {
    /// `None` if it is missing or empty, which has been reported.
    pub fn section(&self, name: &str) -> Option<&Section<'a>> {
        let named = self
            .sections
            .iter()
            .find(|it| it.kind.is_some_and(|at| SECTIONS[at] == name));
        named.filter(|section| !section.lines.is_empty())
    }

    fn open(&mut self, (line, text): Line, heading: &str, faults: &mut Violations) {
        let kind = SECTIONS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(heading));
        match kind.map(|at| format!("## {}", SECTIONS[at])) {
            Some(due) if due == text => {}
            Some(due) => faults.add(line, "literal", format!("this heading must be `{due}`")),
            None => faults.add(
                line,
                "literal",
                format!("the contract has no heading `{text}`"),
            ),
        }
        self.sections.push(Section {
            line,
            kind,
            lines: Vec::new(),
        });
    }

    fn check(&self, faults: &mut Violations) {
        let (mut seen, mut latest) = ([false; SECTIONS.len()], 0);
        for (kind, section) in self.sections.iter().filter_map(|it| Some((it.kind?, it))) {
            let (line, name) = (section.line, SECTIONS[kind]);
            if std::mem::replace(&mut seen[kind], true) {
                faults.add(line, "duplicate", format!("`## {name}` appears twice"));
            } else if kind < latest {
                faults.add(
                    line,
                    "order",
                    format!("`## {name}` goes before `## {}`", SECTIONS[latest]),
                );
            }
            if section.lines.is_empty() {
                faults.add(line, "empty", format!("`## {name}` is empty"));
            }
            latest = latest.max(kind);
        }
        for kind in (0..SECTIONS.len()).filter(|&kind| !seen[kind]) {
            let next = self
                .sections
                .iter()
                .find(|it| it.kind > Some(kind))
                .or(self.sections.last());
            let line = next.map_or(self.line, |section| section.line);
            faults.add(
                line,
                "missing",
                format!("`## {}` is missing", SECTIONS[kind]),
            );
        }
    }
}

pub fn is_title(text: &str) -> bool {
    static TITLE: Pattern = Pattern::new(r"(?i-u)^#+ *skill review\b");
    TITLE.is_match(text)
}

/// The heading that opens an incomplete review, if the document has it.
pub fn incomplete_heading<'a>(document: &Document<'a>) -> Option<Line<'a>> {
    let first = document.lines().find(|(_, text)| !text.is_empty());
    first.filter(|(_, text)| text.starts_with(INCOMPLETE_HEADING))
}

/// What stands before the first report, apart from an [`incomplete_heading`], and the reports.
pub fn split<'a>(
    document: &Document<'a>,
    faults: &mut Violations,
) -> (Vec<Line<'a>>, Vec<Outline<'a>>) {
    let prose: HashSet<u32> = document.prose().map(|(line, _)| line).collect();
    let (mut preamble, mut reports) = (Vec::new(), Vec::<Outline>::new());
    let mut lines = document
        .lines()
        .filter(|(_, text)| !text.is_empty())
        .peekable();
    if incomplete_heading(document).is_some() {
        lines.next();
    }
    while let Some((line, text)) = lines.next() {
        let is_prose = prose.contains(&line);
        let heading = (text
            .strip_prefix('#')
            .filter(|_| is_prose && text != SUMMARY_TITLE))
        .and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        let parts_reports = text == "---" && lines.peek().is_some_and(|(_, next)| is_title(next));
        if is_prose && leaks_preflight(text) {
            faults.add(
                line,
                "preflight",
                "the preflight is silent: leave it out of the report",
            );
        } else if is_prose && is_title(text) {
            reports.push(Outline {
                line,
                title: Some(text),
                ..Outline::default()
            });
        } else if !parts_reports || reports.is_empty() && preamble.is_empty() {
            if reports.is_empty() && (text.starts_with("**Verdict") || text.starts_with("## ")) {
                reports.push(Outline {
                    line,
                    ..Outline::default()
                });
            }
            match (reports.last_mut(), heading) {
                (None, _) => preamble.push((line, text)),
                (Some(report), Some(heading)) => report.open((line, text), heading.trim(), faults),
                (Some(report), None) => match report.sections.last_mut() {
                    Some(section) => section.lines.push((line, text)),
                    None => report.top.push((line, text)),
                },
            }
        }
    }
    // An incomplete review may have reached no skill at all.
    let is_all_missed = incomplete_heading(document).is_some()
        && matches!(preamble[..], [(_, SUMMARY_TITLE), (_, text)] if text.starts_with(SUMMARY_WARNING));
    if reports.is_empty() && !is_all_missed {
        faults.add(
            1,
            "missing",
            "there is no report: one opens with `# Skill review: <name>`",
        );
    }
    reports.iter().for_each(|report| report.check(faults));
    (preamble, reports)
}

/// The rows of lines that must be one table with this head. `None` stands for a broken row.
pub fn table<'a, const COLUMNS: usize>(
    lines: &[Line<'a>],
    head: [&str; 2],
    faults: &mut Violations,
) -> Vec<(u32, Option<[&'a str; COLUMNS]>)> {
    let (rows, prose): (Vec<Line>, Vec<Line>) = lines
        .iter()
        .partition(|(_, text)| text.trim_start().starts_with('|'));
    if let Some((line, _)) = prose.first() {
        faults.add(
            *line,
            "table",
            format!("only the table `{}` may stand here", head[0]),
        );
    }
    for (due, (line, _)) in head.iter().zip(&rows).filter(|(due, row)| **due != row.1) {
        faults.add(*line, "table", format!("this line must be `{due}`"));
    }
    if let Some(pair) = rows.windows(2).find(|pair| pair[1].0 != pair[0].0 + 1) {
        faults.add(pair[1].0, "table", "the table is broken off above this row");
    }
    if let [.., (line, _)] = rows[..]
        && rows.len() <= head.len()
    {
        faults.add(line, "table", "the table has no rows");
    }
    let row = |&(line, text): &Line<'a>| {
        let cells = cells(text);
        if cells.len() != COLUMNS {
            let count = cells.len();
            faults.add(
                line,
                "table",
                format!(
                    r"this row has {count} cells, not {COLUMNS}; write a `|` in a cell as `\|`"
                ),
            );
        }
        (line, cells.try_into().ok())
    };
    rows.iter().skip(head.len()).map(row).collect()
}

/// As GitHub splits a row: at each `|` that follows no backslash, even inside a code span.
fn cells(row: &str) -> Vec<&str> {
    let (mut cells, mut from) = (Vec::new(), 0);
    for (at, _) in row
        .match_indices('|')
        .filter(|(at, _)| !row[..*at].ends_with('\\'))
    {
        cells.extend((from > 0).then(|| row[from..at].trim()));
        from = at + 1;
    }
    cells.extend(Some(row[from..].trim()).filter(|rest| !rest.is_empty()));
    cells
}
