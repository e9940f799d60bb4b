//! `proofmark mcp`: starts the MCP server.

use super::exit::Exit;
use super::forge_args::ForgeArgs;
use super::model_args::ModelArgs;
use crate::app::Session;
use crate::code::error::Result;
use crate::config::UserSettings;
use crate::mcp::{self, ServerOptions};

/// The arguments of `proofmark mcp`.
#[derive(Debug, clap::Args)]
#[command(mut_arg("model", |model| model.help("A model API or an agent CLI; with none, the client answers the seats")))]
pub(super) struct McpArgs {
    /// Let the client run any command, through a `verify` argument
    #[arg(long)]
    allow_verify: bool,

    /// Let the client run code in the sandbox, through `prove` and `setup` arguments
    #[arg(long)]
    allow_prove: bool,
    /// Run that code unconfined, as you; only for a throwaway container
    #[arg(long, requires = "allow_prove")]
    no_sandbox: bool,
    /// Let the client post reviews on this repository's pull requests
    #[arg(long)]
    allow_post: bool,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    forge: ForgeArgs,
}

/// Serves until the client closes standard input.
pub(super) fn run(args: McpArgs, session: &Session) -> Result<Exit> {
    let options = ServerOptions {
        start: session.start.clone(),
        settings: UserSettings::load(args.model.to_layer())?,
        forge: args.forge.into(),
        allow_verify: args.allow_verify,
        allow_prove: args.allow_prove,
        is_unconfined: args.no_sandbox,
        allow_post: args.allow_post,
    };
    mcp::serve(options, session.cancel)?;
    Ok(Exit::Passed)
}
