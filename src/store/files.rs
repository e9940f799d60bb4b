//! How each part of the store reads, writes and locks a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::code::error::{Error, Result};

pub(super) const IGNORE_FILE: &str = ".gitignore";

/// Whether anything is there, if only a link to nothing.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn cannot_use(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let cause = format!("cannot use {}: {error}", path.display());
        Error::usage(cause, "check its permissions and the free space")
    }
}

/// `None` if there is no such file. A later release's format is refused, never guessed at.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let unreadable = |cause: String, help| {
        Error::usage(format!("cannot read {}: {cause}", path.display()), help)
    };
    let bytes = match fs::read(path) {
        Err(error) if is_absent(&error) => return Ok(None),
        read => read.map_err(|error| unreadable(error.to_string(), "check its permissions"))?,
    };
    if serde_json::from_slice(&bytes).is_ok_and(|version: Version| version.format > format) {
        return Err(unreadable(
            "a later release wrote it".into(),
            "upgrade Proofmark",
        ));
    }
    serde_json::from_slice(&bytes)
        .map_err(|error| unreadable(error.to_string(), "it is damaged: repair or delete it"))
}

pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}

/// What a review leaves out of a folder that we write to. If it holds other files, that is only ours.
pub(super) fn outputs_in(folder: &Path, is_ours: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let files = files_in(folder).unwrap_or_default();
    let (ours, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| is_ours(path));
    if others.iter().all(|path| path.ends_with(IGNORE_FILE)) {
        vec![folder.into()]
    } else {
        ours
    }
}

pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// A reader sees the old file or the new one, and never part of either.
pub(super) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let file = draft(path, content)?;
    file.as_file().sync_data()?;
    file.persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

pub(super) fn write_json(path: &Path, content: &impl Serialize) -> io::Result<()> {
    write_atomically(path, &serde_json::to_vec(content)?)
}

/// A temporary file beside `path`, ready to take its name.
pub(super) fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let mut file =
        tempfile::Builder::new().make_in(made_folder_of(path)?, |name| File::create_new(name))?;
    file.write_all(content)?;
    Ok(file)
}

/// The file whose lock stands for something. It is not locked yet.
pub(super) fn lock_file(path: &Path) -> io::Result<File> {
    made_folder_of(path)?;
    File::options().create(true).append(true).open(path)
}

/// `None` while another holds it.
pub(super) fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = lock_file(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn made_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map(|()| folder)
}
