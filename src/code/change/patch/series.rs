//! Folds the entries that touch one file into one change to it.

use std::collections::HashMap;
use std::mem;

use super::PatchError;
use super::read::{Entries, Entry, Named};
use super::rows::{self, Row};
use crate::code::change::file::{Content, FileMode};

/// A file from before the first commit to after the last.
#[derive(Debug)]
pub struct PatchedFile {
    pub old: Option<Named>,
    pub new: Option<Named>,
    /// Whether the old file stays, so that the new one is an addition.
    pub is_copy: bool,
    /// What stands for both sides when the patch does not show their text.
    pub unshown: Option<Content>,
    pub rows: Vec<Row>,
}

impl PatchedFile {
    /// Whether the rows hold every line, as those of a new or a deleted file do.
    pub fn shows_all(&self) -> bool {
        let is_all_removed = |old: &Named| !self.rows.is_empty() || old.is_empty();
        let is_one_sided = self
            .old
            .as_ref()
            .is_none_or(|old| self.new.is_none() && is_all_removed(old));
        is_one_sided && !self.rows.iter().any(|row| matches!(row, Row::Gap(_)))
    }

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

    pub fn blob_ids(&self) -> impl Iterator<Item = &str> {
        self.sides().filter_map(|side| side.blob_id.as_deref())
    }

    fn sides(&self) -> impl Iterator<Item = &Named> {
        self.old.iter().chain(&self.new)
    }
}

pub fn fold(
    Entries {
        mut entries,
        is_log,
        ..
    }: Entries,
) -> Result<Vec<PatchedFile>, PatchError> {
    if is_log && !runs_forwards(&entries) {
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.commit));
    }
    let mut files: Vec<PatchedFile> = Vec::new();
    // The file that a path last named, and the commit that moved it there.
    let mut at_path: HashMap<String, (usize, Option<usize>)> = HashMap::new();
    for Entry {
        commit,
        old,
        new,
        is_copy,
        unshown,
        hunks,
    } in entries
    {
        let (Some(from), Some(to)) = (old.as_ref().or(new.as_ref()), new.as_ref().or(old.as_ref()))
        else {
            continue;
        };
        let (from, to) = (from.path.clone(), to.path.clone());
        // When one commit swaps two names, the second rename does not follow from the first.
        let follows = |&(_, moved_by): &(usize, _)| from == to || moved_by != Some(commit);
        let earlier = at_path
            .get(&from)
            .copied()
            .filter(|it| !is_copy && follows(it));
        let index = earlier.map_or(files.len(), |(index, _)| index);
        if earlier.is_some() {
            at_path.remove(&from);
        } else {
            let rows = Vec::new();
            files.push(PatchedFile {
                old: old.clone(),
                new: old.clone(),
                is_copy,
                unshown: None,
                rows,
            });
        }
        let file = &mut files[index];
        if let (None, Some(_), Some(hunk)) = (&old, &file.new, hunks.first()) {
            return Err(PatchError::Disjointed(hunk.header));
        }
        if let (Some(first), Some(old)) = (&mut file.old, old) {
            first.mode = first.mode.or(old.mode);
            first.blob_id = first.blob_id.take().or(old.blob_id);
        }
        let before = file.new.take().unwrap_or_default();
        file.new = new.map(|new| Named {
            mode: new.mode.or(before.mode),
            blob_id: new.blob_id.or(before.blob_id),
            path: new.path,
        });
        if file.unshown.is_some() && !hunks.is_empty() {
            let reason = "the series shows only some of its changes; use `git diff A..B`";
            file.unshown = Some(Content::Unreadable(reason.into()));
        }
        file.unshown = unshown.or(file.unshown.take());
        if file.unshown.is_none() {
            file.rows = rows::then(mem::take(&mut file.rows), hunks)?;
        }
        let moved_by = (from != to).then_some(commit);
        at_path.insert(to, (index, moved_by));
    }
    Ok(files)
}

/// What each commit does to each file, by itself, with the commit's id or number.
pub fn steps(
    Entries {
        entries, commits, ..
    }: Entries,
) -> Vec<(String, PatchedFile)> {
    let mut steps = Vec::new();
    for entry in entries {
        let Some(commit) = entry.commit.checked_sub(1).and_then(|it| commits.get(it)) else {
            continue;
        };
        let alone = Entries {
            entries: vec![entry],
            is_log: false,
            commits: Vec::new(),
        };
        steps.extend(
            fold(alone)
                .into_iter()
                .flatten()
                .map(|file| (commit.clone(), file)),
        );
    }
    steps
}

/// Whether the blob ids say that a log was made with `--reverse`.
fn runs_forwards(entries: &[Entry]) -> bool {
    fn id(side: &Option<Named>) -> Option<&str> {
        side.as_ref()?.blob_id.as_deref()
    }
    let mut last: HashMap<&str, &Entry> = HashMap::new();
    let mut lead = 0;
    for entry in entries {
        for side in entry.old.iter().chain(&entry.new) {
            let earlier = last.insert(&side.path, entry);
            if let Some(earlier) = earlier.filter(|earlier| earlier.commit != entry.commit) {
                let links = |a, b| i64::from(id(a).is_some() && id(a) == id(b));
                lead += links(&earlier.new, &entry.old) - links(&earlier.old, &entry.new);
            }
        }
    }
    lead > 0
}
