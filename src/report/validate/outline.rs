//! Splits the lines of a report at its headings, its list items or any other kind of line.

use super::document::ReportLine;
use crate::code::markdown::{HashHeading, ListItem};

/// A deeper heading opens no section. It may be the title of a finding.
const MAX_SECTION_LEVEL: usize = 3;

/// A line that opens something, such as a heading or a list item, with the lines that belong to it.
#[derive(Debug, Clone, Copy)]
pub struct ReportPassage<'a, Head = &'a str> {
    /// The number of the opening line.
    pub line: u32,
    /// What was read from the opening line.
    pub head: Head,
    /// The lines below the opening line, up to the next passage.
    pub body: &'a [ReportLine<'a>],
}

impl<'a> ReportPassage<'a> {
    /// The head, with the number of its line.
    pub fn head_line(&self) -> ReportLine<'a> {
        ReportLine::new(self.line, self.head)
    }
}

/// Some lines, split into passages.
pub struct ReportOutline<'a, Head = &'a str> {
    /// The lines before the first passage.
    pub preamble: &'a [ReportLine<'a>],
    pub passages: Vec<ReportPassage<'a, Head>>,
}

impl<'a, Head> ReportOutline<'a, Head> {
    /// Opens a passage at each line from which `read_head` reads a head. It sees the lines in order.
    pub fn new(
        lines: &'a [ReportLine<'a>],
        mut read_head: impl FnMut(ReportLine<'a>) -> Option<Head>,
    ) -> Self {
        let mut outline = Self {
            preamble: lines,
            passages: Vec::new(),
        };
        let mut body_start = 0;
        for (index, &line) in lines.iter().enumerate() {
            let Some(head) = read_head(line) else {
                continue;
            };
            // What came before ends here. The new passage has the rest, until another one opens.
            match outline.passages.last_mut() {
                Some(previous) => previous.body = &lines[body_start..index],
                None => outline.preamble = &lines[..index],
            }
            body_start = index + 1;
            outline.passages.push(ReportPassage {
                line: line.number,
                head,
                body: &lines[body_start..],
            });
        }
        outline
    }
}

impl<'a> ReportOutline<'a> {
    /// Opens a passage at each line that `opens` accepts. The whole line is the head.
    pub fn split_at(lines: &'a [ReportLine<'a>], opens: impl Fn(&str) -> bool) -> Self {
        Self::new(lines, |line| {
            if opens(line.text) {
                Some(line.text)
            } else {
                None
            }
        })
    }
}

/// Splits the lines at each heading down to the third level. A head keeps its hashes.
pub fn sections<'a>(lines: &'a [ReportLine<'a>]) -> ReportOutline<'a> {
    ReportOutline::split_at(lines, |text| {
        HashHeading::parse(text).is_some_and(|heading| heading.level <= MAX_SECTION_LEVEL)
    })
}

/// Reads a list item, at any depth, whose marker has a plain space after it.
pub fn list_item(line: &str) -> Option<ListItem<'_>> {
    ListItem::parse(line).filter(|item| item.gap == ' ')
}

/// Splits the lines at the least indented items that `read_item` reads. A head has no marker, and
/// the items that are indented further are in its body.
pub fn outer_items<'a>(
    lines: &'a [ReportLine<'a>],
    read_item: fn(&str) -> Option<ListItem<'_>>,
) -> Vec<ReportPassage<'a>> {
    let items = lines.iter().filter_map(|line| read_item(line.text));
    let least_indent = items.map(|item| item.indent).min();
    let outline = ReportOutline::new(lines, |line| {
        let item = read_item(line.text).filter(|item| Some(item.indent) == least_indent)?;
        Some(item.text)
    });
    outline.passages
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::validate::ReportDocument;

    #[test]
    fn a_passage_runs_to_the_next_one() {
        let document = ReportDocument::new("a\n# B\n## C\n- d\n  - e\n#### F\n1. g\n");
        let sizes = |passages: &[ReportPassage]| -> Vec<String> {
            let size =
                |passage: &ReportPassage| format!("{} +{}", passage.head, passage.body.len());
            passages.iter().map(size).collect()
        };
        let outline = sections(document.lines());
        assert_eq!(outline.preamble, [ReportLine::new(1, "a")]);
        assert_eq!(sizes(&outline.passages), ["# B +0", "## C +4"]);
        assert_eq!(
            sizes(&outer_items(document.lines(), list_item)),
            ["d +2", "g +0"]
        );
    }
}
