//! Finds a past review for the commands that follow from one.

use std::path::{Path, PathBuf};

use super::input;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::pipeline::input_name;
use crate::process::Cancel;
use crate::report::Review;
use crate::store::{Saving, Store, review_in};

/// The store of the repository around `folder`.
pub(super) fn store(folder: Option<PathBuf>) -> Result<Store> {
    let start = super::start(folder.clone())?;
    match Repo::discover(folder.as_deref(), &Cancel::default())?.and_then(|repo| repo.common_dir) {
        Some(git_dir) => Ok(Store::new(&git_dir, Saving::On)),
        None => Err(Error::new(
            format!("{} is not in a git repository, so nothing is stored", start.display()),
            "run inside the repository, or name a file that `--format json` wrote",
        )),
    }
}

/// `which` is a file, `-`, a number from `history`, or `last`, which is also the default.
pub(super) fn load(folder: Option<PathBuf>, which: Option<&Path>) -> Result<Review> {
    let which = which.unwrap_or(Path::new("last"));
    let (name, start) = (which.display().to_string(), super::start(folder.clone())?);
    let saved = match name.parse() {
        Ok(number) if !start.join(which).is_file() => store(folder)?.review(number)?,
        _ if name == "last" => store(folder)?.reviews()?.next().transpose()?,
        _ => return review_in(&input::read(&start, which)?, &input_name(which)),
    };
    let missing = || {
        Error::new(
            format!("there is no stored review `{name}`"),
            "run `proofmark review`, or see `proofmark history`",
        )
    };
    saved.map(|saved| saved.review).ok_or_else(missing)
}
