//! Cuts a file's edits into passages, so that a re-review can tell which of them a seat has read.
//!
//! A passage is a paragraph of added lines. Where it ends depends on its own text alone, so an edit
//! in one place leaves the other passages as they were. Its digest also covers what comes before it,
//! so to move a passage, or to delete its neighbour, makes it new.

use crate::code::change::{Edit, FileChange, Lines, Side};
use crate::code::text::{Text, digest};
use crate::record::Seen;

/// The hex digits that are kept of a passage's digest. A clash would keep code from a reviewer.
const DIGEST_DIGITS: usize = 16;
/// In code without blank lines, about one line in this many ends a passage.
const AVERAGE_LINES: u32 = 16;

/// Some consecutive added lines, with the lines that their edit removes if they open it.
pub(super) struct Passage<'a> {
    /// Its lines at the head or, if it only removes lines, the line after them.
    pub lines: Lines,
    pub added: &'a str,
    pub removed: &'a str,
    pub digest: String,
}

/// Every passage of a file's edits, in order.
pub(super) fn passages_of(file: &FileChange) -> Vec<Passage<'_>> {
    let mut passages = Vec::new();
    for edit in file.edits() {
        let place = edit.removed.start.to_string();
        let mut removed = code_of(file, Side::Base, edit.removed.start, edit.removed.end);
        let mut before = "";
        let mut start = edit.added.start;
        for end in passage_ends(edit, file.text(Side::Head)) {
            let added = code_of(file, Side::Head, start, end);
            let ending = if end == edit.added.end { "last" } else { "" };
            passages.push(Passage {
                lines: Lines::new(start, end - 1),
                added,
                removed,
                digest: digest([&place, before, removed, added, ending])[..DIGEST_DIGITS].into(),
            });
            (before, removed, start) = (added, "", end);
        }
    }
    passages
}

/// The digests of the passages that a seat has read.
pub(super) fn digests_in(seen: &Seen) -> impl Iterator<Item = &[u8]> {
    seen.passages.as_bytes().chunks(DIGEST_DIGITS)
}

/// For each passage of an edit, the line after it.
fn passage_ends(edit: &Edit, head: Option<&Text>) -> Vec<u32> {
    let is_boundary = |line: &str| {
        let checksum = line
            .bytes()
            .fold(0, |sum: u32, byte| sum.wrapping_add(byte.into()));
        line.trim().is_empty() || checksum % AVERAGE_LINES == 0
    };
    let inner = edit.added.start + 1..edit.added.end;
    let ends = inner.filter(|&end| head.is_some_and(|text| is_boundary(text.line(end - 1))));
    ends.chain([edit.added.end]).collect()
}

/// The lines from `start` up to `end`, which is not included.
fn code_of(file: &FileChange, side: Side, start: u32, end: u32) -> &str {
    match file.text(side) {
        Some(text) if start < end => text.slice(Lines::new(start, end - 1)),
        _ => "",
    }
}
