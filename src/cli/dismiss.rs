//! `proofmark dismiss`.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::checks::leave_alone_row;
use crate::code::error::{Error, Result};
use crate::code::finding::Source;
use crate::code::mask::Masker;
use crate::code::text::printable;
use crate::record::{Dismissal, Review};
use crate::store::Store;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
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

pub(super) fn run(args: Args, folder: Option<PathBuf>) -> Result<Exit> {
    let store = stored::store(folder.clone())?;
    let text = match (args.id.map(|id| id.to_uppercase()), args.reason) {
        (Some(id), Some(reason)) => dismiss(
            &store,
            &id,
            &reason,
            &stored::load(folder, args.from.as_deref())?,
        )?,
        (Some(id), None) => undo(&store, &id, folder)?,
        (None, _) => store
            .dismissals()?
            .dismissals
            .iter()
            .map(describe)
            .collect(),
    };
    output::print(&text).map(|()| Exit::Passed)
}

fn dismiss(store: &Store, id: &str, reason: &str, review: &Review) -> Result<String> {
    if reason.trim().is_empty() {
        return Err(Error::usage(
            "the reason is blank",
            "say why the finding is no defect",
        ));
    }
    let unknown = || {
        Error::usage(
            format!("that review has no finding {id}"),
            "`proofmark history show` prints it",
        )
    };
    let finding = review
        .findings
        .iter()
        .find(|it| it.id == id)
        .ok_or_else(unknown)?
        .clone();
    if finding.finding.source == Source::Verify {
        let help = "fix what fails, or review without `--verify`";
        return Err(Error::usage(
            format!("{id} is a failing command, which cannot be dismissed"),
            help,
        ));
    }
    let reason = Masker::default().mask(reason.trim()).into_owned();
    let row = leave_alone_row(&finding.finding, &reason);
    let dismissal = store.edit_dismissals(|all| {
        all.dismissals.retain(|it| {
            (&it.finding.fingerprint, it.finding.title()) != (&finding.fingerprint, finding.title())
        });
        all.made += 1;
        let dismissal = Dismissal {
            dismissal: format!("D{}", all.made),
            reason,
            finding,
        };
        all.dismissals.push(dismissal.clone());
        Ok(dismissal)
    })?;
    Ok(format!(
        "dismissed {}It is from the review of {}.\n\
         It holds in this clone until that code changes; `proofmark dismiss --undo {}` takes it back.\n\
         To make it a rule for everyone, add this to CODE_REVIEW_RULES.md:\n\n{}\n",
        describe(&dismissal),
        printable(&review.scope.label),
        dismissal.dismissal,
        row.trim_end(),
    ))
}

/// A finding's id means what it does in this branch's last review.
fn undo(store: &Store, id: &str, folder: Option<PathBuf>) -> Result<String> {
    let mut named = None;
    if !id.starts_with('D') {
        let Review {
            findings,
            dismissed,
            ..
        } = stored::load(folder, None)?;
        let dismissed = dismissed.into_iter().map(|it| it.finding);
        named = dismissed
            .chain(findings)
            .find(|it| it.id == id)
            .map(|it| it.fingerprint);
    }
    store.edit_dismissals(|all| {
        let unknown = || {
            Error::usage(
                format!("{id} is not dismissed"),
                "`proofmark dismiss --list` shows what is",
            )
        };
        let at = all
            .dismissals
            .iter()
            .rposition(|it| it.dismissal == id || Some(&it.finding.fingerprint) == named.as_ref())
            .ok_or_else(unknown)?;
        Ok(format!(
            "took back {}",
            describe(&all.dismissals.remove(at))
        ))
    })
}

fn describe(
    Dismissal {
        dismissal,
        reason,
        finding,
    }: &Dismissal,
) -> String {
    printable(&format!(
        "{dismissal}: {} ({}): {reason}",
        finding.title(),
        finding.finding.location
    )) + "\n"
}
