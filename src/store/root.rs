//! The store's folder, and the lock under which it is written.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tracing::debug;

use super::files::{cannot_use, open_lock_file, read_versioned, write_pretty_json};
use crate::code::error::Result;

/// The folder `proofmark/` in the repository's common git directory. A store that cannot be written
/// never stops a review.
#[derive(Debug)]
pub struct Store {
    pub(super) folder: PathBuf,
    pub(super) saving: Saving,
    /// Why the first write that failed did so.
    pub(super) problem: OnceLock<String>,
}

/// Whether a run adds its reviews and its replies to the store. It reads the store either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Saving {
    #[default]
    On,
    Off,
}

impl Saving {
    /// Turns the `save` setting into this type.
    pub fn when(save: bool) -> Self {
        if save { Self::On } else { Self::Off }
    }
}

impl Store {
    /// The store of the repository with this git directory. Nothing is made until it is written to.
    pub fn new(git_dir: &Path, saving: Saving) -> Self {
        Self {
            folder: git_dir.join("proofmark"),
            saving,
            problem: OnceLock::new(),
        }
    }

    /// Why something was not saved, if any write has failed.
    pub fn problem(&self) -> Option<&str> {
        self.problem.get().map(String::as_str)
    }

    /// Runs `write` under the lock, unless saving is off. A failure is kept for [`Self::problem`].
    pub(super) fn save(&self, write: impl FnOnce() -> io::Result<()>) {
        if self.saving == Saving::Off {
            return;
        }
        if let Err(error) = self.locked(write) {
            self.problem
                .get_or_init(|| format!("{}: {error}", self.folder.display()));
        }
    }

    /// Runs `write` under the store's lock.
    pub(super) fn locked<T>(&self, write: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let written = self.lock().and_then(|_lock| write());
        written.inspect_err(|error| self.log_failed_write(error))
    }

    /// Reads, edits and writes one JSON file under the lock, so that no other run's edit is lost.
    /// If `edit` fails, the file stays as it was.
    pub(super) fn edit<F: Default + Serialize + DeserializeOwned, T>(
        &self,
        file_name: &str,
        format: u32,
        edit: impl FnOnce(&mut F) -> Result<T>,
    ) -> Result<T> {
        let cannot_write = |error: io::Error| {
            self.log_failed_write(&error);
            cannot_use(&self.folder)(error)
        };
        let _lock = self.lock().map_err(cannot_write)?;
        let path = self.folder.join(file_name);
        let mut content: F = read_versioned(&path, format)?.unwrap_or_default();
        let result = edit(&mut content)?;
        write_pretty_json(&path, &content).map_err(cannot_write)?;
        Ok(result)
    }

    /// Waits for the store's lock. It is freed when the file is dropped, or the process dies.
    fn lock(&self) -> io::Result<File> {
        let file = open_lock_file(&self.folder.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn log_failed_write(&self, error: &io::Error) {
        debug!(folder = %self.folder.display(), %error, "the store cannot be written");
    }
}

/// Today's date in UTC, with which stored things are dated.
pub fn today() -> jiff::civil::Date {
    jiff::tz::Offset::UTC
        .to_datetime(jiff::Timestamp::now())
        .date()
}
