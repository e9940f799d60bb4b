//! Turns two pinned trees into the files of a change, with at most four git processes.
//!
//! Git only says which paths differ and which were renamed. Both sides of each path are read as
//! blobs, and their lines are compared in `code::change`, so no diff driver or attribute has a say.

use std::collections::{BTreeMap, HashMap};
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::command::{failure, fields};
use super::limits::SizeLimits;
use super::listing::TreeEntry;
use super::objects::Blob;
use super::pinned::PinnedTrees;
use crate::code::change::{Change, Content, FileChange, FileMode, Side, Version};
use crate::code::error::Result;
use crate::code::parallel::{into_map_on_cores, map_on_cores};
use crate::code::text::path_from_bytes;

/// The two sides of a changed path. An added path has no old side, and a deleted one no new side.
struct ChangedPath<T> {
    old: Option<T>,
    new: Option<T>,
}

/// The content of each side of each changed path.
type BlobsByPath = BTreeMap<(Side, String), Blob>;

/// One side of a changed path, with its content. A submodule has none.
struct LoadedEntry {
    entry: TreeEntry,
    blob: Option<Blob>,
}

impl PinnedTrees {
    /// Reads both sides of every changed path.
    pub fn read_change(&self, limits: SizeLimits) -> Result<Change> {
        // Refuse a change that would be too large even if all that could be a rename were one.
        let unpaired = self.list_changes("--no-renames")?;
        let added = unpaired.iter().filter(|path| path.old.is_none()).count();
        let deleted = unpaired.iter().filter(|path| path.new.is_none()).count();
        let possible_renames = added.min(deleted);
        limits.check_files(unpaired.len() - possible_renames + self.held_back.len())?;

        let blobs;
        let changed;
        if possible_renames == 0 {
            blobs = self.read_blobs(&unpaired, limits);
            changed = unpaired;
        } else {
            // Renames change no blob, so they are found while the blobs are read.
            let (paired, read) = thread::scope(|scope| {
                let pairing = scope.spawn(|| self.list_changes_with_renames());
                let read = self.read_blobs(&unpaired, limits);
                (pairing.join(), read)
            });
            blobs = read;
            changed = paired.unwrap_or_else(|panic| resume_unwind(panic))?;
        }
        limits.check_files(changed.len() + self.held_back.len())?;

        let mut files = self.compare(with_blobs(changed, blobs?));
        for file in &mut files {
            file.is_filtered = self.filtered.withheld.contains(&file.path);
        }
        Ok(Change { files })
    }

    /// Compares the sides of each path, and adds the held-back files. The result is sorted by path.
    fn compare(&self, changed: Vec<ChangedPath<LoadedEntry>>) -> Vec<FileChange> {
        let held_back: HashMap<&str, &Version> = self
            .held_back
            .iter()
            .map(|version| (version.path.as_str(), version))
            .collect();
        let mut files = into_map_on_cores(changed, |sides| file_change(sides, &held_back));
        for version in &self.held_back {
            files.push(FileChange::between(None, Some(version.clone())));
        }
        let mut files: Vec<FileChange> = files.into_iter().flatten().collect();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        // A held-back file that has an old side is now listed twice, and the first entry has both.
        files.dedup_by(|later, earlier| {
            later.path == earlier.path && held_back.contains_key(later.path.as_str())
        });
        files
    }

    /// Reads every blob of the change. Unpacking is what git spends its time on, so two processes
    /// share it.
    fn read_blobs(
        &self,
        changed: &[ChangedPath<TreeEntry>],
        limits: SizeLimits,
    ) -> Result<BlobsByPath> {
        let mut keys = Vec::new();
        let mut ids = Vec::new();
        for path in changed {
            for (side, entry) in [(Side::Base, &path.old), (Side::Head, &path.new)] {
                if let Some(entry) = entry
                    && entry.mode != FileMode::Submodule
                {
                    keys.push((side, entry.path.clone()));
                    ids.push(entry.id.clone());
                }
            }
        }
        let total_bytes = AtomicU64::new(0);
        let (first, second) = ids.split_at(ids.len() / 2);
        let mut blobs = Vec::with_capacity(ids.len());
        for half in map_on_cores(&[first, second], |ids| {
            self.read_counted(ids, limits, &total_bytes)
        }) {
            blobs.extend(half?);
        }
        Ok(keys.into_iter().zip(blobs).collect())
    }

