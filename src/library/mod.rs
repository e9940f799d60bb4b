//! The library's interface: [`Reviewer`] and [`validate`].

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use clap::ValueEnum;

use crate::app::{self, Session};
use crate::code::error::Error;
use crate::code::text::Text;
use crate::config::{ConfigLayer, UserSettings};
use crate::process::Cancel;
use crate::record::Review;
use crate::report::{self, Format, Violation};
use crate::review::{ReviewOutcome, ReviewRequest};
use crate::seats::SeatMode;

/// Lists where a report breaks its contract, whoever wrote it. Citations are not looked up.
///
/// ```
/// let violations = proofmark::validate("Looks good to me.");
/// assert_eq!(violations[0].rule, "contract");
/// ```
pub fn validate(report: impl AsRef<[u8]>) -> Vec<Violation> {
    report::validate(Text::decode(report.as_ref().to_vec()).as_str()).violations
}

/// Sets up a review, as the flags of `proofmark review` do.
///
/// The repository's `proofmark.toml` applies. The user's `config.toml` and the `PROOFMARK_*`
/// settings do not, so only a model named here is asked.
#[derive(Debug, Clone)]
pub struct Reviewer {
    folder: PathBuf,
    scope: Vec<String>,
    settings: ConfigLayer,
    mode: SeatMode,
}

impl Reviewer {
    /// Reviews the repository around `folder`: by default its current branch and uncommitted work.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            scope: Vec::new(),
            settings: ConfigLayer::default(),
            mode: SeatMode::Ask,
        }
    }

    /// Adds a word of the scope: `staged`, a branch, a range, a commit or a path.
    #[must_use]
    pub fn scope(mut self, word: impl Into<String>) -> Self {
        self.scope.push(word.into());
        self
    }

    /// Names the model, as `PROVIDER/NAME`. With none, the checks run alone.
    #[must_use]
    pub fn model(mut self, model: impl Into<String>) -> Self {
        self.settings.model = Some(model.into());
        self
    }

    /// Names the model's server.
    #[must_use]
    pub fn base_url(mut self, url: impl Into<String>) -> Self {
        self.settings.base_url = Some(url.into());
        self
    }

    /// Runs the review. [`Review::passed`] says how it went.
    pub fn run(&self) -> Result<Review, Error> {
        let cancel = Cancel::default();
        let settings = UserSettings::default().with_override(self.settings.clone());
        let session = Session::new(Some(self.folder.clone()), &cancel)?.with_settings(settings);
        let request = ReviewRequest {
            mode: self.mode.clone(),
            formats: Format::value_variants().to_vec(),
            ..session.review_request(session.scope(self.scope.clone()))
        };
        match app::review(&session, &request)? {
            ReviewOutcome::Reviewed(finished) => Ok(finished.review),
            ReviewOutcome::Waiting(_) | ReviewOutcome::Planned(_) => {
                Err(Error::bug("a review ended without a record"))
            }
        }
    }
}
