//! Turns two pinned trees into the files of a change, with at most four git processes.

use std::collections::HashMap;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use super::Pinned;
use super::command::{failure, fields};
use super::objects::Blob;
use crate::change::{Change, Content, FileChange, Mode, Version, path_from_bytes};
use crate::error::{Error, Result};
use crate::util::{bytes_in_words, into_map_on_cores, map_on_cores};

/// How much a change may hold.
#[derive(Debug, Clone, Copy)]
pub struct SizeLimits {
    pub file_bytes: u64,
    pub change_bytes: u64,
    pub change_files: usize,
}

impl SizeLimits {
    pub fn check_files(self, files: usize) -> Result<()> {
        if files <= self.change_files {
            return Ok(());
        }
        let cause = format!(
            "the change has at least {files} files, and the limit is {}",
            self.change_files
        );
        Err(too_large(cause, "change_files"))
    }

    pub fn check_bytes(self, bytes: u64) -> Result<()> {
        if bytes <= self.change_bytes {
            return Ok(());
        }
        let cause = format!("the change holds more than {}", bytes_in_words(self.change_bytes));
        Err(too_large(cause, "change_bytes"))
    }
}

fn too_large(cause: String, key: &str) -> Error {
    Error::new(
        cause,
        format!(
            "review a part of it with `-- PATH…`, or raise `limits.{key}` in the configuration"
        ),
    )
}

/// One side of a line of `diff-tree --raw`.
struct Entry {
    path: String,
    mode: Mode,
    id: String,
}

impl Pinned {
    /// Reads both sides of every changed path.
    pub fn read_change(&self, limits: SizeLimits) -> Result<Change> {
        let unpaired = self.list_changes("--no-renames")?;
        let lacking = |side: usize| unpaired.iter().filter(|pair| pair[side].is_none()).count();
        let most_renames = lacking(0).min(lacking(1));
        limits.check_files(unpaired.len() - most_renames + self.held_back.len())?;

        let entries = unpaired.iter().flat_map(|pair| pair.iter().enumerate());
        let (keys, ids): (Vec<_>, Vec<_>) = entries
            .filter_map(|(side, entry)| Some((side, entry.as_ref()?)))
            .filter(|(_, entry)| entry.mode != Mode::Submodule)
            .map(|(side, entry)| ((side, entry.path.clone()), entry.id.clone()))
            .unzip();
        // Renames change no blob, so they are found while the blobs are read.
        let (paired, blobs) = thread::scope(|scope| {
            // Finding them opens blobs, which a partial clone may lack; exact renames need none.
            let pair = || self.list_changes("-M").or_else(|_| self.list_changes("-M100%"));
            let pairing = (most_renames > 0).then(|| scope.spawn(pair));
            let blobs = self.read_blobs(&ids, limits);
            (pairing.map(|it| it.join().unwrap_or_else(|cause| resume_unwind(cause))), blobs)
        });
        let pairs = paired.transpose()?.unwrap_or(unpaired);
        limits.check_files(pairs.len() + self.held_back.len())?;

        let mut blobs: HashMap<_, _> = keys.into_iter().zip(blobs?).collect();
        let mut with_blob = |side: usize, entry: Option<Entry>| {
            let blob = blobs.remove(&(side, entry.as_ref()?.path.clone()));
            Some((entry?, blob))
        };
        let pairs: Vec<_> =
            pairs.into_iter().map(|[old, new]| [with_blob(0, old), with_blob(1, new)]).collect();
        let held_back: HashMap<&str, &Version> =
            self.held_back.iter().map(|version| (version.path.as_str(), version)).collect();
        let mut files = into_map_on_cores(pairs, |[old, new]| {
            let old = old.map(|(entry, blob)| version(entry, blob, None));
            let new = new.map(|(entry, blob)| version(entry, blob, old.as_ref()));
            // A file held back from the snapshot shows up as a deletion, or not at all.
            let new = new.or_else(|| held_back.get(old.as_ref()?.path.as_str()).copied().cloned());
            FileChange::between(old, new)
        });
        files.extend(self.held_back.iter().map(|new| FileChange::between(None, Some(new.clone()))));
        let mut files: Vec<FileChange> = files.into_iter().flatten().collect();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by(|later, earlier| {
            later.path == earlier.path && held_back.contains_key(later.path.as_str())
        });
        Ok(Change { files })
    }

    /// Unpacking is what git spends its time on, so two processes share it.
    fn read_blobs(&self, ids: &[String], limits: SizeLimits) -> Result<Vec<Blob>> {
        let total = AtomicU64::new(0);
        let read = |ids: &&[String]| {
            let mut blobs = Vec::with_capacity(ids.len());
            self.repo.each_blob(ids, limits.file_bytes, |blob| {
                let size = if let Blob::Bytes(bytes) = &blob { bytes.len() as u64 } else { 0 };
                blobs.push(blob);
                limits.check_bytes(total.fetch_add(size, Ordering::Relaxed) + size)
            })?;
            Ok(blobs)
        };
        let (first, second) = ids.split_at(ids.len() / 2);
        let halves =
            map_on_cores(&[first, second], read).into_iter().collect::<Result<Vec<_>>>()?;
        Ok(halves.into_iter().flatten().collect())
    }

    fn list_changes(&self, renames: &str) -> Result<Vec<[Option<Entry>; 2]>> {
        let base = self.base.as_ref().unwrap_or(&self.repo.empty_tree);
        let call =
            self.repo.git.call("diff-tree -r -z --raw --no-abbrev -l2000 --ignore-submodules=none");
        let output = call
            .args([renames, base.as_str(), self.tree.as_str(), "--"])
            .args(&self.pathspecs)
            .bytes()?;
        parse_raw(&output)
            .ok_or_else(|| failure("diff-tree", "its output is not in the raw format"))
    }
}

fn parse_raw(output: &[u8]) -> Option<Vec<[Option<Entry>; 2]>> {
    let (mut fields, mut pairs) = (fields(output), Vec::new());
    while let Some(header) = fields.next() {
        let words: Vec<&str> = str::from_utf8(header).ok()?.strip_prefix(':')?.split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = words[..] else { return None };
        let old_path = fields.next()?;
        let new_path = if status.starts_with('R') { fields.next()? } else { old_path };
        let side = |mode, id: &str, path| {
            Some(Entry {
                mode: Mode::from_octal(mode)?,
                path: path_from_bytes(path),
                id: id.into(),
            })
        };
        pairs.push([side(old_mode, old_id, old_path), side(new_mode, new_id, new_path)]);
    }
    Some(pairs)
}

fn version(
    Entry { path, mode, id }: Entry,
    blob: Option<Blob>,
    earlier: Option<&Version>,
) -> Version {
    let content = blob.map_or(Content::Commit(id), |blob| blob.into_content(&path, earlier));
    Version { path, mode, content }
}