    /// Reads blobs and adds their sizes to `total_bytes`. Fails as soon as that passes the limit.
    fn read_counted(
        &self,
        ids: &[String],
        limits: SizeLimits,
        total_bytes: &AtomicU64,
    ) -> Result<Vec<Blob>> {
        let mut blobs = Vec::with_capacity(ids.len());
        self.repo.each_blob(ids, limits.file_bytes, |_, blob| {
            let size = match &blob {
                Blob::Bytes(bytes) => bytes.len() as u64,
                Blob::TooLarge(_) | Blob::Missing => 0,
            };
            blobs.push(blob);
            limits.check_bytes(total_bytes.fetch_add(size, Ordering::Relaxed) + size)
        })?;
        Ok(blobs)
    }

    fn list_changes_with_renames(&self) -> Result<Vec<ChangedPath<TreeEntry>>> {
        // Finding renames opens blobs, which a partial clone may lack; exact renames need none.
        self.list_changes("-M")
            .or_else(|_| self.list_changes("-M100%"))
    }

    fn list_changes(&self, renames_option: &str) -> Result<Vec<ChangedPath<TreeEntry>>> {
        let output = self
            .repo
            .git
            .call("diff-tree -r -z --raw --no-abbrev -l2000 --ignore-submodules=none")
            .args([
                renames_option,
                self.diff_base().as_str(),
                self.head.as_str(),
                "--",
            ])
            .args(self.pathspecs())
            .bytes()?;
        parse_raw(&output)
            .ok_or_else(|| failure("diff-tree", "its output is not in the raw format"))
    }
}

/// Reads rows of `:MODE MODE ID ID STATUS`, each followed by its path, or by two for a rename.
fn parse_raw(output: &[u8]) -> Option<Vec<ChangedPath<TreeEntry>>> {
    let mut changed = Vec::new();
    let mut fields = fields(output);
    while let Some(header) = fields.next() {
        let header = str::from_utf8(header).ok()?.strip_prefix(':')?;
        let words: Vec<&str> = header.split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = words[..] else {
            return None;
        };
        let old_path = fields.next()?;
        let new_path = if status.starts_with('R') {
            fields.next()?
        } else {
            old_path
        };
        changed.push(ChangedPath {
            old: parse_side(old_mode, old_id, old_path),
            new: parse_side(new_mode, new_id, new_path),
        });
    }
    Some(changed)
}

/// One side of a row, or `None` for the mode of zeros that a missing side has.
fn parse_side(mode: &str, id: &str, path: &[u8]) -> Option<TreeEntry> {
    Some(TreeEntry {
        mode: FileMode::from_octal(mode)?,
        path: path_from_bytes(path),
        id: id.into(),
    })
}

/// Gives each side of each path its blob.
fn with_blobs(
    changed: Vec<ChangedPath<TreeEntry>>,
    mut blobs: BlobsByPath,
) -> Vec<ChangedPath<LoadedEntry>> {
    let mut load = |side, entry: TreeEntry| LoadedEntry {
        blob: blobs.remove(&(side, entry.path.clone())),
        entry,
    };
    let mut loaded = Vec::with_capacity(changed.len());
    for path in changed {
        loaded.push(ChangedPath {
            old: path.old.map(|entry| load(Side::Base, entry)),
            new: path.new.map(|entry| load(Side::Head, entry)),
        });
    }
    loaded
}

fn file_change(
    sides: ChangedPath<LoadedEntry>,
    held_back: &HashMap<&str, &Version>,
) -> Option<FileChange> {
    let old = sides.old.map(|old| old.into_version(None));
    let new = match (sides.new, &old) {
        (Some(new), _) => Some(new.into_version(old.as_ref())),
        // A file that was held back from the snapshot looks deleted to git.
        (None, Some(old)) => held_back.get(old.path.as_str()).copied().cloned(),
        (None, None) => None,
    };
    FileChange::between(old, new)
}

impl LoadedEntry {
    /// Decodes the content. `earlier` is the same file's version at the base.
    fn into_version(self, earlier: Option<&Version>) -> Version {
        let TreeEntry { path, mode, id } = self.entry;
        let content = match self.blob {
            Some(blob) => blob.into_content(&path, earlier),
            None => Content::Commit(id),
        };
        Version {
            path,
            mode,
            content,
        }
    }
}
