//! Turns two pinned trees into the files of a change, with at most four git processes.

use std::collections::{BTreeMap, HashMap};
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::command::{failure, fields};
use super::limits::SizeLimits;
use super::objects::Blob;
use super::repo::ObjectId;
use super::scope::PinnedTrees;
use crate::code::change::{Change, Content, FileChange, FileMode, Side, Version};
use crate::code::error::Result;
use crate::code::parallel::{into_map_on_cores, map_on_cores};
use crate::code::text::path_from_bytes;

/// One side of a line of `diff-tree --raw`.
struct Entry {
    path: String,
    mode: FileMode,
    id: String,
}

/// A changed path, at the base and at the head.
struct Pair {
    old: Option<Entry>,
    new: Option<Entry>,
}

impl Pair {
    fn sides(&self) -> impl Iterator<Item = (Side, &Entry)> {
        let old = self.old.iter().map(|entry| (Side::Base, entry));
        old.chain(self.new.iter().map(|entry| (Side::Head, entry)))
    }
}

impl PinnedTrees {
    /// Reads both sides of every changed path.
    pub fn read_change(&self, limits: SizeLimits) -> Result<Change> {
        let unpaired = self.list_changes("--no-renames")?;
        let added = unpaired.iter().filter(|pair| pair.old.is_none()).count();
        let deleted = unpaired.iter().filter(|pair| pair.new.is_none()).count();
        let most_renames = added.min(deleted);
        limits.check_files(unpaired.len() - most_renames + self.held_back.len())?;
        let (keys, ids): (Vec<_>, Vec<_>) = unpaired
            .iter()
            .flat_map(Pair::sides)
            .filter(|(_, entry)| entry.mode != FileMode::Submodule)
            .map(|(side, entry)| ((side, entry.path.clone()), entry.id.clone()))
            .unzip();
        // Renames change no blob, so they are found while the blobs are read.
        let (paired, blobs) = thread::scope(|scope| {
            // Finding them opens blobs, which a partial clone may lack; exact renames need none.
            let pair = || {
                self.list_changes("-M")
                    .or_else(|_| self.list_changes("-M100%"))
            };
            let pairing = (most_renames > 0).then(|| scope.spawn(pair));
            let blobs = self.read_blobs(&ids, limits);
            (
                pairing.map(|it| it.join().unwrap_or_else(|cause| resume_unwind(cause))),
                blobs,
            )
        });
        let pairs = paired.transpose()?.unwrap_or(unpaired);
        limits.check_files(pairs.len() + self.held_back.len())?;
        let mut blobs: BTreeMap<_, _> = keys.into_iter().zip(blobs?).collect();
        let mut with_blob = |side, entry: Option<Entry>| {
            let blob = blobs.remove(&(side, entry.as_ref()?.path.clone()));
            Some((entry?, blob))
        };
        let with_blobs =
            |Pair { old, new }| (with_blob(Side::Base, old), with_blob(Side::Head, new));
        let pairs: Vec<_> = pairs.into_iter().map(with_blobs).collect();
        let held_back: HashMap<&str, &Version> = self
            .held_back
            .iter()
            .map(|version| (version.path.as_str(), version))
            .collect();
        let mut files = into_map_on_cores(pairs, |(old, new)| {
            let old = old.map(|(entry, blob)| version(entry, blob, None));
            let new = new.map(|(entry, blob)| version(entry, blob, old.as_ref()));
            // A file held back from the snapshot shows up as a deletion, or not at all.
            let new = new.or_else(|| held_back.get(old.as_ref()?.path.as_str()).copied().cloned());
            FileChange::between(old, new)
        });
        files.extend(
            self.held_back
                .iter()
                .map(|new| FileChange::between(None, Some(new.clone()))),
        );
        let mut files: Vec<FileChange> = files.into_iter().flatten().collect();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by(|later, earlier| {
            later.path == earlier.path && held_back.contains_key(later.path.as_str())
        });
        for file in &mut files {
            file.is_filtered = self.filtered.withheld.contains(&file.path);
        }
        Ok(Change { files })
    }

    /// What the head is compared with.
    pub(super) fn start(&self) -> &ObjectId {
        self.before.as_ref().unwrap_or(&self.repo.empty_tree)
    }

    /// Unpacking is what git spends its time on, so two processes share it.
    fn read_blobs(&self, ids: &[String], limits: SizeLimits) -> Result<Vec<Blob>> {
        let total = AtomicU64::new(0);
        let read = |ids: &&[String]| {
            let mut blobs = Vec::with_capacity(ids.len());
            self.repo.each_blob(ids, limits.file_bytes, |blob| {
                let size = if let Blob::Bytes(bytes) = &blob {
                    bytes.len() as u64
                } else {
                    0
                };
                blobs.push(blob);
                limits.check_bytes(total.fetch_add(size, Ordering::Relaxed) + size)
            })?;
            Ok(blobs)
        };
        let (first, second) = ids.split_at(ids.len() / 2);
        let halves = map_on_cores(&[first, second], read)
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        Ok(halves.into_iter().flatten().collect())
    }

    fn list_changes(&self, renames: &str) -> Result<Vec<Pair>> {
        let call = self
            .repo
            .git
            .call("diff-tree -r -z --raw --no-abbrev -l2000 --ignore-submodules=none");
        let output = call
            .args([renames, self.start().as_str(), self.tree.as_str(), "--"])
            .args(&self.pathspecs)
            .bytes()?;
        parse_raw(&output)
            .ok_or_else(|| failure("diff-tree", "its output is not in the raw format"))
    }
}

fn parse_raw(output: &[u8]) -> Option<Vec<Pair>> {
    let (mut fields, mut pairs) = (fields(output), Vec::new());
    while let Some(header) = fields.next() {
        let words: Vec<&str> = str::from_utf8(header)
            .ok()?
            .strip_prefix(':')?
            .split(' ')
            .collect();
        let [old_mode, new_mode, old_id, new_id, status] = words[..] else {
            return None;
        };
        let old_path = fields.next()?;
        let new_path = if status.starts_with('R') {
            fields.next()?
        } else {
            old_path
        };
        let side = |mode, id: &str, path| {
            Some(Entry {
                mode: FileMode::from_octal(mode)?,
                path: path_from_bytes(path),
                id: id.into(),
            })
        };
        let (old, new) = (
            side(old_mode, old_id, old_path),
            side(new_mode, new_id, new_path),
        );
        pairs.push(Pair { old, new });
    }
    Some(pairs)
}

fn version(
    Entry { path, mode, id }: Entry,
    blob: Option<Blob>,
    earlier: Option<&Version>,
) -> Version {
    let content = blob.map_or(Content::Commit(id), |blob| {
        blob.into_content(&path, earlier)
    });
    Version {
        path,
        mode,
        content,
    }
}
