//! `proofmark seat`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::spinner::Spinner;
use crate::code::error::{Error, Result};
use crate::code::text::printable;
use crate::config::{Config, ConfigLayer};
use crate::process::Cancel;
use crate::seats::answer_prompt;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A NAME.prompt.md that `review --exchange` wrote; the reply is written beside it
    prompt_file: PathBuf,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: Args, start: &Path, cancel: &Cancel) -> Result<Exit> {
    let config = Config::of(&[
        &args.model.into(),
        &ConfigLayer::from_environment()?,
        &ConfigLayer::from_user_file()?,
    ])?;
    let no_model = || Error::usage("no model is named", "pass `--model` or `--seat-command`");
    let models = config.models.as_ref().ok_or_else(no_model)?;
    let prompt = start.join(args.prompt_file);
    let answered = answer_prompt(
        &prompt,
        (models, config.spending),
        start,
        &Spinner::start(),
        cancel,
    )?;
    match answered {
        Ok(reply) => output::print(&format!("{}\n", printable(&reply.display().to_string())))
            .map(|()| Exit::Passed),
        Err(miss) => {
            output::complain(&Error::usage(
                format!("the seat failed: {miss}"),
                "the prompt is still pending; run this again",
            ));
            Ok(Exit::Incomplete)
        }
    }
}
