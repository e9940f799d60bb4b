//! Folds the entries that touch one file into one change to it.

use std::collections::HashMap;
use std::mem;

use super::compose;
use super::entry::{EntrySide, PatchEntries, PatchEntry};
use super::error::PatchError;
use super::rows::PatchRow;
use crate::code::change::version::{Content, FileMode};

/// A file from before the first commit to after the last.
#[derive(Debug)]
pub struct PatchedFile {
    pub old: Option<EntrySide>,
    pub new: Option<EntrySide>,
    /// Whether the old file stays, so that the new one is an addition.
    pub is_copy: bool,
    /// What stands for both sides when the patch does not show their text.
    pub unshown: Option<Content>,
    pub rows: Vec<PatchRow>,
}

impl PatchedFile {
    /// Whether the rows hold every line, as those of a new or a deleted file do.
    pub fn shows_all(&self) -> bool {
        let is_added_or_deleted = match (&self.old, &self.new) {
            (None, _) => true,
            // `git diff -D` leaves out the lines of a deleted file.
            (Some(old), None) => !self.rows.is_empty() || old.is_empty(),
            (Some(_), Some(_)) => false,
        };
        is_added_or_deleted && !self.rows.iter().any(PatchRow::is_gap)
    }

    /// Whether the repository's copy of the file would show more than the patch does.
    pub fn needs_lookup(&self) -> bool {
        let is_submodule = self
            .sides()
            .all(|side| side.mode == Some(FileMode::Submodule));
        self.unshown.is_none() && !is_submodule && !self.shows_all()
    }

    /// The old path, then the new one if it differs.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<_> = self.sides().map(|side| side.path.as_str()).collect();
        paths.dedup();
        paths
    }

    /// The blob ids that the patch gives, the old one first.
    pub fn blob_ids(&self) -> impl Iterator<Item = &str> {
        self.sides().filter_map(|side| side.blob_id.as_deref())
    }

    fn sides(&self) -> impl Iterator<Item = &EntrySide> {
        self.old.iter().chain(&self.new)
    }

    /// The file as it is before its first entry.
    fn before(entry: &PatchEntry) -> Self {
        Self {
            old: entry.old.clone(),
            new: entry.old.clone(),
            is_copy: entry.is_copy,
            unshown: None,
            rows: Vec::new(),
        }
    }

    /// Adds what the next commit does to the file.
    fn apply(&mut self, entry: PatchEntry) -> Result<(), PatchError> {
        let adds_existing_file = entry.old.is_none() && self.new.is_some();
        if adds_existing_file && let Some(hunk) = entry.hunks.first() {
            return Err(PatchError::Disjointed(hunk.header));
        }

        // A pure rename gives no mode or id, so each side takes them from the nearest entry that
        // does.
        if let (Some(first), Some(old)) = (&mut self.old, entry.old) {
            first.mode = first.mode.or(old.mode);
            first.blob_id = first.blob_id.take().or(old.blob_id);
        }
        let before = self.new.take().unwrap_or_default();
        self.new = entry.new.map(|new| EntrySide {
            path: new.path,
            mode: new.mode.or(before.mode),
            blob_id: new.blob_id.or(before.blob_id),
        });

        if entry.unshown.is_some() {
            self.unshown = entry.unshown;
        } else if self.unshown.is_none() {
            self.rows = compose::apply_hunks(mem::take(&mut self.rows), entry.hunks)?;
        } else if !entry.hunks.is_empty() {
            let reason = "the series shows only some of its changes; use `git diff A..B`";
            self.unshown = Some(Content::Unreadable(reason.into()));
        }
        Ok(())
    }
}

/// The file that a path last named.
#[derive(Clone, Copy)]
struct FileAtPath {
    /// Its index among the folded files.
    index: usize,
    /// The commit that moved it to the path, if its last entry did.
    moved_by: Option<usize>,
}

/// Folds a patch's entries, oldest first, into one change for each file.
pub fn fold(patch: PatchEntries) -> Result<Vec<PatchedFile>, PatchError> {
    let mut entries = patch.entries;
    if patch.is_log && !runs_forwards(&entries) {
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.commit));
    }
    let mut files: Vec<PatchedFile> = Vec::new();
    let mut at_path: HashMap<String, FileAtPath> = HashMap::new();
    for entry in entries {
        let Some((from, to)) = paths_of(&entry) else {
            continue;
        };
        let moved_by = if from == to { None } else { Some(entry.commit) };
        // When one commit swaps two names, the second rename does not follow from the first.
        let is_swap = |earlier: FileAtPath| moved_by.is_some() && earlier.moved_by == moved_by;
        let index = match at_path.get(&from).copied() {
            Some(earlier) if !entry.is_copy && !is_swap(earlier) => {
                at_path.remove(&from);
                earlier.index
            }
            _ => {
                files.push(PatchedFile::before(&entry));
                files.len() - 1
            }
        };
        files[index].apply(entry)?;
        at_path.insert(to, FileAtPath { index, moved_by });
    }
    Ok(files)
}

/// An entry's old and new path. An absent side has the other's, and `None` means both are absent.
fn paths_of(entry: &PatchEntry) -> Option<(String, String)> {
    let from = entry.sides().next()?;
    let to = entry.sides().last()?;
    Some((from.path.clone(), to.path.clone()))
}

/// What each commit does to each file, by itself, with the commit's id or number.
pub fn steps(patch: PatchEntries) -> Vec<(String, PatchedFile)> {
    let mut steps = Vec::new();
    for entry in patch.entries {
        let index = entry.commit.checked_sub(1);
        let Some(commit) = index.and_then(|index| patch.commits.get(index)) else {
            continue;
        };
        let alone = PatchEntries {
            entries: vec![entry],
            ..PatchEntries::default()
        };
        for file in fold(alone).unwrap_or_default() {
            steps.push((commit.clone(), file));
        }
    }
    steps
}

/// Whether the blob ids say that a log was made with `--reverse`: more of a file's entries lead
/// into the one below them than into the one above.
fn runs_forwards(entries: &[PatchEntry]) -> bool {
    let mut last_at_path: HashMap<&str, &PatchEntry> = HashMap::new();
    let mut forwards = 0;
    let mut backwards = 0;
    for entry in entries {
        for side in entry.sides() {
            if let Some(above) = last_at_path.insert(&side.path, entry)
                && above.commit != entry.commit
            {
                forwards += usize::from(leads_into(above, entry));
                backwards += usize::from(leads_into(entry, above));
            }
        }
    }
    forwards > backwards
}

/// Whether `second` starts from the blob that `first` ends with.
fn leads_into(first: &PatchEntry, second: &PatchEntry) -> bool {
    match (&first.new, &second.old) {
        (Some(end), Some(start)) => end.blob_id.is_some() && end.blob_id == start.blob_id,
        _ => false,
    }
}
