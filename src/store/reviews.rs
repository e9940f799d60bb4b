//! Past reviews, numbered in the order that they were saved.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::{cannot_use, files_in, read_versioned, write_json};
use super::root::Store;
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::record::{Review, SCHEMA};

const FORMAT: u32 = 1;
const FOLDER: &str = "reviews";

/// The content of one review's file. `R` is a reference while it is being written.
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
    /// Stores a review under the next number. `checkout` is the branch that is checked out.
    pub fn save_review(&self, review: &Review, checkout: Option<String>) {
        self.save(|| self.write_next_review(review, checkout));
    }

    /// The stored reviews, latest first. Each is read only when it is reached, and one that is
    /// pruned meanwhile is left out.
    pub fn reviews(&self) -> Result<impl Iterator<Item = Result<SavedReview>>> {
        let numbers = self.review_numbers().map_err(cannot_use(&self.folder))?;
        Ok(numbers
            .into_iter()
            .filter_map(|number| self.review(number).transpose()))
    }

    /// The review with this number, if it is stored.
    pub fn review(&self, number: u64) -> Result<Option<SavedReview>> {
        read_versioned(&self.review_path(number), FORMAT)
    }

    /// Removes all but the latest `keep` reviews, and the replies that are older than all of those.
    /// Returns how many reviews went.
    pub fn prune(&self, keep: usize) -> Result<usize> {
        self.locked(|| self.remove_old_reviews(keep))
            .map_err(cannot_use(&self.folder))
    }

    fn write_next_review(&self, review: &Review, checkout: Option<String>) -> io::Result<()> {
        let latest = self.review_numbers()?.first().copied().unwrap_or(0);
        let saved = SavedReview {
            format: FORMAT,
            number: latest.saturating_add(1),
            saved_at: Timestamp::now(),
            checkout,
            review,
        };
        write_json(&self.review_path(saved.number), &saved)
    }

    fn remove_old_reviews(&self, keep: usize) -> io::Result<usize> {
        let numbers = self.review_numbers()?;
        let old = numbers.get(keep..).unwrap_or_default();
        let Some(&newest_old) = old.first() else {
            return Ok(0);
        };
        let cutoff = fs::metadata(self.review_path(newest_old))?.modified()?;
        for &number in old {
            fs::remove_file(self.review_path(number))?;
        }
        self.remove_replies_until(cutoff)?;
        Ok(old.len())
    }

    /// The number of each stored review, latest first.
    fn review_numbers(&self) -> io::Result<Vec<u64>> {
        let paths = files_in(&self.folder.join(FOLDER))?;
        let mut numbers: Vec<u64> = paths.iter().filter_map(|path| number_of(path)).collect();
        numbers.sort_unstable_by(|one, other| other.cmp(one));
        Ok(numbers)
    }

    fn review_path(&self, number: u64) -> PathBuf {
        self.folder.join(FOLDER).join(format!("{number:06}.json"))
    }
}

/// The number in the name of a review's file. `None` for any other file.
fn number_of(path: &Path) -> Option<u64> {
    let name = path.file_name()?.to_str()?;
    name.strip_suffix(".json")?.parse().ok()
}

/// Reads a record that the user names: what `--format json` printed, or a file of the store.
/// `name` is what an error calls it.
pub fn review_in(text: &Text, name: &str) -> Result<Review> {
    parse_record(text.as_str()).map_err(|cause| {
        Error::usage(
            format!("{name} is not a review record: {cause}"),
            "make one with `proofmark review --format json`",
        )
    })
}

fn parse_record(text: &str) -> std::result::Result<Review, String> {
    let mut record: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    // A file of the store wraps the record.
    if let Some(saved) = record.get_mut("review") {
        record = saved.take();
    }
    if record["schema"] != SCHEMA {
        return Err(format!("its `schema` is not `{SCHEMA}`"));
    }
    serde_json::from_value(record).map_err(|error| error.to_string())
}
