//! Which lines of a Markdown text lie in a code fence, as `pulldown-cmark` reads it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The fewest backticks or tildes that make a fence.
const MIN_MARKS: usize = 3;

/// Where a line stands in relation to the code fences.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fencing {
    Outside,
    /// The line opens or closes a fence.
    Edge,
    Inside,
    /// The line is in a fence that nothing closes, so its author may not have meant it as code.
    Unclosed,
}

/// The code fences of one text.
#[derive(Debug, Default)]
pub struct Fences {
    lines: Vec<Fencing>,
    first_unclosed: Option<u32>,
}

impl Fences {
    /// Finds the fences of a text, also within lists and quotations.
    pub fn new(markdown: &str) -> Self {
        let lines: Vec<&str> = markdown.split('\n').collect();
        let mut fences = Self::none(lines.len());
        // Right under an HTML tag, or indented too far, a fence is not rendered as one. Its author
        // still meant it, so such a block is scanned again by itself.
        for block in fences.scan(markdown, 0) {
            let Some(first) = block.clone().find(|&index| opens_with_marks(lines[index])) else {
                continue;
            };
            let unindented: Vec<&str> = lines[first..block.end]
                .iter()
                .map(|line| line.trim_start())
                .collect();
            fences.scan(&unindented.join("\n"), first);
        }
        fences
    }

    /// Finds the fences as if no line were indented, and there were no lists, quotations or HTML.
    /// So a fence runs to its closing marks, however carelessly the code in it is indented.
    pub fn ignoring_nesting(lines: &[&str]) -> Self {
        let mut fences = Self::none(lines.len());
        if !lines.iter().any(|line| opens_with_marks(line)) {
            return fences;
        }
        let mut only_marks = String::new();
        for line in lines {
            if opens_with_marks(line) {
                only_marks.push_str(line.trim());
            }
            only_marks.push('\n');
        }
        fences.scan(&only_marks, 0);
        fences
    }

    /// Tells where a line stands. Lines count from 1.
    pub fn at(&self, line: u32) -> Fencing {
        let index = (line as usize).checked_sub(1);
        index
            .and_then(|index| self.lines.get(index))
            .copied()
            .unwrap_or(Fencing::Outside)
    }

    /// The line that opens the first fence that nothing closes.
    pub fn first_unclosed(&self) -> Option<u32> {
        self.first_unclosed
    }

    fn none(line_count: usize) -> Self {
        Self {
            lines: vec![Fencing::Outside; line_count],
            first_unclosed: None,
        }
    }

    /// Marks the fences of a text whose first line has the index `first_line`. Returns the lines of
    /// its indented blocks, and of its HTML blocks other than comments.
    fn scan(&mut self, text: &str, first_line: usize) -> Vec<Range<usize>> {
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at = |offset: usize| first_line + line_ends.partition_point(|&end| end < offset);
        let mut verbatim_blocks = Vec::new();
        let mut events = Parser::new(text).into_offset_iter().peekable();
        while let Some((event, span)) = events.next() {
            let lines = line_at(span.start)..line_at(span.end.saturating_sub(1)) + 1;
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    let mut last_inside = lines.start;
                    while let Some((_, code)) =
                        events.next_if(|(event, _)| matches!(event, Event::Text(_)))
                    {
                        last_inside = line_at(code.end.saturating_sub(1));
                    }
                    self.mark(lines, last_inside);
                }
                Event::Start(Tag::HtmlBlock) if text[span].trim_start().starts_with("<!--") => {}
                Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => verbatim_blocks.push(lines),
                _ => {}
            }
        }
        verbatim_blocks
    }

    /// Marks the lines of one fence, whose code ends on the line with the index `last_inside`.
    fn mark(&mut self, lines: Range<usize>, last_inside: usize) {
        let is_closed = last_inside + 1 < lines.end;
        for index in lines.clone() {
            self.lines[index] = if index == lines.start || index > last_inside {
                Fencing::Edge
            } else if is_closed {
                Fencing::Inside
            } else {
                Fencing::Unclosed
            };
        }
        let opening = lines.start as u32 + 1;
        if !is_closed && self.first_unclosed.is_none_or(|first| opening < first) {
            self.first_unclosed = Some(opening);
        }
    }
}

/// A line that could open or close a fence, split into its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FenceLine<'a> {
    /// The backticks or tildes.
    pub marks: &'a str,
    /// The trimmed text after the marks, which usually names a language.
    pub info: &'a str,
}

impl<'a> FenceLine<'a> {
    /// Reads a line that opens with three or more backticks or tildes, however far it is indented.
    pub fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let mark = line.chars().next().filter(|&mark| "`~".contains(mark))?;
        let info = line.trim_start_matches(mark);
        let marks = &line[..line.len() - info.len()];
        if marks.len() < MIN_MARKS {
            return None;
        }
        Some(Self {
            marks,
            info: info.trim(),
        })
    }
}

fn opens_with_marks(line: &str) -> bool {
    FenceLine::parse(line).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// A sign for each line.
    fn drawn(text: &str) -> String {
        let fences = Fences::new(text);
        let sign = |line| match fences.at(line) {
            Fencing::Outside => '.',
            Fencing::Edge => '=',
            Fencing::Inside => 'c',
            Fencing::Unclosed => '?',
        };
        (1..=text.lines().count() as u32).map(sign).collect()
    }

    #[test]
    fn a_fence_ends_only_at_its_own_marks() {
        for (text, expected) in [
            ("a\n```sh\nb\n```\nc\n", ".=c=."),
            ("````\n```\n````\na\n", "=c=."),
            ("~~~\n```\n~~~\na", "=c=."),
            ("```\n```sh\n\n```", "=cc="),
            ("```\n```\na\n", "==."),
            ("```a``` b\nc\n", ".."),
            ("1. a\n\n    ```\n    b\n    ```\n2. c\n", "..=c=."),
            ("- ```\n  b\n  ```\nc\n", "=c=."),
            ("> ```\n> b\n> ```\nc\n", "=c=."),
            ("<details>\n```\nb\n```\n</details>\n", ".=c=."),
            ("a\n\n    ```\n    b\n    ```\nc\n", "..=c=."),
            ("<!--\n```\n-->\na\n", "...."),
            ("a\n```\nb\nc\n", ".=??"),
            ("- a\n  ```\n  b\n- c\n", ".=?."),
        ] {
            assert_eq!(drawn(text), expected, "{text}");
        }
    }

    #[test]
    fn a_fence_may_ignore_what_it_is_nested_in() {
        let lines = ["- a", "  ```", "b", "      ```", "> ```", "~~~ c", ""];
        let fences = Fences::ignoring_nesting(&lines);
        let outside: Vec<u32> = (1..=7)
            .filter(|&line| fences.at(line) == Fencing::Outside)
            .collect();
        assert_eq!(outside, [1, 5]);
        assert_eq!(fences.first_unclosed(), Some(6));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_longer_fence_holds_any_text(text in "(```|~~~|[a é\n\n\t>-]|<div>|<!--){0,20}") {
            drawn(&text);
            let inside = "c".repeat(text.split('\n').count());
            let fence = "`".repeat(80);
            prop_assert_eq!(drawn(&format!("{fence}\n{text}\n{fence}\na\n")), format!("={inside}=."));
        }
    }
}
