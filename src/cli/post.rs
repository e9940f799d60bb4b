//! `proofmark post`, and the flags that name a forge.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::code::error::{Error, Result};
use crate::code::text::printable;
use crate::forge::ForgeChoice;
use crate::http::variable;
use crate::process::Cancel;
use crate::pull_request::post_stored;
use crate::record::{ForgeKind, Posting, Review};
use crate::report::Format;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A JSON record, or a number from `history` [default: the last review of this branch's request]
    #[arg(value_name = "FILE")]
    review: Option<PathBuf>,

    #[command(flatten)]
    forge: ForgeArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Pull requests")]
pub(super) struct ForgeArgs {
    /// The kind of forge [default: from the remote]
    #[arg(long, value_enum, ignore_case = true, env = "PROOFMARK_FORGE")]
    forge: Option<ForgeKind>,

    /// Its API's base URL, to which your token is then sent
    #[arg(
        long,
        value_name = "URL",
        env = "PROOFMARK_API_URL",
        hide_env_values = true
    )]
    api_url: Option<String>,
}

impl From<ForgeArgs> for ForgeChoice {
    fn from(args: ForgeArgs) -> Self {
        Self {
            kind: args.forge,
            api_url: args.api_url.filter(|url| !url.is_empty()),
        }
    }
}

pub(super) fn run(args: Args, folder: Option<PathBuf>, cancel: &Cancel) -> Result<Exit> {
    let kind: (_, fn(&Review) -> bool) = ("review of a pull request", |it| it.pull.is_some());
    let mut review = stored::load_one_of(folder.clone(), args.review.as_deref(), kind)?;
    let (repo, store) = stored::open(folder.clone())?;
    let mut choice = ForgeChoice::from(args.forge);
    // Anyone can write a record, so its API gets a token only if this store has used it before.
    if let Some(pull) = review.pull.as_ref().filter(|_| choice.api_url.is_none()) {
        let was_given = |saved: &Review| {
            saved
                .pull
                .as_ref()
                .is_some_and(|it| it.api_url == pull.api_url && it.api_was_given)
        };
        choice.api_url = store
            .reviews()?
            .flatten()
            .any(|saved| was_given(&saved.review))
            .then(|| pull.api_url.clone());
    }
    crate::report::reword_banned_phrases(&mut review);
    crate::record::conclude(&mut review);
    post_stored(&mut review, &choice, folder.as_deref(), cancel)?;
    review
        .pull
        .iter_mut()
        .for_each(|pull| pull.api_was_given = choice.api_url.as_ref() == Some(&pull.api_url));
    store.save_review(&review, repo.current_branch().unwrap_or_default());
    if let Some(Posting::Posted { review_url, .. }) = review.pull.as_ref().map(|pull| &pull.posting)
    {
        output::print(&format!("{}\n", printable(review_url)))?;
    }
    Ok(if complain_if_failed(&review) {
        Exit::Incomplete
    } else {
        Exit::Passed
    })
}

/// Whether the post failed. In Actions the findings are then shown as annotations, on standard
/// error so that the report stays whole.
pub(super) fn complain_if_failed(review: &Review) -> bool {
    let Some(Posting::Failed { error }) = review.pull.as_ref().map(|pull| &pull.posting) else {
        return false;
    };
    output::complain(&Error::usage(
        format!("the review was not posted: {error}"),
        "`proofmark post` tries again, with no model call",
    ));
    if variable("GITHUB_ACTIONS").is_some() {
        output::log(review.render(Format::Github).trim_end());
    }
    true
}
