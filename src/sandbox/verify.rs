//! `--verify`: runs the user's command at the head and, if it fails, at the base.

use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::{citation, environment};
use crate::code::change::{Change, ScopeKind, Side};
use crate::code::error::{Error, Result};
use crate::code::finding::{Finding, Location, Severity, Source};
use crate::code::mask::Masker;
use crate::code::text::{shortened, some_of};
use crate::git::PinnedTrees;
use crate::process::{self, Cancel, ProcessLimits, RunError, platform};
use crate::record::{Note, Unverified};

/// A command that the change must not break.
#[derive(Debug, Clone)]
pub struct VerifyCommand {
    command: String,
    /// For each of its two runs.
    timeout: Duration,
}

impl VerifyCommand {
    /// A blank command, as an unset variable leaves it, would pass.
    pub fn new(command: String, timeout: Duration) -> Result<Self> {
        if command.trim().is_empty() {
            return Err(Error::usage(
                "`--verify` is blank",
                "give it the command that runs the tests",
            )
            .with_tool_cause("`verify` is blank"));
        }
        Ok(Self { command, timeout })
    }

    pub fn command(&self) -> &str {
        &self.command
    }

    /// How reports call it.
    pub(crate) fn name(&self, masker: &Masker) -> String {
        format!("`{}`", shortened(&masker.mask(&self.command), 80))
    }
}

enum Outcome {
    Passed,
    /// The change brought this failure.
    Broken(Ended),
    /// It fails at the base too, so it cannot show what the change breaks.
    AlreadyBroken(Ended),
}

struct Trial<'a> {
    command: &'a str,
    timeout: Duration,
    masker: &'a Masker,
    cancel: &'a Cancel,
}

/// A run that ended by itself.
struct Ended {
    status: ExitStatus,
    /// The end of what it printed, masked.
    output: String,
}

/// What `--verify` showed.
pub enum Verification {
    /// The command passes with the change.
    Passed(Note),
    /// The change makes it fail.
    Broken(Box<Finding>),
    /// It could not show what the change breaks, which leaves the review incomplete.
    Inconclusive(Unverified),
}

/// Runs the command on a change. `trees` is `None` for a patch. Gives `None` for an empty change,
/// and fails only when interrupted.
pub fn verify(
    command: &VerifyCommand,
    change: &Change,
    trees: Option<&PinnedTrees>,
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
    let trial = Trial {
        command: &command.command,
        timeout: command.timeout,
        masker,
        cancel,
    };
    let outcome = trial.compare(trees, change);
    cancel.check()?;
    Ok(match outcome {
        Ok(Outcome::Passed) => Some(Verification::Passed(Note::new(format!(
            "{name} passes with the change."
        )))),
        Ok(Outcome::Broken(head)) => citation::of(&head.output, change, trees)
            .map(|location| Verification::Broken(Box::new(finding(&name, location, &head)))),
        Ok(Outcome::AlreadyBroken(head)) => {
            Some(Verification::Inconclusive(Unverified::failure(format!(
                "{name} fails with the change, and at the base too, so it cannot show what the \
             change breaks. Fix it, or leave out what already failed{}",
                head.ending(5)
            ))))
        }
        Err(error) => Some(verified_nothing(&name, &error)),
    })
}

fn verified_nothing(name: &str, error: &Error) -> Verification {
    let text = format!("{name} verified nothing: {}.", error.with_help());
    Verification::Inconclusive(Unverified::failure(text))
}

