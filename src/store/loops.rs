//! Each loop's ledger, its lock, and its report in the work tree.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{
    cannot_use, files_in, is_absent, read_versioned, try_lock, write_atomically, write_json,
};
use super::root::Store;
use crate::code::error::{Error, Result};
use crate::code::text::Text;

const FORMAT: u32 = 1;
const FOLDER: &str = "loops";
/// The folder of the loops' reports, from the work tree's root.
const REPORTS_FOLDER: &str = "reports/adversarial-review";

/// The files of one task's loop.
pub struct LoopFiles<'a> {
    store: &'a Store,
    /// The path of the loop's files in the store, without their extensions.
    stem: PathBuf,
    work_tree: &'a Path,
    /// The path of the loop's report, from the work tree's root.
    pub report: String,
}

/// The right to run a task's loop. The system frees it if the process dies.
pub struct LoopLock(#[expect(dead_code, reason = "held for its lock")] File);

/// The content of a ledger's file.
#[derive(Serialize, Deserialize)]
struct StoredLedger<T> {
    format: u32,
    ledger: T,
}

impl Store {
    /// The files of the loop for `task`, which must be a plain name.
    pub fn loop_files<'a>(&'a self, task: &str, work_tree: &'a Path) -> LoopFiles<'a> {
        LoopFiles {
            store: self,
            stem: self.folder.join(FOLDER).join(task),
            work_tree,
            report: report_of(task),
        }
    }

    /// The reports that loops have written, or will, from the work tree's root.
    pub fn loop_reports(&self) -> Vec<String> {
        let files = files_in(&self.folder.join(FOLDER)).unwrap_or_default();
        files
            .iter()
            .filter_map(|path| path.file_name()?.to_str()?.strip_suffix(".json"))
            .map(report_of)
            .collect()
    }
}

impl LoopFiles<'_> {
    /// Takes the loop's lock. `None` while another process holds it.
    pub fn lock(&self) -> Result<Option<LoopLock>> {
        let lock = try_lock(&self.path("lock")).map_err(cannot_use(&self.store.folder))?;
        if lock.is_some() {
            // A request to stop was meant for an earlier holder.
            let _ = fs::remove_file(self.path("stop"));
        }
        Ok(lock.map(LoopLock))
    }

    /// Asks the process that holds the lock to stop the loop.
    pub fn ask_to_stop(&self) -> Result<()> {
        fs::write(self.path("stop"), "").map_err(cannot_use(&self.store.folder))
    }

    /// Whether anyone has asked for a stop since the lock was taken.
    pub fn is_asked_to_stop(&self) -> bool {
        self.path("stop").exists()
    }

    /// Reads the ledger. `None` if the loop has not begun.
    pub fn ledger<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let stored: Option<StoredLedger<T>> = read_versioned(&self.path("json"), FORMAT)?;
        Ok(stored.map(|stored| stored.ledger))
    }

    /// Replaces the ledger, which only the holder of the lock may do.
    pub fn save_ledger(&self, ledger: &impl Serialize, _: &LoopLock) -> Result<()> {
        let stored = StoredLedger {
            format: FORMAT,
            ledger,
        };
        write_json(&self.path("json"), &stored).map_err(cannot_use(&self.store.folder))
    }

    /// Reads the report, if there is one. It lies in the work tree, so an editor or git may have
    /// given it a BOM or other line ends.
    pub fn read_report(&self) -> Result<Option<Text>> {
        let bytes = match self.report_path().and_then(fs::read) {
            Ok(bytes) => bytes,
            Err(error) if is_absent(&error) => return Ok(None),
            Err(error) => return Err(self.report_error(error)),
        };
        let text = Text::from_unicode(&bytes).map_err(|why| self.report_error(why.into()))?;
        Ok(Some(text))
    }

    /// Replaces the report.
    pub fn write_report(&self, text: &str) -> Result<()> {
        self.report_path()
            .and_then(|path| write_atomically(&path, text.as_bytes()))
            .map_err(|error| self.report_error(error))
    }

    /// The report's full path. It is refused if it leads through a symlink, with which a change could
    /// send the report anywhere.
    fn report_path(&self) -> io::Result<PathBuf> {
        let mut on_the_way = Path::new(&self.report).ancestors();
        if on_the_way.any(|path| self.work_tree.join(path).is_symlink()) {
            return Err(io::Error::other("a symlink lies on its path"));
        }
        Ok(self.work_tree.join(&self.report))
    }

    fn report_error(&self, error: io::Error) -> Error {
        let cause = format!("cannot use {}: {error}", self.report);
        let help = format!("make {REPORTS_FOLDER} a plain, writable folder");
        Error::system(cause, help).with_source(error)
    }

    /// The loop's file in the store that has this extension.
    fn path(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }
}

fn report_of(task: &str) -> String {
    format!("{REPORTS_FOLDER}/{task}.md")
}
