//! One side of a change on disk: its files with what the setup made of them, and a scratch copy.
//!
//! A side that an earlier review left is brought up to date. It starts afresh if a manifest differs, so
//! that no dependency lingers that the change has dropped.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::mirror::mirror;
use super::setup_inputs::SetupInputs;
use super::workspace::RunFolder;
use crate::code::change::{FileMode, is_lock_file};
use crate::code::error::Result;
use crate::code::text::folders_holding;
use crate::git::{TreeEntry, TreeFiles};
use crate::process::platform;
use crate::store::{
    cannot_use, create_below, make_way_below, native_path, place_below, remove_all,
};
use crate::triage::is_manifest;

/// The folder of the head or of the base.
pub(super) struct SideFolder {
    top: PathBuf,
    /// The side as the setup left it. Nothing but the setup runs here.
    pub prepared: RunFolder,
    /// The copy in which everything else runs.
    pub scratch: RunFolder,
    state: SideState,
}

/// What the prepared folder holds. It is on disk only while that is whole.
#[derive(Default, Serialize, Deserialize)]
struct SideState {
    /// A digest of all that shaped the setup, besides the files.
    key: String,
    /// The mode and the id of each file, by its path.
    files: BTreeMap<String, String>,
    inputs: SetupInputs,
}

/// What is left to do for a side whose files are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SideProgress {
    /// All of it, since the folder was empty.
    Fresh,
    /// The setup must run again, since a file that it reads has changed.
    Stale,
    Ready,
}

impl SideFolder {
    /// The side in this folder, as far as an earlier review has left one with the same `key`.
    pub fn open(top: PathBuf, key: String) -> Self {
        let saved = fs::read(state_file(&top)).unwrap_or_default();
        let state = match serde_json::from_slice::<SideState>(&saved) {
            Ok(state) if state.key == key => state,
            _ => SideState {
                key,
                ..SideState::default()
            },
        };
        Self {
            prepared: RunFolder(top.join("prepared")),
            scratch: RunFolder(top.join("scratch")),
            top,
            state,
        }
    }

    /// Makes the prepared tree hold those of the files that are `shown`.
    pub fn write_files(
        &mut self,
        files: &TreeFiles,
        is_shown: impl Fn(&str) -> bool,
    ) -> Result<SideProgress> {
        let mut wanted = BTreeMap::new();
        for entry in files.entries().filter(|entry| is_shown(&entry.path)) {
            wanted.insert(
                entry.path.clone(),
                format!("{} {}", entry.mode.in_key(), entry.id),
            );
        }
        let progress = self.progress_towards(&wanted);
        self.clear_for(&wanted, progress)
            .map_err(cannot_use(&self.top))?;

        let tree = self.prepared.tree();
        let old = &self.state.files;
        let is_new = |entry: &TreeEntry| {
            wanted
                .get(&entry.path)
                .is_some_and(|it| old.get(&entry.path) != Some(it))
        };
        files.read(is_new, &mut |entry, content| {
            write_entry(&tree, entry, content)
                .map_err(|error| io::Error::other(cannot_use(&tree.join(&entry.path))(error)))
        })?;
        self.state.files = wanted;
        Ok(progress)
    }

    /// Calls `setup` for the prepared folder, and notes which files it reads.
    pub fn set_up<T>(&mut self, setup: impl FnOnce(&RunFolder) -> T) -> T {
        let files: Vec<&str> = self.state.files.keys().map(String::as_str).collect();
        let prepared = &self.prepared;
        self.state
            .inputs
            .watch(&prepared.tree(), &files, || setup(prepared))
    }

    /// Records that the prepared folder is whole.
    pub fn save(&self) -> io::Result<()> {
        self.prepared.create()?;
        fs::write(state_file(&self.top), serde_json::to_vec(&self.state)?)
    }

    /// Whether to write a file at this path may change what the setup makes.
    pub fn is_setup_input(&self, path: &str) -> bool {
        if self.state.files.contains_key(path) {
            self.state.inputs.has_file(path)
        } else {
            self.state.inputs.would_find(path)
        }
    }

    /// Makes the scratch copy the same as the prepared side.
    pub fn reset_scratch(&self) -> io::Result<()> {
        mirror(&self.prepared.0, &self.scratch.0, self.synced_at())?;
        // The time is taken from a file, since files have a coarser clock than programs.
        fs::write(self.stamp_file(), "synced")
    }

