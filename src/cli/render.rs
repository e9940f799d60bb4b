//! `proofmark render`.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::code::error::Result;
use crate::git::ScopeRequest;
use crate::record::{Contract, conclude};
use crate::report::Format;
use crate::review::{self, PlaybookFlags};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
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

pub(super) fn run(args: Args, folder: Option<PathBuf>) -> Result<Exit> {
    let start = super::start(folder.clone())?;
    let file = output::destination(&start, args.output)?;
    let mut review = stored::load(folder.clone(), args.review.as_deref())?;
    review.contract = args.contract.unwrap_or(review.contract);
    PlaybookFlags {
        format: args.format,
        ..Default::default()
    }
    .check(review.contract)?;
    crate::report::reword_banned_phrases(&mut review);
    // A record's own verdict is not believed: it follows from the findings.
    conclude(&mut review);
    let outputs = args
        .review
        .map(|path| start.join(path))
        .into_iter()
        .chain(file.clone());
    let scope = ScopeRequest {
        folder,
        outputs: outputs.collect(),
        ..ScopeRequest::default()
    };
    review::reattach(&mut review, args.format, scope, &super::cancel_on_signal()?)?;
    super::review::deliver(&review, args.format, file.as_deref()).map(|()| Exit::Passed)
}
