//! `proofmark man`.

use std::path::Path;

use clap::CommandFactory;

use super::commands::{Cli, ManArgs};
use super::exit::Exit;
use super::output;
use crate::code::error::{Error, Result};

pub(super) fn run(args: &ManArgs, start: &Path) -> Result<Exit> {
    let cannot = |error| {
        Error::usage(
            format!("cannot write the manual: {error}"),
            "give `--output` a writable folder",
        )
    };
    if let Some(folder) = args.output.as_ref().map(|folder| start.join(folder)) {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .map_err(cannot)?;
        return Ok(Exit::Passed);
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(Cli::command())
        .render(&mut page)
        .map_err(cannot)?;
    output::print_bytes(&page).map(|()| Exit::Passed)
}
