//! `proofmark man`: prints the man page, or writes one for every command.

use std::{fs, io};

use clap::CommandFactory;

use super::commands::{Cli, ManArgs};
use super::exit::Exit;
use super::output;
use crate::app::Session;
use crate::code::error::{Error, Result};

/// Writes every page to the `--output` folder, or else prints the main one.
pub(super) fn run(args: &ManArgs, session: &Session) -> Result<Exit> {
    if let Some(folder) = &args.output {
        let folder = session.start.join(folder);
        fs::create_dir_all(&folder).map_err(cannot_write)?;
        clap_mangen::generate_to(Cli::command(), &folder).map_err(cannot_write)?;
    } else {
        let mut page = Vec::new();
        let manual = clap_mangen::Man::new(Cli::command());
        manual.render(&mut page).map_err(cannot_write)?;
        output::print_bytes(&page)?;
    }
    Ok(Exit::Passed)
}

fn cannot_write(error: io::Error) -> Error {
    let cause = format!("cannot write the manual: {error}");
    Error::system(cause, "give `--output` a writable folder").with_source(error)
}
