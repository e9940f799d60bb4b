//! A block of text that cannot outgrow a given size.

use std::ops::ControlFlow;

use super::fence::fenced;
use crate::seats::prompts::omissions;

/// Whole rows of text, up to a number of bytes.
pub struct BoundedRows {
    text: String,
    max_bytes: usize,
    /// Whether a row did not fit.
    is_cut: bool,
}

impl BoundedRows {
    /// An empty block with room for `max_bytes`.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            text: String::new(),
            max_bytes,
            is_cut: false,
        }
    }

    /// Adds a row. Gives `Break` for the first row that does not fit, and for every row after it.
    pub fn push(&mut self, row: &str) -> ControlFlow<()> {
        self.is_cut |= self.text.len() + row.len() >= self.max_bytes;
        if self.is_cut {
            return ControlFlow::Break(());
        }
        self.text.push_str(row);
        self.text.push('\n');
        ControlFlow::Continue(())
    }

    /// Adds rows while they fit, and counts those that did.
    pub fn fill(&mut self, rows: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
        let mut added = 0;
        for row in rows {
            if self.push(row.as_ref()).is_break() {
                break;
            }
            added += 1;
        }
        added
    }

    /// Whether no row has been offered.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.is_cut
    }

    /// The rows fenced as data, and then `advice` if some were left out.
    pub fn fenced(&self, heading: &str, advice: &str) -> String {
        let mut text = fenced(heading, &self.text);
        if self.is_cut {
            text += &omissions::cut_short(advice);
        }
        text
    }
}
