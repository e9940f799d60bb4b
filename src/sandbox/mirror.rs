//! Makes one folder the same as another, by copying only what differs.
//!
//! A run can do anything to its scratch copy, even set a file's time back. But it cannot set back the
//! time at which the file's metadata changed. So a file that has not changed since the last mirroring
//! is known without reading it. That clock is coarse, so a change in the same tick counts as a later one.
//! Times are copied too, so a build tool sees nothing to rebuild.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::code::parallel::map_on_cores;
use crate::process::platform;
use crate::store::remove_all;

/// Makes `copy` the same as `original`. They were last the same at `synced_at`. Symlinks are copied as
/// such, and sockets and devices are left out.
pub(super) fn mirror(original: &Path, copy: &Path, synced_at: SystemTime) -> io::Result<()> {
    fs::create_dir_all(copy)?;
    // The folders of one depth are done side by side.
    let mut folders = vec![PathBuf::new()];
    while !folders.is_empty() {
        let results = map_on_cores(&folders, |folder| {
            mirror_folder(&original.join(folder), &copy.join(folder), synced_at)
        });
        let mut deeper = Vec::new();
        for (folder, names) in folders.iter().zip(results) {
            deeper.extend(names?.iter().map(|name| folder.join(name)));
        }
        folders = deeper;
    }
    Ok(())
}

/// Mirrors what is directly in a folder, and gives the names of its subfolders.
fn mirror_folder(original: &Path, copy: &Path, synced_at: SystemTime) -> io::Result<Vec<OsString>> {
    if platform::changed_at(&copy.metadata()?) >= synced_at {
        platform::keep_to_owner(copy)?;
    }
    let mut in_copy = entries(copy)?;
    let mut subfolders = Vec::new();
    for (name, wanted) in entries(original)? {
        let found = in_copy.remove(&name);
        if !found
            .as_ref()
            .is_some_and(|found| is_same(&wanted, found, synced_at))
        {
            let place = copy.join(&name);
            if found.is_some() {
                remove_all(&place)?;
            }
            copy_entry(&original.join(&name), &wanted, &place)?;
        }
        if wanted.is_dir() {
            subfolders.push(name);
        }
    }
    for name in in_copy.keys() {
        remove_all(&copy.join(name))?;
    }
    Ok(subfolders)
}

fn entries(folder: &Path) -> io::Result<BTreeMap<OsString, Metadata>> {
    let mut entries = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.insert(entry.file_name(), entry.metadata()?);
    }
    Ok(entries)
}

/// Whether an entry of the copy can stay. A folder can, since its content is looked at by itself.
fn is_same(original: &Metadata, copy: &Metadata, synced_at: SystemTime) -> bool {
    if original.file_type() != copy.file_type() {
        return false;
    }
    if original.is_dir() {
        return true;
    }
    let latest_change = platform::changed_at(original).max(platform::changed_at(copy));
    // A file in a folder that was renamed has not changed, and yet is another file.
    let has_same_time = original.is_symlink() || original.modified().ok() == copy.modified().ok();
    latest_change < synced_at && has_same_time && original.len() == copy.len()
}

fn copy_entry(original: &Path, metadata: &Metadata, place: &Path) -> io::Result<()> {
    if metadata.is_dir() {
        fs::create_dir(place)?;
    } else if metadata.is_symlink() {
        platform::symlink(&fs::read_link(original)?, place)?;
    } else if metadata.is_file() {
        fs::copy(original, place)?;
        // Windows lets only a writer set the time, and a read-only file has no writer.
        let file = File::options()
            .write(true)
            .open(place)
            .or_else(|_| File::open(place))?;
        file.set_modified(metadata.modified()?)?;
    }
    Ok(())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {

    use super::*;

    #[test]
    fn whatever_a_run_did_is_undone() {
        let scratch = tempfile::tempdir().unwrap();
        let [original, copy, outside] = ["a", "b", "c"].map(|name| scratch.path().join(name));
        for path in ["edited", "gone", "kept", "linked/file", "locked/file"] {
            fs::create_dir_all(original.join(path).parent().unwrap()).unwrap();
            fs::write(original.join(path), "right").unwrap();
        }
        mirror(&original, &copy, SystemTime::UNIX_EPOCH).unwrap();
        let kept = platform::changed_at(&copy.join("kept").metadata().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(50));
        fs::create_dir(&outside).unwrap();
        let synced_at = outside.metadata().unwrap().modified().unwrap();

        let damage = "printf wrong > edited; touch -r ../a/edited edited; rm gone; \
            rm -r linked; ln -s ../c linked; mkdir -p new/deep; chmod 0 locked new";
        assert!(
            platform::shell(damage)
                .current_dir(&copy)
                .status()
                .unwrap()
                .success()
        );
        mirror(&original, &copy, synced_at).unwrap();

        for path in ["edited", "gone", "linked/file", "locked/file"] {
            assert_eq!(
                fs::read_to_string(copy.join(path)).unwrap(),
                "right",
                "{path}"
            );
        }
        assert!(!copy.join("new").exists());
        assert!(entries(&outside).unwrap().is_empty());
        assert_eq!(
            platform::changed_at(&copy.join("kept").metadata().unwrap()),
            kept
        );
    }
}