    /// Writes a file in the scratch copy. It can be run if it is a script, or replaces a file that could.
    pub fn write_in_scratch(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let (tree, path) = (self.scratch.tree(), native_path(path));
        let is_program = bytes.starts_with(b"#!") || platform::is_program(&tree.join(&path));
        create_below(&tree, &path, is_program)?.write_all(bytes)
    }

    /// The first of the side's own files that a run has changed or removed in the scratch copy. Lock files
    /// do not count, as build tools rewrite them.
    pub fn edited_file(&self, is_exempt: impl Fn(&str) -> bool) -> Option<&str> {
        let synced_at = self.synced_at();
        let (prepared, scratch) = (self.prepared.tree(), self.scratch.tree());
        let is_edited = |path: &str| {
            let path = native_path(path);
            let (original, copy) = (prepared.join(&path), scratch.join(&path));
            match copy.symlink_metadata() {
                Ok(found) if platform::changed_at(&found) < synced_at => false,
                _ => !has_same_content(&original, &copy),
            }
        };
        let mut paths = self.state.files.keys().map(String::as_str);
        paths.find(|path| is_edited(path) && !is_exempt(path) && !is_lock_file(path))
    }

    /// How much a side that is to hold these files can keep of what is there.
    fn progress_towards(&self, wanted: &BTreeMap<String, String>) -> SideProgress {
        let differing = differing_paths(&self.state.files, wanted);
        let has_new_manifest = differing
            .iter()
            .any(|it| is_manifest(it) || is_lock_file(it));
        if self.state.files.is_empty() || has_new_manifest || !self.prepared.tree().is_dir() {
            SideProgress::Fresh
        } else if differing.iter().any(|path| self.is_setup_input(path)) {
            SideProgress::Stale
        } else {
            SideProgress::Ready
        }
    }

    /// Removes whatever of the prepared side must not stay.
    fn clear_for(
        &mut self,
        wanted: &BTreeMap<String, String>,
        progress: SideProgress,
    ) -> io::Result<()> {
        remove_all(&state_file(&self.top))?;
        if progress == SideProgress::Fresh {
            self.state.files.clear();
            self.state.inputs = SetupInputs::default();
            remove_all(&self.top)?;
        }
        let old = &self.state.files;
        let folders = |files| folders_holding(BTreeMap::keys(files).map(String::as_str));
        let (old_folders, new_folders) = (folders(old), folders(wanted));
        let mut gone = differing_paths(old, wanted);
        gone.extend(old_folders.difference(&new_folders));
        for path in gone {
            if let Ok(place) = place_below(&self.prepared.tree(), &native_path(path)) {
                remove_all(&place)?;
            }
        }
        self.prepared.create()
    }

    /// When the scratch copy was last the same as the prepared side.
    fn synced_at(&self) -> SystemTime {
        let stamp = self
            .stamp_file()
            .metadata()
            .and_then(|file| file.modified());
        stamp.unwrap_or(SystemTime::UNIX_EPOCH)
    }

    fn stamp_file(&self) -> PathBuf {
        self.top.join("stamp")
    }
}

fn state_file(top: &Path) -> PathBuf {
    top.join("state.json")
}

/// The paths that only one listing has, or that have another content in each.
fn differing_paths<'a>(
    old: &'a BTreeMap<String, String>,
    new: &'a BTreeMap<String, String>,
) -> BTreeSet<&'a str> {
    let paths = old.keys().chain(new.keys()).map(String::as_str);
    paths
        .filter(|&path| old.get(path) != new.get(path))
        .collect()
}

fn write_entry(tree: &Path, entry: &TreeEntry, content: &mut dyn BufRead) -> io::Result<()> {
    let path = native_path(&entry.path);
    if entry.mode == FileMode::Symlink {
        let mut target = Vec::new();
        content.read_to_end(&mut target)?;
        return platform::symlink(&platform::path_of(&target), &make_way_below(tree, &path)?);
    }
    let mut file = create_below(tree, &path, entry.mode == FileMode::Executable)?;
    io::copy(content, &mut file).map(drop)
}

/// Whether two paths are alike: both absent, both folders, links to one target, or files of the same bytes.
fn has_same_content(one: &Path, other: &Path) -> bool {
    match (one.symlink_metadata(), other.symlink_metadata()) {
        (Err(_), Err(_)) => true,
        (Ok(first), Ok(second)) if first.is_file() && second.is_file() => {
            first.len() == second.len() && fs::read(one).ok() == fs::read(other).ok()
        }
        (Ok(first), Ok(second)) => {
            first.file_type() == second.file_type()
                && one.read_link().ok() == other.read_link().ok()
        }
        _ => false,
    }
}
