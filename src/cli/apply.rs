//! `proofmark apply`: writes findings' fixes into the work tree.

use std::path::PathBuf;

use super::exit::Exit;
use super::{output, stored};
use crate::app::{self, AppliedFix, FixKind, ProbeFiles, Session, StoredKind};
use crate::code::error::Result;
use crate::code::text::some_of;

/// The arguments of `proofmark apply`.
#[derive(Debug, clap::Args)]
pub(super) struct ApplyArgs {
    /// The findings to fix, such as `F1 F3` [default: all that come with code]
    #[arg(value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    /// Also add the probe of each proven finding
    #[arg(long)]
    with_test: bool,
    /// The review: a record, `-`, or a number from `history` [default: this branch's last]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

/// Writes the fixes, and says what was done for each finding.
pub(super) fn run(args: &ApplyArgs, session: &Session) -> Result<Exit> {
    let review = stored::load(session, args.from.as_deref(), StoredKind::Any)?;
    let probes = if args.with_test {
        ProbeFiles::Add
    } else {
        ProbeFiles::LeaveOut
    };
    for fix in app::apply_fixes(session, &review, &args.ids, probes)? {
        for line in account_of(&fix) {
            output::print_line(&format!("{}: {line}", fix.id))?;
        }
    }
    Ok(Exit::Passed)
}

fn account_of(fix: &AppliedFix) -> Vec<String> {
    let paths = some_of(&fix.paths);
    let mut lines = vec![match fix.kind {
        Some(FixKind::Verified) => format!("made the verified fix in {paths}"),
        Some(FixKind::Suggested) => {
            format!("made the suggested fix in {paths}; it has not been tested")
        }
        None => "it comes with no fix".into(),
    }];
    if let Some(probe) = fix.probe {
        let files: Vec<&String> = probe.files.keys().collect();
        if !files.is_empty() {
            lines.push(format!("added its probe, {}", some_of(&files)));
        }
        lines.push(format!("the probe's command is: {}", probe.command));
    }
    lines
}
