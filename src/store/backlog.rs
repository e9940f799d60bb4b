//! The register of deferred work, in the `pr` contract's shape.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::files::read_versioned;
use super::root::Store;
use crate::code::error::{Error, Result};

const FORMAT: u32 = 1;
const FILE: &str = "backlog.json";
const SEVERITIES: &[&str] = &["critical", "high", "medium", "low", "nit"];
const DECISIONS: &[&str] = &["defer", "accept", "risk-accepted"];

/// The content of the store's file of deferred work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Backlog {
    format: u32,
    /// Each batch, under its key.
    pub entries: BTreeMap<String, Vec<BacklogEntry>>,
}

/// One piece of deferred work, as it is registered.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BacklogEntry {
    #[serde(flatten)]
    pub item: Deferred,
    /// The key of its batch.
    pub source_plan: String,
    pub registered_at: Date,
    /// `None` while the entry is open.
    #[serde(flatten)]
    pub closure: Option<BacklogClosure>,
}

/// The nine fields that whoever defers something gives.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deferred {
    pub id: String,
    pub title: String,
    pub severity: String,
    pub source: String,
    pub scope: String,
    pub decision: String,
    pub owner: String,
    pub target: String,
    pub tracking: String,
}

/// When and why an entry was closed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BacklogClosure {
    lifecycle: String,
    pub closed_at: Date,
    pub closure_note: String,
}

impl Store {
    /// Reads the register. It is empty until the first entry is added.
    pub fn backlog(&self) -> Result<Backlog> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    /// Changes the register under the store's lock. A failed edit leaves it as it was.
    pub fn edit_backlog<T>(&self, edit: impl FnOnce(&mut Backlog) -> Result<T>) -> Result<T> {
        self.edit(FILE, FORMAT, edit)
    }
}

impl Default for Backlog {
    fn default() -> Self {
        Self {
            format: FORMAT,
            entries: BTreeMap::new(),
        }
    }
}

impl Backlog {
    /// The entries that have not been closed.
    pub fn open(&self) -> impl Iterator<Item = &BacklogEntry> {
        self.entries
            .values()
            .flatten()
            .filter(|entry| entry.closure.is_none())
    }

    /// Adds a batch under the first free one of `key`, `key-2`, `key-3` and so on, and returns its
    /// entries. If any item is invalid, none is added.
    pub fn register(
        &mut self,
        key: &str,
        items: Vec<Deferred>,
        today: Date,
    ) -> Result<Vec<BacklogEntry>> {
        check_batch(&items)?;
        let key = self.free_key(key);
        let mut batch = Vec::new();
        for item in items {
            batch.push(BacklogEntry {
                item,
                source_plan: key.clone(),
                registered_at: today,
                closure: None,
            });
        }
        if !batch.is_empty() {
            self.entries.insert(key, batch.clone());
        }
        Ok(batch)
    }

    fn free_key(&self, wanted: &str) -> String {
        let mut key = wanted.to_owned();
        let mut number = 1;
        while self.entries.contains_key(&key) {
            number += 1;
            key = format!("{wanted}-{number}");
        }
        key
    }

    /// Closes the open entries that `is_meant` picks, and returns them.
    pub fn close(
        &mut self,
        is_meant: impl Fn(&BacklogEntry) -> bool,
        note: &str,
        today: Date,
    ) -> Vec<BacklogEntry> {
        let closure = BacklogClosure {
            lifecycle: "resolved".into(),
            closed_at: today,
            closure_note: note.into(),
        };
        let mut closed = Vec::new();
        for entry in self.entries.values_mut().flatten() {
            if entry.closure.is_none() && is_meant(entry) {
                entry.closure = Some(closure.clone());
                closed.push(entry.clone());
            }
        }
        closed
    }
}

/// Fails unless every item is valid, and has an id of its own.
fn check_batch(items: &[Deferred]) -> Result<()> {
    for item in items {
        item.check()?;
    }
    let mut ids = HashSet::new();
    for item in items {
        if !ids.insert(&item.id) {
            let cause = format!("two entries have the id `{}`, so none was added", item.id);
            return Err(Error::usage(cause, "give each entry an id of its own"));
        }
    }
    Ok(())
}

impl Deferred {
    fn check(&self) -> Result<()> {
        if self.id.trim().is_empty() || self.title.trim().is_empty() {
            let cause = "an entry's id or title is blank";
            return Err(Error::usage(cause, "give each entry both"));
        }
        self.check_field("severity", &self.severity, SEVERITIES)?;
        self.check_field("decision", &self.decision, DECISIONS)
    }

    fn check_field(&self, field: &str, value: &str, allowed: &[&str]) -> Result<()> {
        if allowed.contains(&value) {
            return Ok(());
        }
        let cause = format!("the entry `{}` has the {field} `{value}`", self.id);
        let help = format!("use one of {}", allowed.join(", "));
        Err(Error::usage(cause, help))
    }
}
