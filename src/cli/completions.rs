//! `proofmark completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::exit::Exit;
use super::{Cli, output};
use crate::code::error::Result;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The shell that will load the script
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "proofmark", &mut script);
    output::print_bytes(&script).map(|()| Exit::Passed)
}
