//! The results of probes, so that a review which is resumed or repeated does not run them again.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files::{files_in, write_json};
use super::root::Store;
use crate::code::finding::ProbeRun;

const FORMAT: u32 = 1;
const FOLDER: &str = "runs";
/// How long a result is used. Its key cannot name everything on the machine that shaped it.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// One run of a command in the sandbox, masked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredRun {
    pub run: ProbeRun,
    /// Whether its output holds the symptom.
    pub has_symptom: bool,
    /// Why the run shows nothing whatever it printed, as a clause about it.
    pub fault: Option<String>,
}

/// The content of one run's file.
#[derive(Serialize, Deserialize)]
struct StoredRunFile {
    format: u32,
    outcome: StoredRun,
}

impl StoredRun {
    /// Whether the command found nothing wrong.
    pub fn passes(&self) -> bool {
        self.fault.is_none() && self.run.exit == Some(0)
    }

    /// Whether the command failed, and with the symptom.
    pub fn shows_defect(&self) -> bool {
        self.fault.is_none() && self.run.exit != Some(0) && self.has_symptom
    }
}

impl Store {
    /// The run under `key`. One that is old or cannot be read counts as absent.
    pub fn run(&self, key: &str) -> Option<StoredRun> {
        let path = self.run_path(key);
        if is_expired(&path) {
            return None;
        }
        let file: StoredRunFile = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        if file.format != FORMAT {
            return None;
        }
        Some(file.outcome)
    }

    /// Stores a run under `key`, and removes those that have expired.
    pub fn save_run(&self, key: &str, outcome: StoredRun) {
        let file = StoredRunFile {
            format: FORMAT,
            outcome,
        };
        self.save(|| {
            self.remove_expired_runs()?;
            write_json(&self.run_path(key), &file)
        });
    }

    fn remove_expired_runs(&self) -> io::Result<()> {
        for path in files_in(&self.folder.join(FOLDER))? {
            if is_expired(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn run_path(&self, key: &str) -> PathBuf {
        self.folder.join(FOLDER).join(format!("{key}.json"))
    }
}

fn is_expired(path: &Path) -> bool {
    let written = fs::metadata(path).and_then(|file| file.modified());
    written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME))
}
