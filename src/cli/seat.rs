//! `proofmark seat`: has a model answer one prompt of an exchange folder.

use std::path::PathBuf;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::spinner::Spinner;
use crate::app::{self, Session};
use crate::code::error::{Error, Result};
use crate::config::UserSettings;

/// The arguments of `proofmark seat`.
#[derive(Debug, clap::Args)]
pub(super) struct SeatArgs {
    /// A NAME.prompt.md that `review --exchange` wrote; the reply is written beside it
    prompt_file: PathBuf,

    #[command(flatten)]
    model: ModelArgs,
}

/// Answers the prompt, and prints the reply's path.
pub(super) fn run(args: SeatArgs, session: &Session) -> Result<Exit> {
    let session = session.with_settings(UserSettings::load(args.model.to_layer())?);
    let answered = app::answer_seat(&session.with_progress(&Spinner::start()), &args.prompt_file)?;
    match answered {
        Ok(reply) => {
            output::print_line(&reply.to_string_lossy())?;
            Ok(Exit::Passed)
        }
        Err(error) => {
            let help = "the prompt is still pending; run this again";
            output::complain(&Error::system(format!("the seat failed: {error}"), help));
            Ok(Exit::Incomplete)
        }
    }
}
