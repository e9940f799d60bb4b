//! What some formats show beyond the record, such as the diff.

use super::verdict::FailOn;
use std::collections::BTreeMap;

use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::Location;

/// Material that travels with a fresh review. It is never stored, so every format can do without it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Attachments {
    /// The reviewed change, masked, and without the files that are withheld.
    pub change: Change,
    /// The documentation of the checks, by the id of the check.
    pub check_docs: BTreeMap<&'static str, CheckDocs>,
    pub suggestions: Option<Suggestions>,
    /// Which findings fail the run, under the settings that the review was made with.
    pub fail_on: FailOn,
}

/// The documentation of a check.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckDocs {
    pub summary: &'static str,
    /// The check's manual page, in Markdown.
    pub page: String,
}

/// The replacements that the findings suggest, as a patch, with what could not go into it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Suggestions {
    /// The diff of each file. It is in the file's encoding, and so perhaps not UTF-8.
    pub(crate) diffs: Vec<Vec<u8>>,
    /// How many replacements the diffs hold.
    pub(crate) applied: usize,
    /// One printable line for each replacement that is not in the patch, with the reason.
    pub left_out: Vec<String>,
}

impl Attachments {
    /// Where to pin a location for a reader that knows only the head. Removed lines go where they
    /// were, and a whole path goes on its first edit.
    pub(crate) fn lines_at_head(&self, location: &Location) -> Lines {
        if location.side == Side::Head
            && let Some(lines) = location.lines()
        {
            return Lines::new(lines.first.max(1), lines.last);
        }
        let base_line = location.lines().map_or(0, |lines| lines.first);
        let file = self.change.file(&location.path);
        let head_line = file.and_then(|file| head_line_of_next_edit(file, base_line));
        Lines::one(head_line.unwrap_or(1).max(1))
    }
}

/// The head's line at the first edit that ends after a line of the base.
fn head_line_of_next_edit(file: &FileChange, base_line: u32) -> Option<u32> {
    let edits = file.edits();
    let next = edits.get(edits.partition_point(|edit| edit.removed.end <= base_line))?;
    let last_line = file.text(Side::Head)?.line_count();
    Some(next.added.start.min(last_line))
}
