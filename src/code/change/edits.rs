//! Line spans, and the edits between two texts.
//!
//! The diff is made in process from decoded text, so no git setting or attribute can shape it.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::file::Side;
use crate::code::text::Text;

/// One or more whole lines, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    pub fn new(first: u32, last: u32) -> Self {
        Self {
            first,
            last: last.max(first),
        }
    }

    pub fn one(line: u32) -> Self {
        Self::new(line, line)
    }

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

    /// Joins the spans that overlap. They must come in order.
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

/// A run of old lines replaced by a run of new ones. An empty run starts at the line it precedes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub removed: Range<u32>,
    pub added: Range<u32>,
}

impl Edit {
    /// The lines added (at the head) or removed (at the base).
    pub fn run(&self, side: Side) -> Range<u32> {
        match side {
            Side::Head => self.added.clone(),
            Side::Base => self.removed.clone(),
        }
    }
}

/// The edits that turn `old` into `new`, in order.
pub fn between(old: Option<&Text>, new: Option<&Text>) -> Vec<Edit> {
    let (Some(old), Some(new)) = (old, new) else {
        let all = |text: Option<&Text>| 1..text.map_or(0, Text::line_count) + 1;
        let edit = Edit {
            removed: all(old),
            added: all(new),
        };
        return if edit.removed.is_empty() && edit.added.is_empty() {
            vec![]
        } else {
            vec![edit]
        };
    };
    let input = InternedInput::new(old.as_str(), new.as_str());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let from_one = |run: Range<u32>| run.start + 1..run.end + 1;
    diff.hunks()
        .map(|hunk| Edit {
            removed: from_one(hunk.before),
            added: from_one(hunk.after),
        })
        .collect()
}
