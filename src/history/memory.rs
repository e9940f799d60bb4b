//! What the seats have read, kept as digests, so that the next round can tell what was edited since.

use std::collections::{HashMap, HashSet};

use super::passages::passages_of;
use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::finding::Location;
use crate::code::text::{digest, optional_in_key};
use crate::record::{Review, Seen};

/// The hex digits that are kept of an added line's digest. A clash only defers a nit.
const LINE_DIGEST_DIGITS: usize = 4;
/// The hex digits that are kept of a file's digest.
const FILE_DIGEST_DIGITS: usize = 24;

/// For each changed path, a digest of all that shapes a seat's reading of it, beyond the file itself.
/// An earlier round's reading is reused only while this is unchanged.
pub type ContextDigests = HashMap<String, String>;

/// Puts each file that a seat read in the review's memory.
pub fn remember_files_read(review: &mut Review, change: &Change, contexts: &ContextDigests) {
    for (record, file) in review.files.iter().zip(&change.files) {
        if record.extent.is_none() {
            continue;
        }
        let added = file.changed_lines(Side::Head);
        let seen = Seen {
            digest: file_digest(file),
            lines: added.map(|line| line_digest(file, line)).collect(),
            mode: mode_of(file),
            edits: file.edits().iter().map(|edit| edit.removed.start).collect(),
            passages: passages_of(file).into_iter().map(|it| it.digest).collect(),
            context: contexts.get(&file.path).cloned().unwrap_or_default(),
        };
        review.memory.files.insert(file.path.clone(), seen);
    }
}

/// The files that differ from what `earlier` read, or that it did not read.
pub(super) fn edited_files<'a>(earlier: &Review, change: &'a Change) -> Vec<&'a FileChange> {
    let files = change.files.iter();
    files.filter(|file| !is_as_read(earlier, file)).collect()
}

/// Leaves in the change only the files that `earlier` read as they are.
pub fn retain_unedited_files(earlier: &Review, change: &mut Change) {
    change.files.retain(|file| is_as_read(earlier, file));
}

/// Whether `earlier` read the code at this location as it is.
pub(super) fn has_seen(earlier: &Review, change: &Change, location: &Location) -> bool {
    let Some(file) = change.file(&location.path) else {
        return false;
    };
    let Some(seen) = earlier.memory.files.get(&location.path) else {
        return false;
    };
    // Only added lines are remembered one by one. Anything else needs the whole file to be the same.
    let (Side::Head, Some(cited)) = (location.side, location.lines()) else {
        return seen.digest == file_digest(file);
    };
    let seen_lines: HashSet<&[u8]> = seen.lines.as_bytes().chunks(LINE_DIGEST_DIGITS).collect();
    file.changed_lines(Side::Head)
        .filter(|&line| cited.overlaps(Lines::one(line)))
        .all(|line| seen_lines.contains(line_digest(file, line).as_bytes()))
}

fn is_as_read(earlier: &Review, file: &FileChange) -> bool {
    let seen = earlier.memory.files.get(&file.path);
    seen.is_some_and(|seen| seen.digest == file_digest(file))
}

/// A file's mode, as it is spelt in memory.
pub(super) fn mode_of(file: &FileChange) -> String {
    optional_in_key(file.latest().map(|version| version.mode.in_key()))
}

/// A digest of the head's text and of the removed lines. A rebase that leaves both alone keeps it.
fn file_digest(file: &FileChange) -> String {
    let mode = mode_of(file);
    let shape = format!("{mode} {}", file.changed_lines(Side::Head).count());
    let head = file.text(Side::Head).map(|text| text.as_str());
    let removed = file
        .changed_lines(Side::Base)
        .filter_map(|line| Some(file.text(Side::Base)?.line(line)));
    let parts = [shape.as_str()].into_iter().chain(head).chain(removed);
    digest(parts)[..FILE_DIGEST_DIGITS].to_owned()
}

/// A short digest of a line of the head, without its indentation.
fn line_digest(file: &FileChange, line: u32) -> String {
    let text = file.text(Side::Head).map(|text| text.line(line).trim());
    digest(text)[..LINE_DIGEST_DIGITS].to_owned()
}
