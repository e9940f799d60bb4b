//! Exchange folders inside the store, each with the job that waits for its replies.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::exchange::REPLY_SUFFIX;
use super::files::{cannot_use, files_in, read_versioned, try_lock, write_json};
use super::root::Store;
use crate::code::error::Result;

const FORMAT: u32 = 1;
const FOLDER: &str = "seats";
const JOB_FILE: &str = "job.json";
const LOCK_FILE: &str = "lock";
/// How many folders are kept. An abandoned job holds a copy of the code, so only the latest are.
const MAX_FOLDERS: usize = 16;
/// How long a finished job's replies are kept.
const REPLY_LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// An exchange folder in the store, through which an MCP client answers the seats of one job.
#[derive(Debug)]
pub struct SeatFolder(PathBuf);

/// The right to write to a [`SeatFolder`]. The system frees it if the process dies.
pub struct SeatLock(#[expect(dead_code, reason = "held for its lock")] File);

/// What becomes of a finished job's replies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplyRetention {
    /// The same prompt gets the same reply, so to ask again is no way to another verdict.
    Keep,
    /// The seats are asked afresh next time.
    Discard,
}

/// The content of a job's file.
#[derive(Serialize, Deserialize)]
struct StoredJob<T> {
    format: u32,
    job: T,
}

impl Store {
    /// The folder for the job with this digest. The oldest of the others are removed to make room,
    /// unless they are in use.
    pub fn seat_folder(&self, digest: &str) -> SeatFolder {
        let path = self.folder.join(FOLDER).join(format!("{digest:.16}"));
        let others = self
            .seat_folders()
            .into_iter()
            .filter(|folder| folder.0 != path);
        for old in others.skip(MAX_FOLDERS - 1) {
            if let Ok(Some(_lock)) = old.lock() {
                let _ = fs::remove_dir_all(&old.0);
            }
        }
        SeatFolder(path)
    }

    /// Every job's folder, starting with the one that was last written to.
    pub fn seat_folders(&self) -> Vec<SeatFolder> {
        let mut paths = files_in(&self.folder.join(FOLDER)).unwrap_or_default();
        paths.sort_by_cached_key(|path| Reverse(modified(path)));
        paths.into_iter().map(SeatFolder).collect()
    }
}

impl SeatFolder {
    /// The folder's path, which need not exist yet.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Takes the folder's lock. `None` while another call holds it.
    pub fn lock(&self) -> Result<Option<SeatLock>> {
        let lock = try_lock(&self.0.join(LOCK_FILE)).map_err(cannot_use(&self.0))?;
        Ok(lock.map(SeatLock))
    }

    /// Reads the job that waits for the folder's replies, if one does.
    pub fn job<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let stored: Option<StoredJob<T>> = read_versioned(&self.0.join(JOB_FILE), FORMAT)?;
        Ok(stored.map(|stored| stored.job))
    }

    /// Replaces the job, which only the holder of the lock may do.
    pub fn save_job(&self, job: &impl Serialize, _: &SeatLock) -> Result<()> {
        let stored = StoredJob {
            format: FORMAT,
            job,
        };
        write_json(&self.0.join(JOB_FILE), &stored).map_err(cannot_use(&self.0))
    }

    /// Removes the job, its prompts and its code. What will not go costs only space, and is no error.
    pub fn clear(&self, replies: ReplyRetention, _: &SeatLock) {
        for path in files_in(&self.0).unwrap_or_default() {
            let is_kept_reply = replies == ReplyRetention::Keep && is_recent_reply(&path);
            if !is_kept_reply && !path.ends_with(LOCK_FILE) {
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }
}

impl ReplyRetention {
    /// Keeps the replies unless they left their job incomplete, as they would do so again.
    pub fn unless(is_incomplete: bool) -> Self {
        if is_incomplete {
            Self::Discard
        } else {
            Self::Keep
        }
    }
}

fn is_recent_reply(path: &Path) -> bool {
    path.to_string_lossy().ends_with(REPLY_SUFFIX)
        && modified(path).elapsed().unwrap_or_default() < REPLY_LIFETIME
}

/// When a file was last written. One that cannot be asked counts as very old.
fn modified(path: &Path) -> SystemTime {
    path.metadata()
        .and_then(|found| found.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH)
}
