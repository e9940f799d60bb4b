//! `proofmark tally`: computes the verdict and the score of a list of findings.

use std::path::PathBuf;

use super::exit::Exit;
use super::text_or_json::TextOrJson;
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::record::{Contract, TallyExtras, TallyResult};
use crate::store::input_name;

/// The arguments of `proofmark tally`.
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

/// Prints what the findings add up to. The exit code does not depend on the verdict.
pub(super) fn run(args: &TallyArgs, session: &Session) -> Result<Exit> {
    let extras = TallyExtras {
        unverified: args.unverified,
        unmet_safe: args.unmet_safe,
        unmet_unsafe: args.unmet_unsafe,
    };
    let text = app::read_json(session, &args.file)?;
    let file_name = input_name(&args.file);
    let result = TallyResult::parse(&file_name, text.as_str(), extras, args.contract)?;
    args.format
        .print(&result, || result.lines.join("\n") + "\n")?;
    Ok(Exit::Passed)
}
