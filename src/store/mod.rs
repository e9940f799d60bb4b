//! What Proofmark keeps on disk: its store in the git directory, and exchange folders.

mod archive;
mod backlog;
mod dismissals;
mod exchange;
mod loops;
mod replies;
mod reviews;
mod seats;
mod skills;
mod worktrees;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use archive::Archive;
pub use backlog::{Backlog, Deferred, Entry};
pub use exchange::{ExchangeFolder, PromptFile};
pub use loops::{LoopFiles, LoopLock};
pub use replies::{Lookup, StoredReply};
pub use reviews::{SavedReview, review_in};
pub use seats::{Replies, SeatFolder, SeatLock};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use worktrees::{Claim, Removal, Worktree, remove_own_file};

use crate::error::{Error, Result};

/// `proofmark/` in the repository's common git directory. A store that cannot be written never
/// stops a review.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    saving: Saving,
    /// The first write that failed.
    problem: OnceLock<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Saving {
    #[default]
    On,
    Off,
}

impl Store {
    pub fn new(git_dir: &Path, saving: Saving) -> Self {
        Self { folder: git_dir.join("proofmark"), saving, problem: OnceLock::new() }
    }

    /// Why something was not saved.
    pub fn problem(&self) -> Option<&str> {
        self.problem.get().map(String::as_str)
    }

    /// Writes, unless saving is off. A failure is kept for [`Self::problem`].
    fn save<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> Option<T> {
        let written = (self.saving == Saving::On).then(|| self.locked(write))?;
        written
            .inspect_err(|error| {
                _ = self.problem.set(format!("{}: {error}", self.folder.display()))
            })
            .ok()
    }

    /// Runs `write` under the store's lock, which the system frees if the process dies.
    fn locked<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::options().create(true).append(true).open(self.folder.join("lock"))?;
        lock.lock()?;
        write(&self.folder)
    }

    /// Reads, edits and writes a file under the lock, so that no other run's edit is lost.
    fn edit<F: Default + Serialize + DeserializeOwned, T>(
        &self,
        file: &str,
        format: u32,
        edit: impl FnOnce(&mut F) -> Result<T>,
    ) -> Result<T> {
        let edited = self.locked(|folder| {
            let path = folder.join(file);
            let mut all =
                read_versioned(&path, format).map_err(io::Error::other)?.unwrap_or_default();
            let result = edit(&mut all).map_err(io::Error::other)?;
            write_atomically(&path, &serde_json::to_vec_pretty(&all)?).map(|()| result)
        });
        edited.map_err(|error| error.downcast::<Error>().unwrap_or_else(|error| self.error(&error)))
    }

    fn error(&self, error: &io::Error) -> Error {
        Error::new(
            format!("cannot use {}: {error}", self.folder.display()),
            "check its permissions and the free space",
        )
    }
}

/// The date in UTC.
pub fn today() -> jiff::civil::Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// `None` if there is no such file. A later release's format is refused, never guessed at.
fn read_versioned<T: DeserializeOwned>(path: &Path, format: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let unreadable =
        |cause: String, help| Error::new(format!("cannot read {}: {cause}", path.display()), help);
    let bytes = match fs::read(path) {
        Err(error) if is_absent(&error) => return Ok(None),
        read => read.map_err(|error| unreadable(error.to_string(), "check its permissions"))?,
    };
    if serde_json::from_slice(&bytes).is_ok_and(|version: Version| version.format > format) {
        return Err(unreadable("a later release wrote it".into(), "upgrade Proofmark"));
    }
    serde_json::from_slice(&bytes)
        .map_err(|error| unreadable(error.to_string(), "it is damaged: repair or delete it"))
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// A reader sees the old file or the new one, and never part of either.
fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
