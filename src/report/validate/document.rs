//! A report as numbered lines, each known to be prose or fenced code; and as JSON, if it is that.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::rule::ContractRule;
use super::violations::Violations;
use crate::code::data::Data;
use crate::code::markdown::{FenceLine, Fences, Fencing};

/// No contract has a field with a longer JSON pointer.
const MAX_POINTER_BYTES: usize = 100;

/// A line of a report, or a part of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReportLine<'a> {
    /// The line's number, counted from 1.
    pub number: u32,
    pub text: &'a str,
    /// Whether the line is in a code fence, or opens or closes one.
    pub is_fenced: bool,
}

impl<'a> ReportLine<'a> {
    /// Makes a line of prose.
    pub fn new(number: u32, text: &'a str) -> Self {
        Self {
            number,
            text,
            is_fenced: false,
        }
    }

    /// The same place with other text, which is usually a part of the line.
    pub fn with_text(self, text: &str) -> ReportLine<'_> {
        ReportLine {
            number: self.number,
            text,
            is_fenced: self.is_fenced,
        }
    }
}

/// A report under validation. Its lines have no white space at their ends.
pub struct ReportDocument<'a> {
    lines: Vec<ReportLine<'a>>,
    unclosed_fence: Option<u32>,
    json: OnceCell<Option<serde_json::Result<Value>>>,
    /// The line of each JSON value, under its pointer.
    pointer_lines: OnceCell<HashMap<String, u32>>,
}

impl<'a> ReportDocument<'a> {
    /// Splits a report into lines. A code fence around the whole report is ignored.
    pub fn new(text: &'a str) -> Self {
        let mut texts: Vec<&str> = text.lines().map(str::trim_end).collect();
        blank_outer_fence(&mut texts);
        let fences = Fences::ignoring_nesting(&texts);
        let lines = (1..).zip(texts).map(|(number, text)| ReportLine {
            number,
            text,
            is_fenced: fences.at(number) != Fencing::Outside,
        });
        Self {
            lines: lines.collect(),
            unclosed_fence: fences.first_unclosed(),
            json: OnceCell::new(),
            pointer_lines: OnceCell::new(),
        }
    }

    /// Every line.
    pub fn lines(&self) -> &[ReportLine<'a>] {
        &self.lines
    }

    /// The lines that are not blank, whether they are prose or code.
    pub fn non_blank(&self) -> impl Iterator<Item = ReportLine<'a>> + Clone {
        let lines = self.lines.iter().copied();
        lines.filter(|line| !line.text.is_empty())
    }

    /// The lines outside code fences that are not blank.
    pub fn prose(&self) -> impl Iterator<Item = ReportLine<'a>> + Clone {
        self.non_blank().filter(|line| !line.is_fenced)
    }

    /// Reports a code fence that nothing closes, under the rule that the contract has for that.
    pub fn check_fences(&self, rule: ContractRule, violations: &mut Violations) {
        if let Some(line) = self.unclosed_fence {
            violations.add(line, rule, "this code fence is never closed");
        }
    }

    /// The result of reading the document as JSON. It is `None` unless the document opens with `{`.
    pub fn json(&self) -> Option<&serde_json::Result<Value>> {
        self.json.get_or_init(|| self.parse_if_json()).as_ref()
    }

    /// The document's JSON value, or null if it is not JSON.
    pub fn value(&self) -> &Value {
        match self.json() {
            Some(Ok(value)) => value,
            _ => &Value::Null,
        }
    }

    /// Reads the document as JSON of a given type.
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.joined())
    }

    /// The line of the JSON value at a pointer such as `/findings/0/id`. For a missing value, it is
    /// the line of the nearest one that would hold it.
    pub fn line_of(&self, mut pointer: &str) -> u32 {
        let lines = self.pointer_lines.get_or_init(|| self.index_pointers());
        loop {
            if let Some(&line) = lines.get(pointer) {
                return line;
            }
            match pointer.rsplit_once('/') {
                Some((parent, _)) => pointer = parent,
                None => return 1,
            }
        }
    }

    fn parse_if_json(&self) -> Option<serde_json::Result<Value>> {
        let first = self.non_blank().next()?;
        if !first.text.trim_start().starts_with('{') {
            return None;
        }
        Some(self.parse())
    }

    fn index_pointers(&self) -> HashMap<String, u32> {
        let mut lines = HashMap::new();
        if let Ok(root) = Data::from_json(&self.joined()) {
            add_pointers(&root, String::new(), &mut lines);
        }
        lines
    }

    fn joined(&self) -> String {
        let texts: Vec<&str> = self.lines.iter().map(|line| line.text).collect();
        texts.join("\n")
    }
}

/// The line at which JSON failed to parse.
pub(super) fn line_of_json_error(error: &serde_json::Error) -> u32 {
    u32::try_from(error.line()).unwrap_or(1)
}

/// Adds the line of a value and of each one within it. Of a repeated key, the first counts.
fn add_pointers(value: &Data, pointer: String, lines: &mut HashMap<String, u32>) {
    if pointer.len() > MAX_POINTER_BYTES {
        return;
    }
    for (key, child) in value.children() {
        add_pointers(child, format!("{pointer}/{key}"), lines);
    }
    lines.entry(pointer).or_insert(value.line);
}

/// Blanks the two lines of a fence around the whole report, which one copied from a chat often has.
fn blank_outer_fence(lines: &mut [&str]) {
    let first = lines.iter().position(|line| !line.is_empty());
    let last = lines.iter().rposition(|line| !line.is_empty());
    if let Some((first, last)) = first.zip(last)
        && let Some(opening) = FenceLine::parse(lines[first])
        && matches!(opening.info, "" | "markdown" | "md" | "json" | "text")
        && lines[last].trim_start() == opening.marks
    {
        lines[first] = "";
        lines[last] = "";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_what_no_fence_holds() {
        let document = ReportDocument::new("a \n````md\n```\nb\n````\n```c``` d\n~~~\ne");
        assert_eq!(
            document.prose().collect::<Vec<_>>(),
            [ReportLine::new(1, "a"), ReportLine::new(6, "```c``` d")]
        );
        assert_eq!(document.unclosed_fence, Some(7));
        let wrapped = ReportDocument::new("```markdown\n# a\n```\n");
        assert!(wrapped.prose().eq([ReportLine::new(2, "# a")]));
    }

    #[test]
    fn each_json_value_has_its_line() {
        let text = "\n{\"a\": \"\\\"[\\\\\", \"e\": {},\n\"b\": [\n1,\n{\"c\":\n null}, [],\n2],\n\"d\": 3}";
        let document = ReportDocument::new(text);
        let pointers = "/a /b /b/0 /b/1/c /b/3 /d /b/1/gone /gone".split(' ');
        let lines: Vec<u32> = pointers.map(|pointer| document.line_of(pointer)).collect();
        assert_eq!(lines, [2, 3, 4, 5, 7, 8, 5, 2]);
    }
}
