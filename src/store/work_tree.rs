//! Writes several files of the user's work tree together.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::below::{make_way_below, native_path};
use super::files::{cannot_use, draft};
use crate::code::error::Result;
use crate::process::platform;

/// A file's new content, ready to take its place.
struct PendingFile {
    place: PathBuf,
    new: NamedTempFile,
    /// A copy of what is there, if anything is.
    old: Option<NamedTempFile>,
}

/// Gives each path below `root` its content. If that fails for one, every file is left as it was.
pub fn write_all_or_none(root: &Path, contents: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let mut pending = Vec::new();
    for (path, bytes) in contents {
        let file = PendingFile::new(root, path, bytes);
        pending.push(file.map_err(cannot_use(&root.join(path)))?);
    }
    let mut written = Vec::new();
    for PendingFile { place, new, old } in pending {
        if let Err(failure) = new.persist(&place) {
            for (place, old) in written {
                put_back(place, old)?;
            }
            return Err(cannot_use(&place)(failure.error));
        }
        written.push((place, old));
    }
    Ok(())
}

impl PendingFile {
    fn new(root: &Path, path: &str, bytes: &[u8]) -> io::Result<Self> {
        let place = make_way_below(root, &native_path(path))?;
        let new = draft(&place, bytes)?;
        let mut old = None;
        if let Ok(found) = place.symlink_metadata() {
            let copy = old.insert(draft(&place, &fs::read(&place)?)?);
            copy.as_file().set_permissions(found.permissions())?;
            new.as_file().set_permissions(found.permissions())?;
        } else if bytes.starts_with(b"#!") {
            platform::allow_running(new.as_file())?;
        }
        new.as_file().sync_data()?;
        Ok(Self { place, new, old })
    }
}

fn put_back(place: PathBuf, old: Option<NamedTempFile>) -> Result<()> {
    let restored = match old {
        Some(old) => old
            .persist(&place)
            .map(drop)
            .map_err(|failure| failure.error),
        None => fs::remove_file(&place),
    };
    restored.map_err(cannot_use(&place))
}
