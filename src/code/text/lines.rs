//! Ranges of whole lines.

/// A range of one or more whole lines. Lines count from 1, and both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    /// Every line of any text.
    pub const ALL: Self = Self {
        first: 1,
        last: u32::MAX,
    };

    /// The lines from `first` to `last`, or only `first` if `last` comes before it.
    pub fn new(first: u32, last: u32) -> Self {
        Self {
            first,
            last: last.max(first),
        }
    }

    /// A single line.
    pub fn one(line: u32) -> Self {
        Self::new(line, line)
    }

    /// How many lines there are.
    pub fn count(self) -> usize {
        (self.last - self.first) as usize + 1
    }

    /// Whether the two ranges share a line.
    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// These lines and `margin` more on each side.
    pub fn widened(self, margin: u32) -> Self {
        Self::new(
            self.first.saturating_sub(margin).max(1),
            self.last.saturating_add(margin),
        )
    }

    /// Joins the ranges that overlap. They must come in order.
    pub fn joined(spans: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for span in spans {
            match joined.last_mut() {
                Some(last) if last.overlaps(span) => last.last = last.last.max(span.last),
                _ => joined.push(span),
            }
        }
        joined
    }
}
