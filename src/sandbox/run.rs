//! Runs one command in a clone, and keeps the end of what it prints.

use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::command::VerifyCommand;
use super::environment;
use crate::code::change::Side;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::process::{self, Cancel, ProcessLimits, RunError, platform};

/// The longest timeout that counts. A far longer one would overflow the clock.
const MAX_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// How much of the end of the output is kept.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;
/// How much of one line of the output is quoted.
const MAX_LINE_CHARS: usize = 200;
/// What `sh` and `cmd` exit with for a program that they cannot find or run.
const NOT_STARTED_CODES: [i32; 3] = [126, 127, 9009];

/// A run that ended by itself.
pub(super) struct FinishedRun {
    pub status: ExitStatus,
    /// The end of what it printed: masked, without colours, and with paths from the clone's root.
    pub output: String,
}

/// Runs the command at the root of `clone`, which holds that `side` of the change. It is an error if
/// the shell does not start, or the command runs out of time.
pub(super) fn run_in_clone(
    command: &VerifyCommand,
    clone: &Path,
    side: Side,
    masker: &Masker,
    cancel: &Cancel,
) -> Result<FinishedRun> {
    let side = side_name(side);
    // Of standard error only the end is kept, so any amount can be printed.
    let mut shell = platform::shell_to_stderr(command.command());
    let withheld_secrets = environment::confine(&mut shell, clone, masker);
    let limits = ProcessLimits {
        deadline: Instant::now() + command.timeout.min(MAX_TIMEOUT),
        output_bytes: MAX_OUTPUT_BYTES,
    };
    let captured = process::capture(&mut shell, Vec::new(), limits, cancel)
        .map_err(|error| run_failure(error, side))?;
    tracing::debug!(
        side,
        code = captured.status.code(),
        "the command to verify has ended"
    );

    let output = without_colour_or_root(&captured.stderr, clone);
    Ok(FinishedRun {
        status: captured.status,
        output: withheld_secrets.mask(&masker.mask(&output)).into_owned(),
    })
}

impl FinishedRun {
    /// Fails if the shell could not start the command. `place` says where, after "at the".
    pub fn check_started(&self, place: &str) -> Result<()> {
        let code = self.status.code();
        if !code.is_some_and(|code| NOT_STARTED_CODES.contains(&code)) {
            return Ok(());
        }
        Err(Error::usage(
            format!("it could not start at the {place} ({})", self.last_lines(1)),
            "it runs at the root of a fresh clone, so have it install its needs",
        ))
    }

    /// The last lines of the output that are not blank.
    pub fn last_lines(&self, count: usize) -> String {
        last_lines(&self.output, count)
    }
}

/// The last lines of an output that are not blank.
pub(super) fn last_lines(output: &str, count: usize) -> String {
    let lines = output.lines().filter(|line| !line.trim().is_empty());
    let mut last: Vec<String> = lines
        .rev()
        .take(count)
        .map(|line| shortened(line, MAX_LINE_CHARS))
        .collect();
    last.reverse();
    last.join("\n")
}

/// What messages and folders call a side.
pub(super) fn side_name(side: Side) -> &'static str {
    match side {
        Side::Base => "base",
        Side::Head => "head",
    }
}

pub(super) fn run_failure(error: RunError, side: &str) -> Error {
    let help = match error {
        RunError::TimedOut => "raise `--verify-timeout`",
        _ => "check the command",
    };
    Error::system(format!("at the {side} it {error}"), help).with_source(error)
}

/// Takes the colours out of an output, and the root, with or without its links resolved, off its paths.
pub(super) fn without_colour_or_root(output: &str, root: &Path) -> String {
    let mut output = anstream::adapter::strip_str(output).to_string();
    let resolved = root.canonicalize().unwrap_or(root.to_owned());
    for root in [&resolved, root] {
        let prefix = root.join("").display().to_string();
        output = output
            .replace(&format!("file://{prefix}"), "")
            .replace(&prefix, "");
    }
    output
}
