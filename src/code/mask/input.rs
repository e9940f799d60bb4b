//! The text being scanned, and ways to look round a part of it.
//!
//! Rules pass slices of that text around, and [`Input::range_of`] turns one back into a position.

use std::ops::Range;

use super::slices::{MAX_LINE_BYTES, first_line, last_bytes};
use super::syntax::Syntax;

/// A text to scan. Each `part` that its methods take must be a slice of that text.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
}

impl<'a> Input<'a> {
    /// Where `part` lies in the text.
    pub fn range_of(self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// All the text before `part`.
    pub fn before(self, part: &str) -> &'a str {
        &self.text[..self.range_of(part).start]
    }

    /// All the text after `part`.
    pub fn after(self, part: &str) -> &'a str {
        &self.text[self.range_of(part).end..]
    }

    /// All the text from the start of `part` on.
    pub fn onwards(self, part: &str) -> &'a str {
        &self.text[self.range_of(part).start..]
    }

    /// What precedes `part` on its line.
    pub fn line_before(self, part: &str) -> &'a str {
        let before = last_bytes(self.before(part), MAX_LINE_BYTES);
        memchr::memrchr(b'\n', before.as_bytes()).map_or(before, |at| &before[at + 1..])
    }

    /// The line on which `part` starts, without its line end.
    pub fn line_of(self, part: &str) -> &'a str {
        let start = self.range_of(self.line_before(part)).start;
        let end = self.range_of(first_line(self.onwards(part))).end;
        &self.text[start..end]
    }

    /// The lines under the one on which `part` ends. There are none if that line is very long.
    pub fn lines_below(self, part: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let rest = self.after(first_line(self.after(part)));
        rest.strip_prefix('\n').into_iter().flat_map(str::lines)
    }

    /// Whether `part` lies in a string that opens on its line.
    pub fn is_in_string(self, part: &str) -> bool {
        let mut open = None;
        for byte in self.line_before(part).bytes() {
            if open == Some(byte) {
                open = None;
            } else if open.is_none() && b"\"'`".contains(&byte) {
                open = Some(byte);
            }
        }
        open.is_some()
    }

    /// Whether `part` lies in source, outside the strings and comments of its line.
    pub fn is_in_code(self, part: &str) -> bool {
        let before = self.line_before(part);
        let is_comment = ["// ", "/* ", "# ", "-- "]
            .iter()
            .any(|mark| before.contains(mark))
            || before.trim_start().starts_with("* ");
        self.syntax == Syntax::Code && !is_comment && !self.is_in_string(part)
    }
}
