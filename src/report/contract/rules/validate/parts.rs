//! Splits a report into its five parts. A part may open with a heading, or with a label such as `Scope:`.

use strum::VariantArray;

use crate::code::text::Pattern;
use crate::report::validate::{ReportDocument, ReportLine, ReportOutline};

/// The names of the five parts, in their order.
pub const NAMES: [&str; 5] = ["Scope", "Rules", "Findings", "Score", "Rules delta"];
/// This many parts are enough to tell how a report is laid out.
pub(super) const ENOUGH_PARTS: usize = 3;

/// One of the five parts, in the order of [`NAMES`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub(super) enum RulesPartKind {
    Scope,
    Rules,
    Findings,
    Score,
    Delta,
}

/// A part of a report.
pub(super) struct RulesPart<'a> {
    pub kind: RulesPartKind,
    /// The number of the line with the part's name.
    pub line: u32,
    /// What follows the name on that line, and then the lines below it.
    pub lines: Vec<ReportLine<'a>>,
}

impl<'a> RulesPart<'a> {
    /// The lines outside code fences.
    pub fn prose(&self) -> impl Iterator<Item = ReportLine<'a>> {
        self.lines.iter().copied().filter(|line| !line.is_fenced)
    }

    /// The lines outside code fences, as one text.
    pub fn text(&self) -> String {
        let lines: Vec<&str> = self.prose().map(|line| line.text).collect();
        lines.join("\n")
    }
}

/// Finds the parts, in the report's own order.
pub(super) fn parts<'a>(document: &'a ReportDocument) -> Vec<RulesPart<'a>> {
    let is_heading = |line: &ReportLine| line.text.starts_with('#');
    let headings = document.prose().filter(is_heading);
    let uses_headings = headings.filter_map(|line| split_name(line.text)).count() >= ENOUGH_PARTS;

    let mut current = None;
    let outline = ReportOutline::new(document.lines(), |line| {
        // Where the parts have headings, a label such as `Score:` is only text.
        if line.is_fenced || (uses_headings && !is_heading(&line)) {
            return None;
        }
        let (kind, rest) = split_name(line.text)?;
        // Elsewhere, a part may restate its own name.
        if !uses_headings && current == Some(kind) {
            return None;
        }
        current = Some(kind);
        Some((kind, line.with_text(rest)))
    });

    let mut parts = Vec::new();
    for passage in outline.passages {
        let (kind, rest_of_line) = passage.head;
        parts.push(RulesPart {
            kind,
            line: passage.line,
            lines: [&[rest_of_line], passage.body].concat(),
        });
    }
    parts
}

/// Reads the name of a part that opens a line. Returns the part, and the rest of the line.
fn split_name(line: &str) -> Option<(RulesPartKind, &str)> {
    static NAME: Pattern = Pattern::new(
        r"(?i-u)^(?:#+ |[-*] )?\**(?:[0-9][.)] )?\**(scope|rules delta|rules|findings|score)(?:, worst first)?\**(?:$|[:.]\**| ?\(| -| (?u:[—–]))",
    );
    let found = NAME.captures(line)?;
    let index = NAMES
        .iter()
        .position(|name| name.eq_ignore_ascii_case(&found[1]))?;
    Some((
        RulesPartKind::VARIANTS[index],
        line[found[0].len()..].trim(),
    ))
}
