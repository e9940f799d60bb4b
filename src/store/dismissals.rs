//! The findings that the user has dismissed.

use serde::{Deserialize, Serialize};

use super::files::read_versioned;
use super::root::Store;
use crate::code::error::Result;
use crate::record::Dismissal;

const FORMAT: u32 = 1;
const FILE: &str = "dismissals.json";

/// The content of the store's file of dismissals.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dismissals {
    format: u32,
    /// How many dismissals were ever made, so that no id is given twice.
    pub made: u64,
    pub dismissals: Vec<Dismissal>,
}

impl Store {
    /// Reads the dismissals. There are none until the first is made.
    pub fn dismissals(&self) -> Result<Dismissals> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    /// Changes the dismissals under the store's lock. A failed edit leaves them as they were.
    pub fn edit_dismissals<T>(&self, edit: impl FnOnce(&mut Dismissals) -> Result<T>) -> Result<T> {
        self.edit(FILE, FORMAT, |all: &mut Dismissals| {
            all.format = FORMAT;
            edit(all)
        })
    }
}
