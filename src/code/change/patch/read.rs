//! Splits a patch into its commits and their entries, and refuses what cannot be read.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::entry::{PatchEntries, PatchEntry, commit_label, starts_with_commit_id};
use super::error::PatchError;
use super::{foreign, headers, mail, mentions};
use crate::code::text::{BytePattern, path_from_bytes};

/// Reads every entry of a patch. `max_rows` limits the lines that all its hunks may show.
pub fn read(bytes: &[u8], file_bytes: u64, max_rows: usize) -> Result<PatchEntries, PatchError> {
    let bytes = without_colour(bytes);
    let text = match str::from_utf8(&bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(path_from_bytes(&bytes)),
    };
    let mut reader = EntryReader {
        cursor: Cursor::new(&text, &bytes),
        bytes: &bytes,
        file_bytes,
        patch: PatchEntries::default(),
        is_in_message: false,
        svn_path: None,
    };

    let mut rows = 0;
    while let Some(line) = reader.cursor.peek(0) {
        let number = reader.cursor.number() + 1;
        let Some(mut entry) = reader.entry_at(line, number)? else {
            continue;
        };
        if entry.sides().any(|side| side.path.is_empty()) {
            return Err(PatchError::BadHeader(number));
        }
        for hunk in &entry.hunks {
            rows += hunk.rows.len();
        }
        if rows > max_rows {
            return Err(PatchError::TooLong(max_rows));
        }
        entry.commit = reader.patch.commits.len();
        reader.patch.entries.push(entry);
    }
    if reader.patch.entries.is_empty() {
        return Err(PatchError::NoDiff);
    }
    Ok(reader.patch)
}

/// The state of one pass over a patch.
struct EntryReader<'a> {
    cursor: Cursor<'a>,
    /// The whole patch.
    bytes: &'a [u8],
    /// The size above which a side of a file is too large to keep.
    file_bytes: u64,
    /// What has been read so far.
    patch: PatchEntries,
    /// Whether the cursor is in a mail's message, which is not indented and may hold anything.
    is_in_message: bool,
    /// The path on Subversion's last `Index:` line.
    svn_path: Option<&'a str>,
}

impl<'a> EntryReader<'a> {
    /// Reads the entry that starts on the next line or, if none does, only that line.
    fn entry_at(&mut self, line: &'a str, number: usize) -> Result<Option<PatchEntry>, PatchError> {
        let cursor = &mut self.cursor;
        if let Some(names) = cursor.take("diff --git ") {
            self.is_in_message = false;
            return headers::git_entry(names, cursor, self.file_bytes).map(Some);
        }
        if cursor.is_at_names() && (!self.is_in_message || has_hunk_after_names(cursor)) {
            self.is_in_message = false;
            return headers::plain_entry(cursor, self.file_bytes).map(Some);
        }
        self.refuse_unreadable(line, number)?;

        self.cursor.advance();
        self.track_commit(line, number);
        if let Some(path) = line.strip_prefix("Index: ") {
            self.svn_path = Some(path);
        }
        if self.is_in_message {
            return Ok(None);
        }
        Ok(mentions::entry(line, self.svn_path))
    }

    /// Fails if the next line, which starts no entry, belongs to a change all the same.
    fn refuse_unreadable(&self, line: &str, number: usize) -> Result<(), PatchError> {
        if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(PatchError::Combined(number));
        }
        if line.starts_with("@@ -") && !self.is_in_message {
            return Err(PatchError::NoFile(number));
        }
        if line.starts_with("--- ")
            && self.cursor.peek(1).is_none()
            && !self.patch.entries.is_empty()
        {
            return Err(PatchError::CutOff(number));
        }
        let is_in_commit = !self.patch.commits.is_empty();
        if let Some(kind) = foreign::kind_at(&self.cursor, is_in_commit) {
            return Err(PatchError::Foreign(number, kind));
        }
        if foreign::is_transfer_encoding(line) {
            let cause = "it is encoded, and has no `From ` line to part it from the text above";
            return Err(PatchError::Mail {
                line: number,
                cause: cause.into(),
            });
        }
        Ok(())
    }

    /// Notes whether the line just read starts a commit, or ends a mail's message.
    fn track_commit(&mut self, line: &str, number: usize) {
        let is_mail = starts_mail(line) || (number == 1 && mail::has_headers(self.bytes));
        let is_logged = starts_with_commit_id(line.strip_prefix("commit ").unwrap_or(line));
        if is_logged && self.patch.commits.is_empty() {
            self.patch.is_log = true;
        }
        if is_mail {
            self.is_in_message = has_message(&self.cursor);
        } else if line == "---" {
            self.is_in_message = false;
        }
        if is_mail || is_logged {
            let label = commit_label(line, self.patch.commits.len() + 1);
            self.patch.commits.push(label);
        }
    }
}

fn starts_mail(line: &str) -> bool {
    let is_from_git = line
        .strip_prefix("From ")
        .is_some_and(starts_with_commit_id);
    is_from_git || mail::is_separator(line.as_bytes())
}

/// Whether the mail at the cursor marks where its message ends. If not, a diff may start anywhere.
fn has_message(cursor: &Cursor<'_>) -> bool {
    let mut lines = cursor.rest().take_while(|line| !starts_mail(line));
    lines.any(|line| line == "---" || line.starts_with("diff --git "))
}

/// Whether a hunk follows the `---` and `+++` lines at the cursor. Such a diff counts even within
/// a mail's message, since `git am` applies it.
fn has_hunk_after_names(cursor: &Cursor<'_>) -> bool {
    cursor.peek(2).is_some_and(|line| line.starts_with("@@ -"))
}

/// Removes a terminal's colour codes, if a line starts with one. In a patch without colour every
/// line starts with its sign, so an escape elsewhere is the file's own.
pub fn without_colour(bytes: &[u8]) -> Cow<'_, [u8]> {
    static COLOUR: BytePattern = BytePattern::new(r"\x1b\[[0-9;]*[mK]");
    if bytes.starts_with(b"\x1b") || memchr::memmem::find(bytes, b"\n\x1b").is_some() {
        COLOUR.replace_all(bytes, b"")
    } else {
        Cow::Borrowed(bytes)
    }
}
