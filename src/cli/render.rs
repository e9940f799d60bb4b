//! `proofmark render`.

use std::path::PathBuf;

use super::exit::Exit;
use super::send::send;
use super::{output, stored};
use crate::app::{self, Session, StoredKind};
use crate::code::error::Result;
use crate::record::Contract;
use crate::report::Format;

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

pub(super) fn run(args: RenderArgs, session: &Session) -> Result<Exit> {
    let file = output::destination(&session.start, args.output)?;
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
