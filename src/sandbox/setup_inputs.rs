//! Learns which files a setup command reads, and so when it must run again.
//!
//! A command that only installs reads the manifests, and one that builds reads the source too. The
//! two are told apart by the files' access times. Where the file system keeps none, every file counts.

use std::collections::BTreeSet;
use std::fs::{File, FileTimes};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::code::text::{folder_of, folders_holding};
use crate::store::{native_path, place_below};

/// The access time that marks a file as unread. It is older than any file, so the next read moves it.
const UNREAD: Duration = Duration::from_secs(86_400);

/// The files that a setup has read, and the folders that it has listed. Each folder ends in `/`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct SetupInputs {
    paths: BTreeSet<String>,
    /// Whether reads could not be seen.
    is_unknown: bool,
}

impl SetupInputs {
    /// Calls `run`, and adds what it reads of these files in `tree`. What earlier runs read stays, since
    /// a second build skips the files that have not changed.
    pub fn watch<T>(&mut self, tree: &Path, files: &[&str], run: impl FnOnce() -> T) -> T {
        let mut paths: Vec<&str> = files.to_vec();
        paths.extend(folders_holding(files.iter().copied()));
        self.is_unknown |= !keeps_access_times(tree).unwrap_or(false);
        for path in &paths {
            // What cannot be marked, as a symlink cannot, will count as read.
            let _ = mark_unread(tree, path);
        }
        let result = run();
        let read = paths.into_iter().filter(|path| !is_unread(tree, path));
        self.paths.extend(read.map(String::from));
        result
    }

    /// Whether an edit of this file may change what the setup makes.
    pub fn has_file(&self, path: &str) -> bool {
        self.is_unknown || self.paths.contains(path)
    }

    /// Whether a new file at this path may change what the setup makes.
    pub fn would_find(&self, path: &str) -> bool {
        let mut folders = folders_holding([path].into_iter());
        // Nearly every tool lists the root, and few go on into every folder there.
        if !folder_of(path).is_empty() {
            folders.remove("");
        }
        self.is_unknown || folders.iter().any(|&folder| self.paths.contains(folder))
    }
}

/// Tries whether a read in this folder moves the access time.
fn keeps_access_times(tree: &Path) -> io::Result<bool> {
    mark_unread(tree, "")?;
    tree.read_dir()?.next();
    Ok(!is_unread(tree, ""))
}

fn mark_unread(tree: &Path, path: &str) -> io::Result<()> {
    let place = match path {
        "" => tree.to_owned(),
        _ => place_below(tree, &native_path(path))?,
    };
    let found = place.symlink_metadata()?;
    if found.is_file() || found.is_dir() {
        let times = FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH + UNREAD);
        File::open(place)?.set_times(times)?;
    }
    Ok(())
}

fn is_unread(tree: &Path, path: &str) -> bool {
    let found = tree.join(native_path(path)).symlink_metadata();
    let accessed = found.and_then(|found| found.accessed());
    accessed.is_ok_and(|time| time == SystemTime::UNIX_EPOCH + UNREAD)
}
