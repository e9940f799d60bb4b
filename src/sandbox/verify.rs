//! `--verify`: runs the user's command at the head and, if it fails there, at the base.
//!
//! The change is blamed for a failure only if the command passes at the base, or could not have: there
//! is no base, or the command names a file that the change adds. Only exit statuses are compared, and
//! each side runs once. So a flaky test can be blamed on the change, and a command that fails at the
//! base shows nothing, even if the change breaks more.

use std::collections::BTreeMap;

use super::citation::cited_location;
use super::command::VerifyCommand;
use super::job::{FileContents, SandboxJob};
use super::run::{FinishedRun, run_failure, run_in_clone, side_name};
use super::session::Sandbox;
use crate::code::change::{Change, Repository, ScopeKind, Side};
use crate::code::error::{Error, Result};
use crate::code::finding::{Finding, Location, Severity, Source};
use crate::code::mask::Masker;
use crate::code::text::{file_name, some_of};
use crate::git::PinnedTrees;
use crate::process::{Cancel, Ending, RunError};
use crate::record::{Note, Unverified};

/// How many lines of the output a finding quotes.
const LINES_IN_FINDING: usize = 20;
/// How many lines of the output are quoted of a command that fails at the base too.
const LINES_IF_ALREADY_BROKEN: usize = 5;

/// What `--verify` showed.
pub enum Verification {
    /// The command passes with the change.
    Passed(Note),
    /// The change makes it fail.
    Broken(Box<Finding>),
    /// It could not show what the change breaks, which leaves the review incomplete.
    Inconclusive(Unverified),
}

/// How the command does at the head, against the base. A failure comes with the run at the head.
enum SideComparison {
    Passed,
    /// The change brought this failure.
    Broken(FinishedRun),
    /// It fails at the base too, so it cannot show what the change breaks.
    AlreadyBroken(FinishedRun),
}

/// Runs the command on a change, in the sandbox if there is one. `trees` is `None` for a patch. Gives
/// `None` for an empty change, and fails only when interrupted.
pub fn verify(
    command: &VerifyCommand,
    change: &Change,
    trees: Option<&PinnedTrees>,
    sandbox: Option<&Sandbox>,
    masker: &Masker,
    cancel: &Cancel,
) -> Result<Option<Verification>> {
    if change.files.is_empty() {
        return Ok(None);
    }
    let name = command.name(masker);
    let Some(trees) = trees else {
        let error = Error::usage("a patch has no checkout", "apply it, and review that");
        return Ok(Some(verified_nothing(&name, &error)));
    };
    let run = |side| match sandbox {
        Some(sandbox) => run_in_sandbox(command, sandbox, side, &FileContents::new()),
        None => run_in_clone(
            command,
            trees.clone_side(side, cancel)?.path(),
            side,
            masker,
            cancel,
        ),
    };
    let comparison = compare_sides(command, change, trees, run);
    cancel.check()?;

    let verification = match comparison {
        Ok(SideComparison::Passed) => {
            Verification::Passed(Note::new(format!("{name} passes with the change.")))
        }
        Ok(SideComparison::Broken(head)) => {
            if let Some(sandbox) = sandbox
                && let Err(error) = check_withheld(sandbox, &head)
            {
                return Ok(Some(verified_nothing(&name, &error)));
            }
            let Some(location) = cited_location(&head.output, change, trees) else {
                return Ok(None);
            };
            broken(&name, location, &head)
        }
        Ok(SideComparison::AlreadyBroken(head)) => already_broken(&name, &head),
        Err(error) => verified_nothing(&name, &error),
    };
    Ok(Some(verification))
}

