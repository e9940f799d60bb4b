//! `proofmark plan`.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::app::{self, Session, StoredKind};
use crate::code::error::Result;
use crate::code::text::printable;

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

pub(super) fn run(args: &PlanArgs, session: &Session) -> Result<Exit> {
    let review = stored::load(session, args.from.as_deref(), StoredKind::Any)?;
    let mut listing = String::new();
    for file in app::write_plans(session, &review, &args.ids, args.output.as_deref())? {
        let shown = file.strip_prefix(&session.start).unwrap_or(&file);
        listing += &format!("{}\n", printable(&shown.to_string_lossy()));
    }
    output::print(&listing)?;
    Ok(Exit::Passed)
}
