//! The temporary folders that take all that a review makes git write.
//!
//! A snapshot or a merge needs new objects and an index. The objects go to a scratch object folder,
//! which borrows the real one through `info/alternates`, and the index is a copy. So the user's
//! repository is only read, and all that was made is removed with the [`Repo`].

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::command::{Git, failure};
use super::repo::Repo;
use crate::code::error::{Error, Result};
use crate::process::{Cancel, platform};

/// The author and committer of commits that are made in a scratch folder, where the user may have
/// no identity.
pub(super) const SCRATCH_IDENTITY: &[(&str, &str)] = &[
    ("GIT_AUTHOR_NAME", "Proofmark"),
    ("GIT_AUTHOR_EMAIL", "proofmark@invalid"),
    ("GIT_COMMITTER_NAME", "Proofmark"),
    ("GIT_COMMITTER_EMAIL", "proofmark@invalid"),
];

impl Repo {
    /// An empty, temporary repository around a plain folder, so that it can be read like any other.
    pub(super) fn around(folder: &Path, cancel: &Cancel) -> Result<Self> {
        let scratch = scratch_folder()?;
        let git = Git::new(folder, cancel).without_locators();
        git.call("init --quiet --bare --template=")
            .arg(scratch.path())
            .bytes()?;
        let git = git
            .with("GIT_DIR", scratch.path())
            .with("GIT_WORK_TREE", folder);
        let mut repo = Self::open(git)?.ok_or_else(|| failure("init", "it made no repository"))?;
        repo.scratch.push(scratch);
        repo.common_dir = None;
        Ok(repo)
    }

    /// Has new objects written under a scratch folder, which it returns. The old ones stay in reach.
    pub(super) fn use_scratch_objects(&mut self) -> Result<PathBuf> {
        let scratch = scratch_folder()?;
        let folder = scratch.path().to_owned();
        let objects = folder.join("objects");
        let borrowed = self.objects.as_os_str().as_encoded_bytes();
        fs::create_dir_all(objects.join("info")).map_err(scratch_error)?;
        fs::write(objects.join("info/alternates"), borrowed).map_err(scratch_error)?;
        self.scratch.push(scratch);
        self.git = self.git.clone().with("GIT_OBJECT_DIRECTORY", &objects);
        self.objects = objects;
        Ok(folder)
    }

    /// Copies the user's index into a scratch folder, and returns the path of the copy.
    pub(super) fn copy_index_to(&self, folder: &Path) -> Result<PathBuf> {
        let copy = folder.join("index");
        copy_with_time(&self.index, &copy).map_err(scratch_error)?;
        Ok(copy)
    }
}

/// A new temporary folder that other users cannot look into.
pub(super) fn scratch_folder() -> Result<TempDir> {
    platform::private_folder().map_err(scratch_error)
}

/// The error for a temporary folder that cannot be made or written to.
pub(super) fn scratch_error(error: io::Error) -> Error {
    let cause = format!("cannot use a temporary folder: {error}");
    Error::system(cause, "set TMPDIR to a writable folder").with_source(error)
}

/// Copies a file, if it exists. The copy keeps the original's time, by which git knows which
/// entries of an index to distrust.
fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = match File::open(from) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other?,
    };
    let mut copy = File::create(to)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}
