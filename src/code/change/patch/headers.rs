//! Reads one entry of a patch, from its headers to the end of its hunks.

use super::cursor::Cursor;
use super::entry::{EntrySide, PatchEntry, is_object_id};
use super::error::PatchError;
use super::hunk::{self, PatchHunk, ShownSize};
use super::{binary, names};
use crate::code::change::edits::Side;
use crate::code::change::version::{Content, FileMode};

/// What the lines between `diff --git` and the hunks say.
struct GitHeaders {
    old: EntrySide,
    new: EntrySide,
    /// The side on which the file does not exist, if there is one.
    absent: Option<Side>,
    is_copy: bool,
}

/// Reads an entry in git's format. `name_pair` is the rest of the `diff --git` line just read.
pub fn git_entry(
    name_pair: &str,
    cursor: &mut Cursor<'_>,
    file_bytes: u64,
) -> Result<PatchEntry, PatchError> {
    let header = cursor.number();
    let mut headers = GitHeaders::new(name_pair).ok_or(PatchError::BadHeader(header))?;
    headers.read(cursor);
    let is_binary =
        cursor.take("Binary files ").is_some() || cursor.take("GIT binary patch").is_some();

    let mut entry = PatchEntry::default();
    if cursor.is_at_names() {
        let plain = plain_entry(cursor, file_bytes)?;
        if plain.old.is_none() {
            headers.absent.get_or_insert(Side::Base);
        } else if plain.new.is_none() {
            headers.absent.get_or_insert(Side::Head);
        }
        entry.hunks = plain.hunks;
        entry.unshown = plain.unshown;
    } else if is_binary && headers.absent == Some(Side::Head) {
        entry.unshown = Some(Content::Binary);
    } else if is_binary {
        match binary::read(&headers.new.path, cursor, file_bytes) {
            Ok(hunk) => entry.hunks.push(hunk),
            Err(content) => entry.unshown = Some(content),
        }
    } else if headers.need_hunks() {
        return Err(PatchError::CutOff(header));
    }

    entry.is_copy = headers.is_copy;
    if headers.absent != Some(Side::Base) {
        entry.old = Some(headers.old);
    }
    if headers.absent != Some(Side::Head) {
        entry.new = Some(headers.new);
    }
    Ok(entry)
}

impl GitHeaders {
    /// Starts from the two names on a `diff --git` line. `None` if there are not two.
    fn new(name_pair: &str) -> Option<Self> {
        let (old_name, new_name) = names::pair(name_pair, " ")?;
        let (old_path, new_path) = names::without_prefixes(&old_name, &new_name);
        Some(Self {
            old: EntrySide::new(old_path),
            new: EntrySide::new(new_path),
            absent: None,
            is_copy: false,
        })
    }

    /// Reads header lines for as long as they come.
    fn read(&mut self, cursor: &mut Cursor<'_>) {
        let path = |text| names::confined(&names::whole(text));
        loop {
            if let Some(mode) = cursor.take("old mode ") {
                self.old.mode = FileMode::from_octal(mode);
            } else if let Some(mode) = cursor.take("new mode ") {
                self.new.mode = FileMode::from_octal(mode);
            } else if let Some(mode) = cursor.take("new file mode ") {
                self.new.mode = FileMode::from_octal(mode);
                self.absent = Some(Side::Base);
            } else if let Some(mode) = cursor.take("deleted file mode ") {
                self.old.mode = FileMode::from_octal(mode);
                self.absent = Some(Side::Head);
            } else if let Some(name) = cursor.take("rename from ") {
                self.old.path = path(name);
            } else if let Some(name) = cursor.take("copy from ") {
                self.old.path = path(name);
                self.is_copy = true;
            } else if let Some(name) = cursor.take("rename to ") {
                self.new.path = path(name);
            } else if let Some(name) = cursor.take("copy to ") {
                self.new.path = path(name);
            } else if let Some(index) = cursor.take("index ") {
                self.read_index(index);
            } else if cursor.take("similarity ").is_none()
                && cursor.take("dissimilarity ").is_none()
            {
                return;
            }
        }
    }

    /// Reads `OLD_ID..NEW_ID MODE`, where the mode may be left out.
    fn read_index(&mut self, index: &str) {
        let (ids, mode) = index.split_once(' ').unwrap_or((index, ""));
        let (old_id, new_id) = ids.split_once("..").unwrap_or_default();
        for (side, id) in [(&mut self.old, old_id), (&mut self.new, new_id)] {
            side.blob_id = if is_object_id(id) {
                Some(id.to_owned())
            } else {
                None
            };
            side.mode = side.mode.or(FileMode::from_octal(mode));
        }
    }

    /// Whether the headers make no sense without hunks: they promise new text, or change nothing.
    fn need_hunks(&self) -> bool {
        let Self {
            old, new, absent, ..
        } = self;
        let promise_text = new.blob_id.is_some() && old.blob_id != new.blob_id && !new.is_empty();
        let change_nothing = absent.is_none() && old.path == new.path && old.mode == new.mode;
        promise_text || change_nothing
    }
}

/// Reads an entry from its `---` line to the end of its hunks.
pub fn plain_entry(cursor: &mut Cursor<'_>, file_bytes: u64) -> Result<PatchEntry, PatchError> {
    let header = cursor.number() + 1;
    let (old_name, old_stamp) = names::with_stamp(cursor.take("--- ").unwrap_or_default());
    let (new_name, new_stamp) = names::with_stamp(cursor.take("+++ ").unwrap_or_default());
    if cursor.peek(0).is_some_and(|line| line.starts_with("@@@")) {
        return Err(PatchError::Combined(header));
    }
    let mut size = ShownSize::new(file_bytes);
    let hunks = hunk::read_all(cursor, &mut size)?;
    if hunks.is_empty() {
        return Err(PatchError::CutOff(header));
    }

    let mut entry = PatchEntry::default();
    let (old_path, new_path) = names::without_prefixes(&old_name, &new_name);
    if !is_marked_absent(&old_name, old_stamp) || shows_lines(&hunks, Side::Base) {
        entry.old = Some(EntrySide::new(old_path));
    }
    if !is_marked_absent(&new_name, new_stamp) || shows_lines(&hunks, Side::Head) {
        entry.new = Some(EntrySide::new(new_path));
    }
    match size.over_limit() {
        Some(bytes) => entry.unshown = Some(Content::TooLarge(bytes)),
        None => entry.hunks = hunks,
    }
    Ok(entry)
}

/// Whether a `---` or `+++` line says that the file does not exist on its side. `diff -N` dates
/// an absent file at the epoch, in the local time zone, and Subversion says so in words.
fn is_marked_absent(name: &str, stamp: &str) -> bool {
    const MARKS: [&str; 4] = ["1970", "1969", "(nonexistent)", "(revision 0)"];
    // A fraction of a second may have the digits of a year.
    let date = stamp.split('.').next().unwrap_or_default();
    name == names::NO_FILE || MARKS.iter().any(|mark| date.contains(mark))
}

fn shows_lines(hunks: &[PatchHunk], side: Side) -> bool {
    let mut rows = hunks.iter().flat_map(|hunk| &hunk.rows);
    rows.any(|row| row.text(side).is_some())
}
