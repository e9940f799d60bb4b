//! How each part of the store reads, writes and locks a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::code::error::{Error, Result};

/// The file with which a folder of ours keeps itself out of git.
pub(super) const IGNORE_FILE: &str = ".gitignore";

/// The one field that every format of every stored file has.
#[derive(Deserialize)]
struct FormatField {
    format: u32,
}

/// Whether anything is there, if only a link to nothing.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Words a failure to read or write `path`, for `map_err`.
pub fn cannot_use(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let cause = format!("cannot use {}: {error}", path.display());
        Error::system(cause, "check its permissions and the free space").with_source(error)
    }
}

/// Reads a JSON file of this `format` or an earlier one. `None` if there is no such file. A later
/// release's format is refused, never guessed at.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    let cannot_read = |cause: &str, help: &str| {
        Error::system(format!("cannot read {}: {cause}", path.display()), help)
    };
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if is_absent(&error) => return Ok(None),
        Err(error) => {
            let help = "check its permissions";
            return Err(cannot_read(&error.to_string(), help).with_source(error));
        }
    };
    if format_of(&bytes).is_some_and(|found| found > format) {
        return Err(cannot_read("a later release wrote it", "upgrade Proofmark"));
    }
    serde_json::from_slice(&bytes).map_err(|error| {
        cannot_read(&error.to_string(), "it is damaged: repair or delete it").with_source(error)
    })
}

/// The `format` number of a stored file. `None` if it is too damaged to have one.
pub(super) fn format_of(bytes: &[u8]) -> Option<u32> {
    let field: FormatField = serde_json::from_slice(bytes).ok()?;
    Some(field.format)
}

/// The path of everything directly in a folder. A folder that is not there is empty.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.map(|entry| Ok(entry?.path())).collect(),
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// The paths that a review must leave out because we write them. That is the whole folder, unless
/// it also holds files that are not ours.
pub(super) fn outputs_in(folder: &Path, is_ours: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let files = files_in(folder).unwrap_or_default();
    let (ours, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| is_ours(path));
    if others.iter().all(|path| path.ends_with(IGNORE_FILE)) {
        vec![folder.into()]
    } else {
        ours
    }
}

/// Whether an error only says that there is nothing at a path.
pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Replaces a file so that a reader sees the old one or the new one, and never part of either.
pub(super) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let file = draft(path, content)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Writes JSON on one line, atomically.
pub(super) fn write_json(path: &Path, content: &impl Serialize) -> io::Result<()> {
    write_atomically(path, &serde_json::to_vec(content)?)
}

/// Writes indented JSON, atomically.
pub(super) fn write_pretty_json(path: &Path, content: &impl Serialize) -> io::Result<()> {
    write_atomically(path, &serde_json::to_vec_pretty(content)?)
}

/// Writes a temporary file beside `path`, ready to take its name.
pub(super) fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = create_folder_of(path)?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.write_all(content)?;
    Ok(file)
}

/// Opens a file that exists only to be locked, and makes it if need be. It is not locked yet.
pub(super) fn open_lock_file(path: &Path) -> io::Result<File> {
    create_folder_of(path)?;
    File::options().create(true).append(true).open(path)
}

/// Locks a file without waiting. `None` while another holds it.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = open_lock_file(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Makes the folder that `path` is in, and returns it.
fn create_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    Ok(folder)
}
