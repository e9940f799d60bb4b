//! What Proofmark keeps on disk: its store in the git directory, and exchange folders.

mod archive;
mod backlog;
mod dismissals;
mod exchange;
mod files;
mod input;
mod loops;
mod replies;
mod reviews;
mod seats;
mod skills;
mod worktrees;

pub use self::archive::Archive;
pub use self::backlog::{Backlog, BacklogEntry, Deferred};
pub use self::exchange::{ExchangeFolder, PromptFile};
pub use self::files::{cannot_use, exists};
pub use self::input::{SinceOption, input_name, read_bytes, read_document, read_text};
pub use self::loops::{LoopFiles, LoopLock};
pub use self::replies::{StoredReply, ToolUse};
pub use self::reviews::{SavedReview, review_in};
pub use self::seats::{ReplyRetention, SeatFolder, SeatLock};
pub use self::skills::CurrentBranch;
pub use self::worktrees::{Worktree, WorktreeClaim, WorktreeRemoval, remove_own_file};

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::files::{lock_file, read_versioned, write_atomically};
use crate::code::error::{Error, Result};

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

impl Saving {
    /// On, unless the configuration says not to save.
    pub fn when(save: bool) -> Self {
        if save { Self::On } else { Self::Off }
    }
}

impl Store {
    pub fn new(git_dir: &Path, saving: Saving) -> Self {
        Self {
            folder: git_dir.join("proofmark"),
            saving,
            problem: OnceLock::new(),
        }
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
                _ = self
                    .problem
                    .set(format!("{}: {error}", self.folder.display()))
            })
            .ok()
    }

    /// Runs `write` under the store's lock, which the system frees if the process dies.
    fn locked<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        let lock = lock_file(&self.folder.join("lock"))?;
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
            let mut all = read_versioned(&path, format)
                .map_err(io::Error::other)?
                .unwrap_or_default();
            let result = edit(&mut all).map_err(io::Error::other)?;
            write_atomically(&path, &serde_json::to_vec_pretty(&all)?).map(|()| result)
        });
        edited.map_err(|error| {
            error
                .downcast::<Error>()
                .unwrap_or_else(cannot_use(&self.folder))
        })
    }
}

/// The date in UTC.
pub fn today() -> jiff::civil::Date {
    jiff::tz::Offset::UTC
        .to_datetime(jiff::Timestamp::now())
        .date()
}
