//! Exchange folders inside the store, each with the job that waits for its replies.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Store;
use super::exchange::REPLY;
use super::files::{cannot_use, files_in, read_versioned, try_lock, write_json};
use crate::code::error::Result;

const FORMAT: u32 = 1;
const FOLDER: &str = "seats";
const JOB: &str = "job.json";
const LOCK: &str = "lock";
/// A job that was abandoned holds a copy of the code, so only the latest are kept.
const MAX_FOLDERS: usize = 16;
const REPLY_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Debug)]
pub struct SeatFolder(PathBuf);

/// Only its holder writes to a folder. The system frees it if the process dies.
pub struct SeatLock(#[expect(dead_code, reason = "held for its lock")] File);

/// What becomes of a finished job's replies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplyRetention {
    /// The same prompt gets the same reply, so to ask again is no way to another verdict.
    Keep,
    Discard,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    format: u32,
    job: T,
}

impl Store {
    /// Makes room for the folder with this digest.
    pub fn seat_folder(&self, digest: &str) -> SeatFolder {
        let path = self.folder.join(FOLDER).join(format!("{digest:.16}"));
        let others = self
            .seat_folders()
            .into_iter()
            .filter(|folder| folder.0 != path);
        for old in others.skip(MAX_FOLDERS - 1) {
            if let Ok(Some(_unused)) = old.lock() {
                let _ = fs::remove_dir_all(&old.0);
            }
        }
        SeatFolder(path)
    }

    /// The one last written to comes first.
    pub fn seat_folders(&self) -> Vec<SeatFolder> {
        let mut paths = files_in(&self.folder.join(FOLDER)).unwrap_or_default();
        paths.sort_by_cached_key(|path| Reverse(modified(path)));
        paths.into_iter().map(SeatFolder).collect()
    }
}

impl SeatFolder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// `None` while another call holds it.
    pub fn lock(&self) -> Result<Option<SeatLock>> {
        Ok(try_lock(&self.0.join(LOCK))
            .map_err(cannot_use(&self.0))?
            .map(SeatLock))
    }

    pub fn job<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        Ok(read_versioned::<Entry<T>>(&self.0.join(JOB), FORMAT)?.map(|entry| entry.job))
    }

    pub fn save_job(&self, job: &impl Serialize, _: &SeatLock) -> Result<()> {
        write_json(
            &self.0.join(JOB),
            &Entry {
                format: FORMAT,
                job,
            },
        )
        .map_err(cannot_use(&self.0))
    }

    /// Removes the job, its prompts and its code. What will not go costs only space.
    pub fn clear(&self, replies: ReplyRetention, _: &SeatLock) {
        let is_kept = |path: &Path| {
            let is_fresh = || modified(path).elapsed().unwrap_or_default() < REPLY_LIFE;
            path.ends_with(LOCK)
                || replies == ReplyRetention::Keep
                    && path.to_string_lossy().ends_with(REPLY)
                    && is_fresh()
        };
        for path in files_in(&self.0)
            .unwrap_or_default()
            .iter()
            .filter(|path| !is_kept(path))
        {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }
}

impl ReplyRetention {
    /// Replies that left a job incomplete would do so again.
    pub fn unless(fell_short: bool) -> Self {
        if fell_short {
            Self::Discard
        } else {
            Self::Keep
        }
    }
}

fn modified(path: &Path) -> SystemTime {
    path.metadata()
        .and_then(|found| found.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH)
}
