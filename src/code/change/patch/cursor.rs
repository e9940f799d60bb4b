//! Reads a patch line by line.

use std::slice::SplitInclusive;

/// The lines of a patch, and how many have been read. Headers are read as text, but a file's lines
/// are kept as bytes, since each file has an encoding of its own.
pub struct Cursor<'a> {
    upcoming: Option<&'a str>,
    later: std::str::Lines<'a>,
    later_bytes: SplitInclusive<'a, u8, fn(&u8) -> bool>,
    last_bytes: &'a [u8],
    read: usize,
}

impl<'a> Cursor<'a> {
    /// `text` has the same lines as `bytes`.
    pub fn new(text: &'a str, bytes: &'a [u8]) -> Self {
        let mut later = text.lines();
        let is_line_end: fn(&u8) -> bool = |&byte| byte == b'\n';
        let later_bytes = bytes.split_inclusive(is_line_end);
        Self {
            upcoming: later.next(),
            later,
            later_bytes,
            last_bytes: &[],
            read: 0,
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
        self.read
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.rest().nth(ahead)
    }

    pub fn advance(&mut self) -> Option<&'a str> {
        self.take("")
    }

    /// Reads the next line if it has `prefix`, and returns the rest of it.
    pub fn take(&mut self, prefix: &str) -> Option<&'a str> {
        let rest = self.peek(0)?.strip_prefix(prefix)?;
        self.upcoming = self.later.next();
        self.last_bytes = self.later_bytes.next().unwrap_or_default();
        self.read += 1;
        Some(rest)
    }

    /// Whether a `---` and a `+++` line come next.
    pub fn is_at_names(&self) -> bool {
        let has = |ahead, prefix| {
            self.peek(ahead)
                .is_some_and(|line| line.starts_with(prefix))
        };
        has(0, "--- ") && has(1, "+++ ")
    }
}
