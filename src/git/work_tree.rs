//! The one place that looks at the work tree. It never follows a symlink.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path};

use crate::code::text::Text;

/// What is at `path` under `root`, or `None` if nothing is, or the way there leaves the tree.
pub(super) fn metadata(root: &Path, path: &Path) -> io::Result<Option<Metadata>> {
    let mut place = root.to_owned();
    let mut found: Option<Metadata> = None;
    for part in path.components() {
        if !matches!(part, Component::Normal(_)) || found.is_some_and(|parent| !parent.is_dir()) {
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
    Ok(Text::decode(
        fs::read_link(root.join(path))?
            .into_os_string()
            .into_encoded_bytes(),
    ))
}
