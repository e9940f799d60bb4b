//! Which lines of a Markdown text lie in a code fence, as `pulldown-cmark` reads it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// Where a line stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fencing {
    Outside,
    /// It opens or closes a fence.
    Edge,
    Inside,
    /// In a fence that nothing closes, so its author may not have meant it as code.
    Unclosed,
}

/// The code fences of one text.
#[derive(Debug, Default)]
pub struct Fences(Vec<Fencing>);

impl Fences {
    pub fn of(markdown: &str) -> Self {
        let lines: Vec<&str> = markdown.split('\n').collect();
        let mut fences = Self(vec![Fencing::Outside; lines.len()]);
        // Right under an HTML tag, or indented too far, a fence is not rendered as one. Its author
        // still meant it, so such a block is scanned again by itself.
        for block in fences.scan(markdown, 0) {
            let Some(first) = block.clone().find(|&at| opens_with_marks(lines[at])) else {
                continue;
            };
            let flush: Vec<&str> = lines[first..block.end]
                .iter()
                .map(|it| it.trim_start())
                .collect();
            fences.scan(&flush.join("\n"), first);
        }
        fences
    }

    /// Lines count from 1.
    pub fn at(&self, line: u32) -> Fencing {
        let index = (line as usize).checked_sub(1);
        index
            .and_then(|index| self.0.get(index))
            .copied()
            .unwrap_or(Fencing::Outside)
    }

    /// Marks the fences of a text that starts at index `first_line`. Gives the lines of its HTML
    /// blocks, comments aside, and of its indented blocks.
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
                        events.next_if(|(it, _)| matches!(it, Event::Text(_)))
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

    fn mark(&mut self, lines: Range<usize>, last_inside: usize) {
        let is_closed = last_inside + 1 < lines.end;
        for at in lines.clone() {
            self.0[at] = match is_closed {
                _ if at == lines.start || at > last_inside => Fencing::Edge,
                true => Fencing::Inside,
                false => Fencing::Unclosed,
            };
        }
    }
}

fn opens_with_marks(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("```") || line.starts_with("~~~")
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// A sign for each line.
    fn drawn(text: &str) -> String {
        let fences = Fences::of(text);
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
