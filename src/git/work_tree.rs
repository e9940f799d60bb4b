//! Looks at the work tree without ever following a symlink.
//!
//! A change can add a symlink that leads to the user's private files. So a path is walked one part
//! at a time, and one that passes through a symlink or holds `..` leads to nothing.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::code::error::Error;
use crate::code::text::{Text, path_to_bytes};
use crate::process::platform;

/// What is at `path` under `root`, or `None` if nothing is, or the way there leaves the tree.
pub(super) fn metadata(root: &Path, path: &Path) -> io::Result<Option<Metadata>> {
    let mut place = root.to_owned();
    let mut found: Option<Metadata> = None;
    for part in path.components() {
        let is_under_non_folder = found.is_some_and(|parent| !parent.is_dir());
        if is_under_non_folder || !matches!(part, Component::Normal(_)) {
            return Ok(None);
        }
        place.push(part);
        found = match fs::symlink_metadata(&place) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => Some(other?),
        };
    }
    Ok(found)
}

/// The names in a folder; none if there is no such folder.
pub(super) fn names(root: &Path, folder: &Path) -> io::Result<Vec<OsString>> {
    if folder != "" && !metadata(root, folder)?.is_some_and(|found| found.is_dir()) {
        return Ok(Vec::new());
    }
    fs::read_dir(root.join(folder))?
        .map(|entry| Ok(entry?.file_name()))
        .collect()
}

/// The text of a regular file of at most `max_bytes`.
pub(super) fn text(root: &Path, path: &Path, max_bytes: u64) -> io::Result<Option<Text>> {
    match metadata(root, path)? {
        Some(file) if file.is_file() && file.len() <= max_bytes => {
            Ok(Some(Text::decode(fs::read(root.join(path))?)))
        }
        _ => Ok(None),
    }
}

/// The name that a symlink holds.
pub(super) fn link_target(root: &Path, path: &Path) -> io::Result<Text> {
    let target = fs::read_link(root.join(path))?;
    Ok(Text::decode(target.into_os_string().into_encoded_bytes()))
}

/// A path of the change, as the operating system takes it.
pub(super) fn os_path(path: &str) -> PathBuf {
    platform::path_of(&path_to_bytes(path))
}

/// The error for a file that exists but cannot be read.
pub(super) fn unreadable(path: &str, error: io::Error) -> Error {
    Error::system(
        format!("cannot read {path}: {error}"),
        "check its permissions",
    )
    .with_source(error)
}
