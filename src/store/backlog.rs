//! The register of deferred work, in the `pr` contract's shape.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Store;
use super::files::read_versioned;
use crate::code::error::{Error, Result};

const FORMAT: u32 = 1;
const FILE: &str = "backlog.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct Backlog {
    format: u32,
    /// Each batch, under its key.
    pub entries: BTreeMap<String, Vec<BacklogEntry>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BacklogEntry {
    #[serde(flatten)]
    pub item: Deferred,
    /// The key of its batch.
    pub source_plan: String,
    pub registered_at: Date,
    #[serde(flatten)]
    pub closure: Option<Closure>,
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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Closure {
    lifecycle: String,
    pub closed_at: Date,
    pub closure_note: String,
}

impl Store {
    pub fn backlog(&self) -> Result<Backlog> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    /// A failed edit leaves the register as it was.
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
    pub fn open(&self) -> impl Iterator<Item = &BacklogEntry> {
        self.entries
            .values()
            .flatten()
            .filter(|entry| entry.closure.is_none())
    }

    /// Adds a batch under the first free one of `key`, `key-2`, `key-3` and so on.
    pub fn register(
        &mut self,
        key: &str,
        items: Vec<Deferred>,
        today: Date,
    ) -> Result<Vec<BacklogEntry>> {
        items.iter().try_for_each(Deferred::check)?;
        let mut ids = HashSet::new();
        if let Some(twice) = items.iter().find(|item| !ids.insert(&item.id)) {
            let cause = format!("two entries have the id `{}`, so none was added", twice.id);
            return Err(Error::usage(cause, "give each entry an id of its own"));
        }
        let (mut free, mut count) = (key.to_owned(), 1);
        while self.entries.contains_key(&free) {
            count += 1;
            free = format!("{key}-{count}");
        }
        let entry = |item| BacklogEntry {
            item,
            source_plan: free.clone(),
            registered_at: today,
            closure: None,
        };
        let batch: Vec<BacklogEntry> = items.into_iter().map(entry).collect();
        if !batch.is_empty() {
            self.entries.insert(free, batch.clone());
        }
        Ok(batch)
    }

    /// Closes the open entries that are `meant`, and returns them.
    pub fn close(
        &mut self,
        meant: impl Fn(&BacklogEntry) -> bool,
        note: &str,
        today: Date,
    ) -> Vec<BacklogEntry> {
        let closure = Closure {
            lifecycle: "resolved".into(),
            closed_at: today,
            closure_note: note.into(),
        };
        let mut closed = Vec::new();
        for entry in self.entries.values_mut().flatten() {
            if entry.closure.is_none() && meant(entry) {
                entry.closure = Some(closure.clone());
                closed.push(entry.clone());
            }
        }
        closed
    }
}

impl Deferred {
    fn check(&self) -> Result<()> {
        if self.id.trim().is_empty() || self.title.trim().is_empty() {
            return Err(Error::usage(
                "an entry's id or title is blank",
                "give each entry both",
            ));
        }
        let one_of = |field: &str, value: &str, allowed: &[&str]| {
            allowed.contains(&value).then_some(()).ok_or_else(|| {
                let cause = format!("the entry `{}` has the {field} `{value}`", self.id);
                Error::usage(cause, format!("use one of {}", allowed.join(", ")))
            })
        };
        one_of(
            "severity",
            &self.severity,
            &["critical", "high", "medium", "low", "nit"],
        )?;
        one_of(
            "decision",
            &self.decision,
            &["defer", "accept", "risk-accepted"],
        )
    }
}
