//! Writes below a folder whose content is not trusted, so that no symlink there leads a write out of it.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::code::text::path_to_bytes;
use crate::process::platform;

/// A path from git, as this system spells it.
pub fn native_path(path: &str) -> PathBuf {
    platform::path_of(&path_to_bytes(path))
}

/// The place of `path` below `root`, if only real folders lead there. It need not exist.
pub fn place_below(root: &Path, path: &Path) -> io::Result<PathBuf> {
    walk_below(root, path, |folder| match folder.symlink_metadata() {
        Ok(found) if !found.is_dir() => Err(io::ErrorKind::NotADirectory.into()),
        _ => Ok(()),
    })
}

/// The same place, after making the folders that lead there.
pub fn make_way_below(root: &Path, path: &Path) -> io::Result<PathBuf> {
    walk_below(root, path, |folder| {
        let is_folder = || folder.symlink_metadata().is_ok_and(|found| found.is_dir());
        // Another thread may make the folder in between.
        if !is_folder()
            && let Err(error) = fs::create_dir(folder)
            && !is_folder()
        {
            return Err(error);
        }
        Ok(())
    })
}

/// Creates an empty file below `root`, in place of any file or symlink that is there.
pub fn create_below(root: &Path, path: &Path, is_executable: bool) -> io::Result<File> {
    let place = make_way_below(root, path)?;
    if place.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        fs::remove_file(&place)?;
    }
    let mut options = File::options();
    if is_executable {
        platform::make_executable(&mut options);
    }
    options.write(true).create_new(true).open(place)
}

/// Removes whatever is at a path, if anything is, even a folder that is marked read-only.
pub fn remove_all(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(found) if !found.is_dir() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            unlock_folders(path)?;
            fs::remove_dir_all(path)
        }),
    }
}

fn unlock_folders(top: &Path) -> io::Result<()> {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        platform::keep_to_owner(&folder)?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    Ok(())
}

/// Joins the two paths, and calls `visit` for each folder on the way.
fn walk_below(
    root: &Path,
    path: &Path,
    visit: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let mut place = root.to_owned();
    for (depth, component) in path.components().enumerate() {
        let Component::Normal(name) = component else {
            return Err(io::ErrorKind::InvalidFilename.into());
        };
        if depth > 0 {
            visit(&place)?;
        }
        place.push(name);
    }
    if place == root {
        return Err(io::ErrorKind::InvalidFilename.into());
    }
    Ok(place)
}