/// Runs the command at the head and, if need be, at the base. An error says why that shows nothing.
fn compare_sides(
    command: &VerifyCommand,
    change: &Change,
    trees: &PinnedTrees,
    run: impl Fn(Side) -> Result<FinishedRun>,
) -> Result<SideComparison> {
    let head = run(Side::Head)?;
    if head.status.success() {
        return Ok(SideComparison::Passed);
    }

    if trees.id_of(Side::Base).is_some() {
        let base = run(Side::Base)?;
        // Only if the base passes can a command that does not start be the change's doing.
        if !base.status.success() {
            head.check_started("head")?;
            // The base cannot pass a test that it does not have.
            if !command.names_a_new_file(change) {
                base.check_started("base, and it fails at the head")?;
                return Ok(SideComparison::AlreadyBroken(head));
            }
        }
    } else if trees.scope.kind == ScopeKind::Paths {
        let cause = "it fails, and files that are read whole have no base to compare with";
        return Err(Error::usage(cause, "review a change"));
    } else {
        head.check_started("head")?;
    }

    let missing = trees.unpinned_paths();
    if !missing.is_empty() {
        let missing = some_of(&missing);
        return Err(Error::usage(
            format!("it fails at the head, but in a clone that lacks {missing}"),
            "commit or ignore what is too large or unreadable",
        ));
    }
    Ok(SideComparison::Broken(head))
}

/// Fails if the command may have failed only for want of a file that the sandbox leaves out: one that
/// the change adds, or that the output names.
fn check_withheld(sandbox: &Sandbox, head: &FinishedRun) -> Result<()> {
    let subject = sandbox.subject;
    let is_added = |path: &str| {
        subject
            .change
            .file(path)
            .is_some_and(|it| it.version(Side::Base).is_none())
    };
    let mut wanted: Vec<&str> = subject.trees.index()?.files().collect();
    wanted.retain(|path| {
        !sandbox.shows(path) && (is_added(path) || head.output.contains(file_name(path)))
    });
    if wanted.is_empty() {
        return Ok(());
    }
    Err(Error::usage(
        format!(
            "it fails at the head, but the sandbox withholds {}",
            some_of(&wanted)
        ),
        "if it needs that, run it without `--prove`",
    ))
}

/// Runs the command on one side, with these edits. It is an error if it does not end by itself.
pub(super) fn run_in_sandbox(
    command: &VerifyCommand,
    sandbox: &Sandbox,
    side: Side,
    edits: &FileContents,
) -> Result<FinishedRun> {
    let ran = sandbox.run(&SandboxJob {
        side,
        edits,
        files: &BTreeMap::new(),
        command: command.command(),
        time: command.timeout,
    })?;
    let side = side_name(side);
    match ran.ending {
        Ending::Exited(status) => Ok(FinishedRun {
            status,
            output: ran.output,
        }),
        Ending::TimedOut => Err(run_failure(RunError::TimedOut, side)),
        Ending::Stopped(why) => Err(Error::usage(
            format!("at the {side} it {why}"),
            "check the command",
        )),
    }
}

fn broken(name: &str, location: Location, head: &FinishedRun) -> Verification {
    let title = format!("The change makes {name} fail");
    let statement = format!("The command fails only with the change ({})", head.status);
    Verification::Broken(Box::new(Finding {
        impact: with_output(&statement, head, LINES_IN_FINDING),
        fix: "Run the command, and fix what it reports.".into(),
        ..Finding::new(Source::Verify, Severity::High, location, title)
    }))
}

fn already_broken(name: &str, head: &FinishedRun) -> Verification {
    let statement = format!(
        "{name} fails with the change, and at the base too, so it cannot show what the change \
         breaks. Fix it, or leave out what already failed"
    );
    let text = with_output(&statement, head, LINES_IF_ALREADY_BROKEN);
    Verification::Inconclusive(Unverified::failure(text))
}

fn verified_nothing(name: &str, error: &Error) -> Verification {
    let text = format!("{name} verified nothing: {}.", error.with_help());
    Verification::Inconclusive(Unverified::failure(text))
}

/// A statement as a sentence, and then the last lines of the run's output, if it has any.
fn with_output(statement: &str, run: &FinishedRun, line_count: usize) -> String {
    let lines = run.last_lines(line_count);
    if lines.is_empty() {
        return format!("{statement}.");
    }
    format!("{statement}. Its output ends:\n{lines}")
}
