//! The findings that the user has dismissed.

use serde::{Deserialize, Serialize};

use super::Store;
use super::files::read_versioned;
use crate::code::error::Result;
use crate::record::Dismissal;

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

    pub fn edit_dismissals<T>(&self, edit: impl FnOnce(&mut Dismissals) -> Result<T>) -> Result<T> {
        self.edit(FILE, FORMAT, |all: &mut Dismissals| {
            all.format = FORMAT;
            edit(all)
        })
    }
}
