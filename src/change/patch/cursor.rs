//! Reads a patch line by line.

/// The lines of a patch, and how many have been read.
pub struct Cursor<'a> {
    upcoming: Option<&'a str>,
    later: std::str::Lines<'a>,
    read: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut later = text.lines();
        Self { upcoming: later.next(), later, read: 0 }
    }

    /// The number of the line read last.
    pub fn number(&self) -> usize {
        self.read
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a str> {
        let line = self.upcoming.into_iter().chain(self.later.clone()).nth(ahead)?;
        Some(line.trim_end_matches('\r'))
    }

    pub fn advance(&mut self) -> Option<&'a str> {
        self.take("")
    }

    /// Reads the next line if it has `prefix`, and returns the rest of it.
    pub fn take(&mut self, prefix: &str) -> Option<&'a str> {
        let rest = self.peek(0)?.strip_prefix(prefix)?;
        self.upcoming = self.later.next();
        self.read += 1;
        Some(rest)
    }

    /// Whether a `---` and a `+++` line come next.
    pub fn is_at_names(&self) -> bool {
        let has = |ahead, prefix| self.peek(ahead).is_some_and(|line| line.starts_with(prefix));
        has(0, "--- ") && has(1, "+++ ")
    }
}
