//! `proofmark completions`.

use clap::CommandFactory;

use super::commands::{Cli, CompletionsArgs};
use super::exit::Exit;
use super::output;
use crate::code::error::Result;

pub(super) fn run(args: &CompletionsArgs) -> Result<Exit> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "proofmark", &mut script);
    output::print_bytes(&script).map(|()| Exit::Passed)
}
