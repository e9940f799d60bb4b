//! `proofmark render`: shows a stored review again, in any format.

use std::path::PathBuf;

use super::exit::Exit;
use super::send::send;
use super::{output_file, stored};
use crate::app::{self, Session, StoredKind};
use crate::code::error::Result;
use crate::record::Contract;
use crate::report::Format;

/// The arguments of `proofmark render`.
#[derive(Debug, clap::Args)]
pub(super) struct RenderArgs {
    /// A JSON record, `-`, a number from `history`, or `last`, of this branch [default: last]
    #[arg(value_name = "FILE")]
    review: Option<PathBuf>,

    /// How to show it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Count and lay out its findings under another contract
    #[arg(long, value_enum, ignore_case = true)]
    contract: Option<Contract>,

    /// Write the report to FILE
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Shows the review. The exit code does not depend on its verdict.
pub(super) fn run(args: RenderArgs, session: &Session) -> Result<Exit> {
    let file = output_file::resolve(&session.start, args.output.as_deref())?;
    let mut review = stored::load(session, args.review.as_deref(), StoredKind::Any)?;
    if let Some(contract) = args.contract {
        review.contract = contract;
    }
    let record = args.review.map(|path| session.start.join(path));
    let own_files = record.into_iter().chain(file.clone()).collect();
    app::prepare_to_render(session, &mut review, args.format, own_files)?;
    send(&review, args.format, file.as_deref())?;
    Ok(Exit::Passed)
}
