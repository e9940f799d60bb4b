//! Reads a patch line by line.

use std::slice::SplitInclusive;

/// The lines of a patch, and how many have been read. Headers are read as text, but a file's lines
/// are kept as bytes, since each file has an encoding of its own.
pub struct Cursor<'a> {
    /// The next line.
    upcoming: Option<&'a str>,
    /// The lines after the next one.
    later: std::str::Lines<'a>,
    /// The bytes of the next line and of those after it.
    unread_bytes: SplitInclusive<'a, u8, fn(&u8) -> bool>,
    /// The bytes of the line read last.
    last_bytes: &'a [u8],
    lines_read: usize,
}

impl<'a> Cursor<'a> {
    /// Starts before the first line. `text` must have the same lines as `bytes`.
    pub fn new(text: &'a str, bytes: &'a [u8]) -> Self {
        let mut later = text.lines();
        let is_line_end: fn(&u8) -> bool = |&byte| byte == b'\n';
        let unread_bytes = bytes.split_inclusive(is_line_end);
        Self {
            upcoming: later.next(),
            later,
            unread_bytes,
            last_bytes: &[],
            lines_read: 0,
        }
    }

    /// The bytes of the line read last, without its line end.
    pub fn bytes(&self) -> &'a [u8] {
        let mut line = self.last_bytes;
        while let [rest @ .., b'\r' | b'\n'] = line {
            line = rest;
        }
        line
    }

    /// The lines that are still to be read.
    pub fn rest(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.upcoming
            .into_iter()
            .chain(self.later.clone())
            .map(|line| line.trim_end_matches('\r'))
    }

    /// The number of the line read last.
    pub fn number(&self) -> usize {
        self.lines_read
    }

    /// Looks at an unread line, where 0 is the next one.
    pub fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.rest().nth(ahead)
    }

    /// Reads the next line.
    pub fn advance(&mut self) -> Option<&'a str> {
        self.take("")
    }

    /// Reads the next line if it has `prefix`, and returns the rest of it.
    pub fn take(&mut self, prefix: &str) -> Option<&'a str> {
        let rest = self.peek(0)?.strip_prefix(prefix)?;
        self.upcoming = self.later.next();
        self.last_bytes = self.unread_bytes.next().unwrap_or_default();
        self.lines_read += 1;
        Some(rest)
    }

    /// Whether a `---` and a `+++` line come next.
    pub fn is_at_names(&self) -> bool {
        self.peek(0).is_some_and(|line| line.starts_with("--- "))
            && self.peek(1).is_some_and(|line| line.starts_with("+++ "))
    }
}
