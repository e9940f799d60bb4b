//! Text with a size that it cannot outgrow.

use std::ops::ControlFlow;

/// Whole rows, up to a number of bytes.
pub struct Page {
    text: String,
    bytes: usize,
    is_cut: bool,
}

impl Page {
    pub fn of(bytes: usize) -> Self {
        Self {
            text: String::new(),
            bytes,
            is_cut: false,
        }
    }

    /// Breaks at the first row that does not fit, and takes none after it.
    pub fn push(&mut self, row: &str) -> ControlFlow<()> {
        self.is_cut |= self.text.len() + row.len() >= self.bytes;
        if self.is_cut {
            return ControlFlow::Break(());
        }
        self.text.extend([row, "\n"]);
        ControlFlow::Continue(())
    }

    /// Adds rows while they fit, and counts those that did.
    pub fn fill(&mut self, rows: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
        rows.into_iter()
            .take_while(|row| self.push(row.as_ref()).is_continue())
            .count()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.is_cut
    }

    /// The rows as data, and then `advice` if some were left out.
    pub fn fenced(&self, heading: &str, advice: &str) -> String {
        let fenced = super::fence::fenced(heading, &self.text);
        if self.is_cut {
            format!("{fenced}Cut short: {advice}.\n")
        } else {
            fenced
        }
    }
}

/// A path as a fence's heading holds it: on one line, whatever is in it.
pub fn quoted(path: &str) -> String {
    serde_json::Value::from(path).to_string()
}
