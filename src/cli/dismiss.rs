//! `proofmark dismiss`: sets a finding aside, takes that back, or lists the dismissals.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::{output, stored};
use crate::app::{self, Session, StoredKind};
use crate::checks::leave_alone_row;
use crate::code::error::Result;
use crate::code::text::printable;
use crate::record::Dismissal;

/// The arguments of `proofmark dismiss`.
#[derive(Debug, clap::Args)]
pub(super) struct DismissArgs {
    /// A finding of this branch's last review, such as F2; with --undo, also a dismissal, such as D1
    #[arg(required_unless_present = "list")]
    id: Option<String>,

    /// Why it is no defect. Later reviews list it
    #[arg(long, required_unless_present_any = ["undo", "list"])]
    reason: Option<String>,

    /// The review that the finding is from: a JSON record, or a number from `history`
    #[arg(long, value_name = "REVIEW")]
    from: Option<PathBuf>,

    /// Take a dismissal back
    #[arg(long, conflicts_with_all = ["reason", "from"])]
    undo: bool,

    /// List the dismissals
    #[arg(long, exclusive = true)]
    list: bool,
}

/// Dismisses the finding if there is a reason, undoes if there is only an id, and otherwise lists.
pub(super) fn run(args: DismissArgs, session: &Session) -> Result<Exit> {
    let id = args.id.map(|id| id.to_uppercase());
    let text = match (id, args.reason) {
        (Some(id), Some(reason)) => dismiss(session, &id, &reason, args.from.as_deref())?,
        (Some(id), None) => undo(session, &id)?,
        (None, _) => list(session)?,
    };
    output::print(&text)?;
    Ok(Exit::Passed)
}

fn list(session: &Session) -> Result<String> {
    let saved = session.store()?.dismissals()?;
    Ok(saved.dismissals.iter().map(describe).collect())
}

fn dismiss(session: &Session, id: &str, reason: &str, from: Option<&Path>) -> Result<String> {
    let review = stored::load(session, from, StoredKind::Any)?;
    let dismissal = app::dismiss(session, &review, id, reason)?;
    Ok(format!(
        "dismissed {}It is from the review of {}.\n\
         It holds in this clone until that code changes; `proofmark dismiss --undo {}` takes it back.\n\
         To make it a rule for everyone, add this to CODE_REVIEW_RULES.md:\n\n{}\n",
        describe(&dismissal),
        printable(&review.scope.label),
        dismissal.dismissal,
        leave_alone_row(&dismissal.finding.finding, &dismissal.reason).trim_end(),
    ))
}

/// Takes a dismissal back. A finding's id is looked up in this branch's last review.
fn undo(session: &Session, id: &str) -> Result<String> {
    let is_dismissal_id = id.starts_with('D');
    let review = if is_dismissal_id {
        None
    } else {
        Some(stored::load(session, None, StoredKind::Any)?)
    };
    let dismissal = app::undo_dismissal(session, review.as_ref(), id)?;
    Ok(format!("took back {}", describe(&dismissal)))
}

/// One line about a dismissal, with its line end.
fn describe(dismissal: &Dismissal) -> String {
    let id = &dismissal.dismissal;
    let title = dismissal.finding.title();
    let location = &dismissal.finding.finding.location;
    output::line(&format!("{id}: {title} ({location}): {}", dismissal.reason))
}
