//! `proofmark post`: posts a stored review on its pull request.

use std::path::PathBuf;

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::{output, stored};
use crate::app::{self, Session, StoredKind};
use crate::code::error::{Error, Result};
use crate::http::variable;
use crate::record::{Posting, Review};
use crate::report::Format;

/// The arguments of `proofmark post`.
#[derive(Debug, clap::Args)]
pub(super) struct PostArgs {
    /// A JSON record, or a number from `history` [default: the last review of this branch's request]
    #[arg(value_name = "FILE")]
    review: Option<PathBuf>,

    #[command(flatten)]
    forge: ForgeArgs,
}

/// Posts the review, and prints its URL.
pub(super) fn run(args: PostArgs, session: &Session) -> Result<Exit> {
    let mut review = stored::load(session, args.review.as_deref(), StoredKind::PullRequest)?;
    app::post(session, &mut review, args.forge.into())?;
    if let Some(pull) = &review.pull
        && let Posting::Posted { review_url, .. } = &pull.posting
    {
        output::print_line(review_url)?;
    }
    complain_if_failed(&review);
    if review.post_error().is_some() {
        return Ok(Exit::Incomplete);
    }
    Ok(Exit::Passed)
}

/// Says so if the post failed. In GitHub Actions the findings are then shown as annotations, on standard
/// error so that the report stays whole.
pub(super) fn complain_if_failed(review: &Review) {
    let Some(error) = review.post_error() else {
        return;
    };
    output::complain(&Error::network(
        format!("the review was not posted: {error}"),
        "`proofmark post` tries again, with no model call",
    ));
    if variable("GITHUB_ACTIONS").is_some() {
        output::log(review.render(Format::Github).trim_end());
    }
}
