//! `proofmark plan`: writes a fix plan for each of some findings.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::app::{self, Session, StoredKind};
use crate::code::error::Result;

/// The arguments of `proofmark plan`.
#[derive(Debug, clap::Args)]
pub(super) struct PlanArgs {
    /// The findings to plan for, such as `F1 F3`
    #[arg(required = true, value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,

    /// The review: a record, `-`, or a number from `history` [default: this branch's last]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Write the plans to DIR [default: plans/audit-DATE in the work tree]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

/// Writes the plans, and prints the path of each file.
pub(super) fn run(args: &PlanArgs, session: &Session) -> Result<Exit> {
    let review = stored::load(session, args.from.as_deref(), StoredKind::Any)?;
    for file in app::write_plans(session, &review, &args.ids, args.output.as_deref())? {
        let shown = file.strip_prefix(&session.start).unwrap_or(&file);
        output::print_line(&shown.to_string_lossy())?;
    }
    Ok(Exit::Passed)
}
