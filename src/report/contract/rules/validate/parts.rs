//! Reads a five-part report, whoever wrote it. The contract fixes what each part says and not how
//! it looks, so a part may be a heading or a label, and a finding a heading, a bullet or a row.

use std::collections::HashSet;

use crate::code::text::Pattern;
use crate::report::validate::{CitedPlace, Document, Line, cited_in, code_spans};

pub const NAMES: [&str; 5] = ["Scope", "Rules", "Findings", "Score", "Rules delta"];
/// How the Score part of an incomplete review opens.
pub const NO_SCORE_YET: &str = "No score: the review is incomplete, so it is not a pass.";

pub(super) struct Part<'a> {
    /// An index into [`NAMES`].
    pub kind: usize,
    pub line: u32,
    /// What follows its name, outside code fences.
    pub prose: Vec<Line<'a>>,
    pub fenced: Vec<Line<'a>>,
}

/// A finding.
pub(super) struct Entry<'a> {
    /// As written, and so perhaps not of this contract.
    pub severity: &'a str,
    pub line: u32,
    pub lines: Vec<Line<'a>>,
}

pub(super) fn parts<'a>(document: &Document<'a>) -> Vec<Part<'a>> {
    let is_heading = |text: &str| text.starts_with('#');
    let has_headings = document
        .prose()
        .filter(|it| is_heading(it.1) && opening(it.1).is_some())
        .count()
        >= 3;
    let prose: HashSet<u32> = document.prose().map(|(number, _)| number).collect();
    let mut parts: Vec<Part> = Vec::new();
    for (line, text) in document.lines() {
        let is_prose = prose.contains(&line);
        // Under the heading `Score`, a label `Score:` opens nothing.
        let is_restated =
            |kind| !has_headings && parts.last().is_some_and(|it: &Part| it.kind == kind);
        let opened = opening(text).filter(|&(kind, _)| {
            is_prose && (is_heading(text) || !has_headings) && !is_restated(kind)
        });
        match (opened, parts.last_mut()) {
            (Some((kind, rest)), _) => parts.push(Part {
                kind,
                line,
                prose: vec![(line, rest)],
                fenced: Vec::new(),
            }),
            (None, Some(part)) if is_prose => part.prose.push((line, text)),
            (None, Some(part)) => part.fenced.push((line, text)),
            (None, None) => {}
        }
    }
    parts
}

/// The part that a line opens, and the rest of the line.
fn opening(text: &str) -> Option<(usize, &str)> {
    static NAME: Pattern = Pattern::new(
        r"(?i-u)^(?:#+ |[-*] )?\**(?:[0-9][.)] )?\**(scope|rules delta|rules|findings|score)(?:, worst first)?\**(?:$|[:.]\**| ?\(| -| (?u:[—–]))",
    );
    let found = NAME.captures(text)?;
    let kind = NAMES
        .iter()
        .position(|name| name.eq_ignore_ascii_case(&found[1]))?;
    Some((kind, text[found[0].len()..].trim()))
}

impl<'a> Part<'a> {
    pub fn text(&self) -> String {
        self.prose
            .iter()
            .map(|(_, text)| *text)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The findings that it lists.
    pub fn entries(&self) -> Vec<Entry<'a>> {
        static START: Pattern = Pattern::new(
            r"(?i)^([^a-z]*(?:(?:f|finding )[0-9]+[^a-z]+)?(?:severity[^a-z]+)?)(p[0-9]+(?-u:\b)|(?:critical|high|medium|low|blocker|nit|must-fix|should-fix)[*\]]* *[`|*\]])(.*)",
        );
        static ITEM: Pattern = Pattern::new(r"^(?:[-*+]|[0-9]+[.)]|#+) ");
        let mut entries: Vec<Entry> = Vec::new();
        // A line that gives only a severity heads the findings that have it.
        let (mut group, mut is_open) = (None, false);
        for &(line, text) in &self.prose {
            let start = START.captures(text).and_then(|found| {
                let (lead, severity, rest) = (found.get(1)?, found.get(2)?, found.get(3)?);
                // Inside a finding, a wrapped line may open with a severity.
                let is_wrapped =
                    is_open && text.starts_with(' ') && lead.as_str().trim().is_empty();
                (!is_wrapped).then(|| {
                    (
                        severity
                            .as_str()
                            .trim_end_matches(['`', '|', '*', ']', ' ']),
                        rest.as_str(),
                    )
                })
            });
            let is_cited = || !cited_in([(line, text)]).is_empty();
            match start {
                Some((severity, rest)) if says_nothing(rest) => {
                    (group, is_open) = (Some(severity), false)
                }
                Some((severity, _)) => {
                    entries.push(Entry {
                        severity,
                        line,
                        lines: vec![(line, text)],
                    });
                    (group, is_open) = (None, true);
                }
                None => match (group, entries.last_mut()) {
                    (Some(severity), _) if is_cited() && (!is_open || ITEM.is_match(text)) => {
                        entries.push(Entry {
                            severity,
                            line,
                            lines: vec![(line, text)],
                        });
                        is_open = true;
                    }
                    _ if text.starts_with('#') => (group, is_open) = (None, false),
                    (_, Some(entry)) if is_open => entry.lines.push((line, text)),
                    _ => {}
                },
            }
        }
        entries
    }
}

/// Whether what follows a severity is at most a count, or the word that there are none.
fn says_nothing(rest: &str) -> bool {
    let mut words = rest
        .split(|it: char| !it.is_alphabetic())
        .filter(|it| !it.is_empty());
    !rest.contains('`')
        && words.all(|word| crate::code::text::is_listed("none finding findings", word))
}

impl Entry<'_> {
    /// The first place that it cites.
    pub fn place(&self) -> Option<CitedPlace> {
        let (line, text) = *self.lines.first()?;
        let is_whole = text.contains("` (whole file)");
        let mut spans = code_spans(text)
            .into_iter()
            .map(|(_, code)| CitedPlace::parse(line, code));
        let spanned = spans.find(|it| is_whole || it.lines.is_some());
        let plain = || cited_in(self.lines.iter().copied()).into_iter().next();
        match text.starts_with("### P") {
            true => spanned.or_else(plain),
            false => plain().or(spanned),
        }
    }
}
