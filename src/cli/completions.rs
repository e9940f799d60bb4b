//! `proofmark completions`: prints a shell's completion script.

use clap::CommandFactory;

use super::commands::{Cli, CompletionsArgs};
use super::exit::Exit;
use super::output;
use crate::code::error::Result;

/// Prints the script for the shell that was named.
pub(super) fn run(args: &CompletionsArgs) -> Result<Exit> {
    // The generator gets a buffer, since it would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "proofmark", &mut script);
    output::print_bytes(&script)?;
    Ok(Exit::Passed)
}
