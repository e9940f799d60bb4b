//! The folder in which a repository's sides are set up and run.
//!
//! It holds unmasked code, as the checkout does, so it lies in the user's cache folder and not in the
//! store. It outlasts the review only to save a setup from running again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::code::text::digest;
use crate::process::{Cancel, Progress, platform};
use crate::store::{remove_all, try_lock};

/// How the name of the file that locks a workspace ends. Its time says when that was last used.
const LOCK_EXTENSION: &str = "lock";
/// How long the workspace of another repository is kept after its last use.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(200);

/// A folder that only this review uses, for as long as it lasts.
pub(super) struct Workspace {
    /// Its path, with no symlink in it.
    pub folder: PathBuf,
    retention: Retention,
    _lock: File,
    /// What holds the folder, where the user has no cache folder that can be written.
    _temporary: Option<TempDir>,
}

/// The three folders that one run can write to, by the path of the folder that holds them.
pub(super) struct RunFolder(pub PathBuf);

/// Whether a workspace is left for the next review.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Retention {
    Keep,
    Remove,
}

impl Workspace {
    /// Opens the workspace of the repository with this git directory. It waits while another review
    /// has it.
    pub fn open(
        git_dir: &Path,
        retention: Retention,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        let mut temporary = None;
        let parent = match folder_in_cache() {
            Ok(parent) => parent,
            Err(error) => {
                tracing::debug!(%error, "the sandbox uses a temporary folder, and not the cache");
                let folder = temporary.insert(platform::private_folder()?);
                folder.path().canonicalize()?
            }
        };
        // One that is to be removed has another name, so that it does not take a kept setup with it.
        let kind = match retention {
            Retention::Keep => "kept",
            Retention::Remove => "once",
        };
        let key = digest([git_dir.as_os_str().as_encoded_bytes()]);
        let folder = parent.join(format!("{key:.16}-{kind}"));
        let lock = wait_for_lock(&folder.with_extension(LOCK_EXTENSION), progress, cancel)?;
        lock.set_modified(SystemTime::now())?;

        if let Err(error) = remove_abandoned(&parent) {
            tracing::debug!(%error, "an old workspace could not be removed");
        }
        if retention == Retention::Remove {
            remove_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        Ok(Self {
            folder,
            retention,
            _lock: lock,
            _temporary: temporary,
        })
    }
}

impl RunFolder {
    /// The tree under test.
    pub fn tree(&self) -> PathBuf {
        self.0.join("tree")
    }

    /// The run's home folder.
    pub fn home(&self) -> PathBuf {
        self.0.join("home")
    }

    /// The run's folder for temporary files.
    pub fn temporary(&self) -> PathBuf {
        self.0.join("tmp")
    }

    /// Makes all three, with nothing in the temporary one.
    pub fn create(&self) -> io::Result<()> {
        remove_all(&self.temporary())?;
        [self.tree(), self.home(), self.temporary()]
            .iter()
            .try_for_each(fs::create_dir_all)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if self.retention == Retention::Remove
            && let Err(error) = remove_all(&self.folder)
        {
            tracing::debug!(%error, "the sandbox's folder could not be removed");
        }
    }
}

/// Makes the folder that holds every workspace.
fn folder_in_cache() -> io::Result<PathBuf> {
    let cache = platform::cache_home().ok_or(io::ErrorKind::NotFound)?;
    let folder = cache.join("proofmark/sandbox");
    fs::create_dir_all(&folder)?;
    platform::keep_to_owner(&folder)?;
    folder.canonicalize()
}

fn wait_for_lock(path: &Path, progress: &dyn Progress, cancel: &Cancel) -> io::Result<File> {
    if let Some(lock) = try_lock(path)? {
        return Ok(lock);
    }
    progress.event("waiting for another review of this repository to leave the sandbox");
    while !cancel.is_cancelled() {
        cancel.sleep(LOCK_POLL_INTERVAL);
        if let Some(lock) = try_lock(path)? {
            return Ok(lock);
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

/// Removes the workspaces that have long been unused.
fn remove_abandoned(parent: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent)? {
        let path = entry?.path();
        if path.extension().is_none_or(|it| it != LOCK_EXTENSION) {
            continue;
        }
        let age = path.metadata()?.modified()?.elapsed().unwrap_or_default();
        if age > LIFETIME
            && let Some(_lock) = try_lock(&path)?
        {
            remove_all(&path.with_extension(""))?;
            remove_all(&path)?;
        }
    }
    Ok(())
}
