//! The library's way in.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::code::error::Error;
use crate::code::text::Text;
use crate::config::ConfigLayer;
use crate::process::{Cancel, NoProgress};
use crate::record::Review;
use crate::report::{self, Format, Violation};
use crate::review::{self, ReviewOutcome, ReviewRequest};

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
    request: ReviewRequest,
    settings: ConfigLayer,
}

impl Reviewer {
    /// Reviews the repository around `folder`: by default its current branch and uncommitted work.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let formats = Format::value_variants().to_vec();
        let mut request = ReviewRequest {
            formats,
            ..ReviewRequest::default()
        };
        request.scope.folder = Some(folder.into());
        Self {
            request,
            settings: ConfigLayer::default(),
        }
    }

    /// Adds a word of the scope: `staged`, a branch, a range, a commit or a path.
    #[must_use]
    pub fn scope(mut self, word: impl Into<String>) -> Self {
        self.request.scope.words.push(word.into());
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

    /// Runs the review.
    pub fn run(&self) -> Result<Review, Error> {
        let request = ReviewRequest {
            above: vec![self.settings.clone()],
            ..self.request.clone()
        };
        match review::run(&request, &NoProgress, &Cancel::default())? {
            ReviewOutcome::Reviewed { review, .. } => Ok(*review),
            ReviewOutcome::Waiting(_) | ReviewOutcome::Planned(_) => {
                Err(Error::bug("a review ended without a record"))
            }
        }
    }
}
