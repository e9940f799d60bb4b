//! Each loop's ledger, its lock, and its report in the work tree.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Store;
use super::files::{
    cannot_use, files_in, is_absent, read_versioned, try_lock, write_atomically, write_json,
};
use crate::code::error::{Error, Result};
use crate::code::text::Text;

const FORMAT: u32 = 1;
const FOLDER: &str = "loops";
const REPORTS: &str = "reports/adversarial-review";

/// The files of one task's loop.
pub struct LoopFiles<'a> {
    store: &'a Store,
    /// Without an extension.
    stem: PathBuf,
    root: &'a Path,
    /// From the work tree's root.
    pub report: String,
}

/// Only its holder runs a task's loop. The system frees it if the process dies.
pub struct LoopLock(#[expect(dead_code, reason = "held for its lock")] File);

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    format: u32,
    ledger: T,
}

impl Store {
    /// `task` must be a plain name.
    pub fn loop_files<'a>(&'a self, task: &str, root: &'a Path) -> LoopFiles<'a> {
        LoopFiles {
            store: self,
            stem: self.folder.join(FOLDER).join(task),
            root,
            report: report_of(task),
        }
    }

    /// The reports that loops have written, or will, from the work tree's root.
    pub fn loop_reports(&self) -> Vec<String> {
        let files = files_in(&self.folder.join(FOLDER)).unwrap_or_default();
        files
            .iter()
            .filter_map(|it| it.file_name()?.to_str()?.strip_suffix(".json"))
            .map(report_of)
            .collect()
    }
}

impl LoopFiles<'_> {
    /// `None` while another process holds it.
    pub fn lock(&self) -> Result<Option<LoopLock>> {
        let lock = try_lock(&self.with("lock")).map_err(cannot_use(&self.store.folder))?;
        if lock.is_some() {
            // A request to stop was meant for an earlier holder.
            let _ = fs::remove_file(self.with("stop"));
        }
        Ok(lock.map(LoopLock))
    }

    pub fn ask_to_stop(&self) -> Result<()> {
        fs::write(self.with("stop"), "").map_err(cannot_use(&self.store.folder))
    }

    pub fn is_asked_to_stop(&self) -> bool {
        self.with("stop").exists()
    }

    pub fn ledger<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        Ok(read_versioned::<Entry<T>>(&self.with("json"), FORMAT)?.map(|entry| entry.ledger))
    }

    pub fn save_ledger(&self, ledger: &impl Serialize, _: &LoopLock) -> Result<()> {
        write_json(
            &self.with("json"),
            &Entry {
                format: FORMAT,
                ledger,
            },
        )
        .map_err(cannot_use(&self.store.folder))
    }

    pub fn read_report(&self) -> Result<Option<Text>> {
        match self.report_path().and_then(fs::read) {
            Err(error) if is_absent(&error) => Ok(None),
            read => read
                .and_then(|bytes| Ok(Some(Text::from_unicode(&bytes)?)))
                .map_err(|error| self.report_error(&error)),
        }
    }

    pub fn write_report(&self, text: &str) -> Result<()> {
        let write = |path: PathBuf| write_atomically(&path, text.as_bytes());
        self.report_path()
            .and_then(write)
            .map_err(|error| self.report_error(&error))
    }

    /// A symlink in the change could send the report anywhere.
    fn report_path(&self) -> io::Result<PathBuf> {
        match Path::new(&self.report)
            .ancestors()
            .any(|part| self.root.join(part).is_symlink())
        {
            true => Err(io::Error::other("a symlink lies on its path")),
            false => Ok(self.root.join(&self.report)),
        }
    }

    fn report_error(&self, error: &io::Error) -> Error {
        Error::usage(
            format!("cannot use {}: {error}", self.report),
            format!("make {REPORTS} a plain, writable folder"),
        )
    }

    fn with(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }
}

fn report_of(task: &str) -> String {
    format!("{REPORTS}/{task}.md")
}
