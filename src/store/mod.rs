//! What Proofmark keeps on disk: its store in the git directory, and exchange folders.

mod exchange;
mod replies;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use exchange::{ExchangeFolder, PromptFile};
pub use replies::{Lookup, StoredReply};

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

    /// Runs `write` under the store's lock, which the system frees if the process dies.
    fn save<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> Option<T> {
        if self.saving == Saving::Off {
            return None;
        }
        let locked = || {
            fs::create_dir_all(&self.folder)?;
            let lock = File::options().create(true).append(true).open(self.folder.join("lock"))?;
            lock.lock()?;
            write(&self.folder)
        };
        locked()
            .inspect_err(|error| {
                _ = self.problem.set(format!("{}: {error}", self.folder.display()))
            })
            .ok()
    }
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