impl Trial<'_> {
    fn compare(&self, pinned: &PinnedTrees, change: &Change) -> Result<Outcome> {
        let head = self.run_in(pinned.clone_head(self.cancel)?.path(), "head")?;
        if head.status.success() {
            return Ok(Outcome::Passed);
        }
        let base = pinned.clone_base(self.cancel)?;
        match base
            .map(|clone| self.run_in(clone.path(), "base"))
            .transpose()?
        {
            // Only here can a command that does not start be the change's doing.
            Some(base) if base.status.success() => {}
            // The base cannot pass a test that it does not have.
            Some(_) if self.names_a_new_file(change) => head.check_started("head")?,
            Some(base) => {
                head.check_started("head")?;
                base.check_started("base, and it fails at the head")?;
                return Ok(Outcome::AlreadyBroken(head));
            }
            None if pinned.scope.kind == ScopeKind::Paths => {
                let cause = "it fails, and files that are read whole have no base to compare with";
                return Err(Error::usage(cause, "review a change"));
            }
            None => head.check_started("head")?,
        }
        match &pinned.unpinned_paths()[..] {
            [] => Ok(Outcome::Broken(head)),
            paths => Err(Error::usage(
                format!(
                    "it fails at the head, but in a clone that lacks {}",
                    some_of(paths)
                ),
                "commit or ignore what is too large or unreadable",
            )),
        }
    }

    fn names_a_new_file(&self, change: &Change) -> bool {
        let mut words = self
            .command
            .split(|it: char| it.is_whitespace() || "'\";&|():=".contains(it));
        words.any(|word| {
            change
                .file(word.trim_start_matches("./"))
                .is_some_and(|it| it.version(Side::Base).is_none())
        })
    }

    fn run_in(&self, clone: &Path, end: &str) -> Result<Ended> {
        const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
        // Of standard error only the end is kept, so any amount can be printed.
        let mut command = platform::shell_to_stderr(self.command);
        let removed = environment::confine(&mut command, clone, self.masker);
        let deadline = Instant::now() + self.timeout.min(LONGEST);
        let bounds = ProcessLimits {
            deadline,
            output_bytes: 1 << 20,
        };
        let captured = process::capture(&mut command, Vec::new(), bounds, self.cancel);
        let captured = captured.map_err(|error| {
            let timed_out = matches!(error, RunError::TimedOut);
            let help = if timed_out {
                "raise `--verify-timeout`"
            } else {
                "check the command"
            };
            Error::usage(format!("at the {end} it {error}"), help)
        })?;
        let mut output = anstream::adapter::strip_str(&captured.stderr).to_string();
        for root in clone
            .canonicalize()
            .iter()
            .map(AsRef::as_ref)
            .chain([clone])
        {
            output = output.replace(&root.join("").display().to_string(), "");
        }
        let output = removed.mask(&self.masker.mask(&output)).into_owned();
        Ok(Ended {
            status: captured.status,
            output,
        })
    }
}

impl Ended {
    fn check_started(&self, end: &str) -> Result<()> {
        // What shells exit with for a program that they cannot find or run.
        if !matches!(self.status.code(), Some(126 | 127 | 9009)) {
            return Ok(());
        }
        let cause = format!("it could not start at the {end} ({})", self.tail(1));
        Err(Error::usage(
            cause,
            "it runs at the root of a fresh clone, so have it install its needs",
        ))
    }

    /// Ends a sentence, with the last lines of the output if there are any.
    fn ending(&self, lines: usize) -> String {
        match self.tail(lines) {
            tail if tail.is_empty() => ".".to_owned(),
            tail => format!(". Its output ends:\n{tail}"),
        }
    }

    fn tail(&self, count: usize) -> String {
        let lines = self.output.lines().filter(|line| !line.trim().is_empty());
        let mut last: Vec<_> = lines
            .rev()
            .take(count)
            .map(|line| shortened(line, 200))
            .collect();
        last.reverse();
        last.join("\n")
    }
}

fn finding(name: &str, location: Location, head: &Ended) -> Finding {
    let ending = head.ending(20);
    Finding {
        impact: format!(
            "The command fails only with the change ({}){ending}",
            head.status
        ),
        fix: "Run the command, and fix what it reports.".into(),
        ..Finding::new(
            Source::Verify,
            Severity::High,
            location,
            format!("The change makes {name} fail"),
        )
    }
}
