//! Finds a past review for the commands that follow from one.

use std::path::{Path, PathBuf};

use super::{input, output};
use crate::code::error::{Error, Result};
use crate::git::Repo;
use crate::history::{LatestReview, latest};
use crate::process::Cancel;
use crate::record::Review;
use crate::store::{Saving, Store, input_name, review_in};

/// The store of the repository around `folder`.
pub(super) fn store(folder: Option<PathBuf>) -> Result<Store> {
    open(folder).map(|(_, store)| store)
}

/// The repository around `folder`, and its store.
pub(super) fn open(folder: Option<PathBuf>) -> Result<(Repo, Store)> {
    let start = super::start(folder.clone())?;
    let repo = Repo::discover(folder.as_deref(), &Cancel::default())?;
    let store = repo
        .as_ref()
        .and_then(|repo| Some(Store::new(repo.common_dir.as_ref()?, Saving::On)));
    repo.zip(store).ok_or_else(|| {
        Error::usage(
            format!(
                "{} is not in a git repository, so nothing is stored",
                start.display()
            ),
            "run inside the repository, or name a file that `--format json` wrote",
        )
    })
}

/// `which` is a file, `-`, a number from `history`, or `last`, which is also the default.
pub(super) fn load(folder: Option<PathBuf>, which: Option<&Path>) -> Result<Review> {
    load_one_of(folder, which, ("review", |_| true))
}

/// Likewise, but `last` looks only at the reviews of one kind, given with its name.
pub(super) fn load_one_of(
    folder: Option<PathBuf>,
    which: Option<&Path>,
    (kind, is_wanted): (&str, fn(&Review) -> bool),
) -> Result<Review> {
    let which = which.unwrap_or(Path::new("last"));
    let (name, start) = (which.display().to_string(), super::start(folder.clone())?);
    let (review, wanted) = match name.parse() {
        Ok(number) if !start.join(which).is_file() => (
            store(folder)?.review(number)?.map(|saved| saved.review),
            format!("review `{name}`"),
        ),
        _ if name == "last" => (last(folder, is_wanted)?, format!("{kind} for this branch")),
        _ => return review_in(&input::read(&start, which)?, &input_name(which)),
    };
    review.ok_or_else(|| {
        Error::usage(
            format!("there is no stored {wanted}"),
            "run `proofmark review`, or give a number from `proofmark history`",
        )
    })
}

fn last(folder: Option<PathBuf>, is_wanted: fn(&Review) -> bool) -> Result<Option<Review>> {
    let (repo, store) = open(folder)?;
    let Some(LatestReview {
        review,
        passed_over,
    }) = latest(&store, &repo, is_wanted)?
    else {
        return Ok(None);
    };
    if let Some(later) = passed_over {
        output::warn(&format!(
            "this is the last review of this branch; the later one of {} is number {}",
            later.review.scope.label, later.number
        ));
    }
    Ok(Some(review))
}
