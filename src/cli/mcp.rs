//! `proofmark mcp`.

use std::path::PathBuf;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::post::ForgeArgs;
use crate::code::error::Result;
use crate::config::ConfigLayer;
use crate::mcp::{self, ServerOptions};
use crate::process::Cancel;

#[derive(Debug, clap::Args)]
#[command(mut_arg("model", |model| model.help("A model API or an agent CLI; with none, the client answers the seats")))]
pub(super) struct Args {
    /// Let the client run any command, through a `verify` argument
    #[arg(long)]
    allow_verify: bool,

    /// Let the client post reviews on this repository's pull requests
    #[arg(long)]
    allow_post: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    forge: ForgeArgs,
}

pub(super) fn run(args: Args, start: PathBuf, cancel: &Cancel) -> Result<Exit> {
    let options = ServerOptions {
        start,
        above: vec![args.model.into(), ConfigLayer::from_environment()?],
        below: ConfigLayer::from_user_file()?,
        forge: args.forge.into(),
        allow_verify: args.allow_verify,
        allow_post: args.allow_post,
    };
    mcp::serve(options, cancel).map(|()| Exit::Passed)
}
