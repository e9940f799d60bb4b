//! `proofmark tally`.

use std::path::PathBuf;

use super::exit::Exit;
use super::output::{self, TextOrJson};
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::code::text;
use crate::record::{Contract, TallyExtras, TallyResult};
use crate::store::input_name;

#[derive(Debug, clap::Args)]
pub(super) struct TallyArgs {
    /// A JSON array of findings, each with a `severity` or a `mergeClass`; `-` is standard input
    file: PathBuf,

    /// Whose formula to use; under `rules`, the default score table
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    contract: Contract,

    /// How many items remain unverified
    #[arg(long, value_name = "N", default_value_t)]
    unverified: usize,

    /// How many acceptance criteria are unmet, but safe to ship without
    #[arg(long, value_name = "N", default_value_t)]
    unmet_safe: u16,

    /// How many acceptance criteria are unmet, and unsafe to ship without
    #[arg(long, value_name = "N", default_value_t)]
    unmet_unsafe: u16,

    /// How to show the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,
}

pub(super) fn run(args: &TallyArgs, session: &Session) -> Result<Exit> {
    let TallyArgs {
        ref file,
        contract,
        unverified,
        unmet_safe,
        unmet_unsafe,
        ..
    } = *args;
    let extras = TallyExtras {
        unverified,
        unmet_safe,
        unmet_unsafe,
    };
    let text = app::read_json(session, file)?;
    let counted = TallyResult::of_text(&input_name(file), text.as_str(), extras, contract)?;
    output::print(&match args.format {
        TextOrJson::Text => counted.lines.join("\n") + "\n",
        TextOrJson::Json => text::json(&counted),
    })?;
    Ok(Exit::Passed)
}
