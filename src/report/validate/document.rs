//! A document as numbered lines, each known to be prose or fenced code.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

/// A line's number and text.
pub type Line<'a> = (u32, &'a str);

/// A report under validation. Its lines have no trailing white space.
pub struct Document<'a> {
    lines: Vec<Marked<'a>>,
    open_fence: Option<u32>,
    json: OnceCell<Option<serde_json::Result<Value>>>,
}

struct Marked<'a> {
    text: &'a str,
    is_prose: bool,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut texts: Vec<&str> = text.lines().map(str::trim_end).collect();
        unwrap_whole_fence(&mut texts);
        let mut open: Option<(u32, &str)> = None;
        let line = |(number, text): (u32, &'a str)| {
            let was_open = open.is_some();
            open = match (open, fence(text)) {
                (None, Some((marks, _))) => Some((number, marks)),
                (Some((_, opening)), Some((marks, ""))) if marks.starts_with(opening) => None,
                (unchanged, _) => unchanged,
            };
            Marked {
                text,
                is_prose: !was_open && open.is_none(),
            }
        };
        let lines = (1..).zip(texts).map(line).collect();
        Self {
            lines,
            open_fence: open.map(|(number, _)| number),
            json: OnceCell::new(),
        }
    }

    /// Every line, with its number.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        (1..)
            .zip(&self.lines)
            .map(|(number, line)| (number, line.text))
    }

    /// The lines outside code fences.
    pub fn prose(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let numbered = (1..).zip(&self.lines);
        numbered
            .filter(|(_, line)| line.is_prose)
            .map(|(number, line)| (number, line.text))
    }

    /// The line of a fence that nothing closes.
    pub fn open_fence(&self) -> Option<u32> {
        self.open_fence
    }

    /// `None` unless the document opens as a JSON object does.
    pub fn json(&self) -> Option<&serde_json::Result<Value>> {
        let parse = || {
            let texts = || self.lines.iter().map(|line| line.text);
            let first = texts().find(|text| !text.is_empty())?.trim_start();
            first
                .starts_with('{')
                .then(|| serde_json::from_str(&texts().collect::<Vec<_>>().join("\n")))
        };
        self.json.get_or_init(parse).as_ref()
    }
}

/// The line with each code span replaced by a space.
pub fn without_code_spans(line: &str) -> String {
    let (mut rest, mut from) = (String::with_capacity(line.len()), 0);
    for (span, _) in code_spans(line) {
        rest.extend([&line[from..span.start], " "]);
        from = span.end;
    }
    rest + &line[from..]
}

/// Each code span's place, backticks included, and its text.
pub fn code_spans(line: &str) -> Vec<(Range<usize>, &str)> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in line.match_indices('`') {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let mut by_length: HashMap<usize, Vec<usize>> = HashMap::new();
    runs.iter()
        .for_each(|run| by_length.entry(run.len()).or_default().push(run.start));

    let (mut spans, mut from) = (Vec::new(), 0);
    for run in runs {
        if run.start < from {
            continue;
        }
        let slashes = line[from..run.start]
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\\')
            .count();
        let opening = run.start + slashes % 2..run.end;
        let Some(starts) = by_length.get(&opening.len()) else {
            continue;
        };
        if let Some(&close) = starts.get(starts.partition_point(|&start| start < run.end)) {
            from = close + opening.len();
            spans.push((opening.start..from, line[run.end..close].trim()));
        }
    }
    spans
}

/// A fence's marks, and the language after them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let mark = line
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let language = line.trim_start_matches(mark);
    let marks = &line[..line.len() - language.len()];
    (marks.len() >= 3 && !(mark == '`' && language.contains('`'))).then(|| (marks, language.trim()))
}

/// A report copied from a chat often comes inside one fence.
fn unwrap_whole_fence(lines: &mut [&str]) {
    let is_filled = |line: &&str| !line.is_empty();
    let ends = (
        lines.iter().position(is_filled),
        lines.iter().rposition(is_filled),
    );
    if let (Some(first), Some(last)) = ends
        && let Some((marks, "" | "markdown" | "md" | "json" | "text")) = fence(lines[first])
        && fence(lines[last]) == Some((marks, ""))
    {
        (lines[first], lines[last]) = ("", "");
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn prose_is_what_no_fence_holds() {
        let document = Document::new("a \n````md\n```\nb\n````\n```c``` d\n~~~\ne");
        assert_eq!(
            document.prose().collect::<Vec<_>>(),
            [(1, "a"), (6, "```c``` d")]
        );
        assert_eq!(document.open_fence(), Some(7));
        assert!(
            Document::new("```markdown\n# a\n```\n")
                .prose()
                .any(|line| line == (2, "# a"))
        );
    }

    #[test]
    fn code_spans_end_as_markdown_ends_them() {
        assert_eq!(without_code_spans("a`b`c``d`e``f"), "a c f");
        assert_eq!(
            without_code_spans(r"\`a\` `b\` \\`c` ` d"),
            r"\`a\`   \\  ` d"
        );
    }
}
