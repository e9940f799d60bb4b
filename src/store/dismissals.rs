//! The findings that the user has dismissed.

use std::io;

use serde::{Deserialize, Serialize};

use super::{Store, read_versioned, write_atomically};
use crate::error::{Error, Result};
use crate::report::Dismissal;

const FORMAT: u32 = 1;
const FILE: &str = "dismissals.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dismissals {
    format: u32,
    /// How many were ever made, so that no id is given twice.
    pub made: u64,
    pub dismissals: Vec<Dismissal>,
}

impl Store {
    pub fn dismissals(&self) -> Result<Dismissals> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    /// Reads, edits and writes under the lock, so that no other run's edit is lost.
    pub fn edit_dismissals<T>(&self, edit: impl FnOnce(&mut Dismissals) -> Result<T>) -> Result<T> {
        let edited = self.locked(|folder| {
            let mut all = self.dismissals().map_err(io::Error::other)?;
            let result = edit(&mut all).map_err(io::Error::other)?;
            let content = serde_json::to_vec_pretty(&Dismissals { format: FORMAT, ..all })?;
            write_atomically(&folder.join(FILE), &content).map(|()| result)
        });
        edited.map_err(|error| error.downcast::<Error>().unwrap_or_else(|error| self.error(&error)))
    }
}
