//! Past reviews, numbered in the order that they were saved.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Store;
use super::files::{cannot_use, files_in, read_versioned, write_json};
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::record::{Review, SCHEMA};

const FORMAT: u32 = 1;
const FOLDER: &str = "reviews";

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedReview<R = Review> {
    format: u32,
    pub number: u64,
    pub saved_at: Timestamp,
    /// The branch that was checked out at the time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    pub review: R,
}

impl Store {
    pub fn save_review(&self, review: &Review, checkout: Option<String>) {
        self.save(|folder| {
            let number = self
                .review_numbers()?
                .first()
                .map_or(1, |latest| latest.saturating_add(1));
            let saved = SavedReview {
                format: FORMAT,
                number,
                saved_at: Timestamp::now(),
                checkout,
                review,
            };
            write_json(&path_of(folder, number), &saved)
        });
    }

    /// The latest first, each read only when it is reached. One that is pruned meanwhile is left out.
    pub fn reviews(&self) -> Result<impl Iterator<Item = Result<SavedReview>>> {
        let numbers = self.review_numbers().map_err(cannot_use(&self.folder))?;
        Ok(numbers
            .into_iter()
            .filter_map(|number| self.review(number).transpose()))
    }

    pub fn review(&self, number: u64) -> Result<Option<SavedReview>> {
        read_versioned(&path_of(&self.folder, number), FORMAT)
    }

    /// Removes all but the latest `keep` reviews, and the replies that are older than all of those.
    /// Returns how many reviews went.
    pub fn prune(&self, keep: usize) -> Result<usize> {
        let prune = |folder: &Path| {
            let numbers = self.review_numbers()?;
            let old = numbers.get(keep..).unwrap_or_default();
            let Some(&newest_old) = old.first() else {
                return Ok(0);
            };
            let cutoff = fs::metadata(path_of(folder, newest_old))?.modified()?;
            old.iter()
                .try_for_each(|&number| fs::remove_file(path_of(folder, number)))?;
            self.remove_replies_until(cutoff).map(|()| old.len())
        };
        self.locked(prune).map_err(cannot_use(&self.folder))
    }

    /// The latest first.
    fn review_numbers(&self) -> io::Result<Vec<u64>> {
        let names = files_in(&self.folder.join(FOLDER))?;
        let number = |path: &PathBuf| {
            path.file_name()?
                .to_str()?
                .strip_suffix(".json")?
                .parse()
                .ok()
        };
        let mut numbers: Vec<u64> = names.iter().filter_map(number).collect();
        numbers.sort_unstable_by(|one, other| other.cmp(one));
        Ok(numbers)
    }
}

/// Reads what `--format json` printed, or a file of the store.
pub fn review_in(text: &Text, name: &str) -> Result<Review> {
    let invalid = |cause: String| {
        Error::usage(
            format!("{name} is not a review record: {cause}"),
            "make one with `proofmark review --format json`",
        )
    };
    let mut record: serde_json::Value =
        serde_json::from_str(text.as_str()).map_err(|error| invalid(error.to_string()))?;
    if let Some(saved) = record.get_mut("review") {
        record = saved.take();
    }
    if record["schema"] != SCHEMA {
        return Err(invalid(format!("its `schema` is not `{SCHEMA}`")));
    }
    serde_json::from_value(record).map_err(|error| invalid(error.to_string()))
}

fn path_of(folder: &Path, number: u64) -> PathBuf {
    folder.join(FOLDER).join(format!("{number:06}.json"))
}
