//! What some formats show beyond the record. It is never stored, so each format does without it.

use std::collections::BTreeMap;

use super::suggestions::Suggestions;
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::Location;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Attachments {
    /// Masked, and without the files that are withheld.
    pub change: Change,
    /// By the id of the check.
    pub manuals: BTreeMap<&'static str, CheckDocs>,
    pub suggestions: Option<Suggestions>,
}

/// A check's documentation.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckDocs {
    pub summary: &'static str,
    /// In Markdown.
    pub page: String,
}

impl Attachments {
    /// Where to pin a location for a reader that knows only the head: removed lines go where they
    /// were, and a whole path on its first edit.
    pub(crate) fn lines_at_head(&self, location: &Location) -> Lines {
        match location.lines() {
            Some(lines) if location.side == Side::Head => {
                Lines::new(lines.first.max(1), lines.last)
            }
            lines => {
                let file = self.change.file(&location.path);
                let base_line = lines.map_or(0, |lines| lines.first);
                Lines::one(
                    file.and_then(|file| next_edit(file, base_line))
                        .unwrap_or(1)
                        .max(1),
                )
            }
        }
    }
}

/// The head's line at the first edit that ends after a line of the base.
fn next_edit(file: &FileChange, base_line: u32) -> Option<u32> {
    let next = file
        .edits()
        .partition_point(|edit| edit.removed.end <= base_line);
    Some(
        file.edits()
            .get(next)?
            .added
            .start
            .min(file.text(Side::Head)?.line_count()),
    )
}
