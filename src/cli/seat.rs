//! `proofmark seat`.

use std::path::PathBuf;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::spinner::Spinner;
use crate::app::{self, Session};
use crate::code::error::{Error, Result};
use crate::code::text::printable;
use crate::config::UserSettings;

#[derive(Debug, clap::Args)]
pub(super) struct SeatArgs {
    /// A NAME.prompt.md that `review --exchange` wrote; the reply is written beside it
    prompt_file: PathBuf,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: SeatArgs, session: &Session) -> Result<Exit> {
    let session = session.with_settings(UserSettings::load(args.model.into())?);
    let answered = app::answer_seat(&session.with_progress(&Spinner::start()), &args.prompt_file)?;
    match answered {
        Ok(reply) => {
            output::print(&format!("{}\n", printable(&reply.display().to_string())))?;
            Ok(Exit::Passed)
        }
        Err(error) => {
            let help = "the prompt is still pending; run this again";
            output::complain(&Error::system(format!("the seat failed: {error}"), help));
            Ok(Exit::Incomplete)
        }
    }
}
