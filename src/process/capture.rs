//! Runs a program that may hang, flood its output or leave children behind.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::cancel::Cancel;
use super::pipes::{Pipes, feed, last_lines, read_all};
use super::platform;

/// How long the output of a program that has ended is waited for.
const GRACE_PERIOD: Duration = Duration::from_secs(1);
/// How much of the end of standard error is kept.
const KEPT_STDERR_BYTES: usize = 16 << 10;

/// How long a program may run, and how much it may print on standard output.
#[derive(Debug, Clone, Copy)]
pub struct ProcessLimits {
    pub deadline: Instant,
    pub output_bytes: u64,
}

/// What a program that ended by itself produced.
#[derive(Debug)]
pub struct Captured {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    /// The last whole lines of standard error.
    pub stderr: String,
}

/// Why a program did not run to its end. The message completes a sentence about the program.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
    /// The deadline passed, or the run was cancelled.
    #[error("ran out of time")]
    TimedOut,
    #[error("printed too much")]
    TooMuchOutput,
}

/// Runs the command in a process group of its own, none of which outlives the call.
pub fn capture(
    command: &mut Command,
    input: Vec<u8>,
    limits: ProcessLimits,
    cancel: &Cancel,
) -> Result<Captured, RunError> {
    // The arguments are left out, since they may hold a key.
    tracing::debug!(program = %command.get_program().display(), "starting a program");
    platform::lead_own_group(command);
    let (child, _tracked) = cancel.spawn(command)?;
    let id = child.id();
    let mut watcher = ChildWatcher::start(child, input, limits.output_bytes, cancel)?;

    let status = match watcher.wait_for_exit(limits.deadline) {
        Ok(status) => status,
        Err(error) => {
            platform::kill_tree(id);
            return Err(error);
        }
    };

    // The pipes close with the program, unless something that it started still holds them.
    let mut outcome = watcher.wait_for_output();
    platform::kill_leftovers(id);
    if let Err(RunError::TimedOut) = outcome {
        outcome = watcher.wait_for_output();
    }
    match outcome {
        // Standard error may never close, and the result is usable without it.
        Ok(()) | Err(RunError::TimedOut) => Ok(Captured {
            status,
            stdout: watcher.stdout.ok_or(RunError::TimedOut)?,
            stderr: watcher.stderr.unwrap_or_default(),
        }),
        Err(error) => Err(error),
    }
}

/// A report from one of the threads that watch a child.
enum ChildEvent {
    Exited(io::Result<ExitStatus>),
    Stdout(io::Result<Vec<u8>>),
    Stderr(String),
}

/// Collects a running child's exit status and output.
struct ChildWatcher<'a> {
    events: Receiver<ChildEvent>,
    cancel: &'a Cancel,
    max_stdout_bytes: u64,
    status: Option<ExitStatus>,
    stdout: Option<Vec<u8>>,
    stderr: Option<String>,
}

impl<'a> ChildWatcher<'a> {
    /// Starts one thread for each pipe, and one that waits for the exit. They are never joined,
    /// since a process that left the group could hold a pipe for ever.
    fn start(
        mut child: Child,
        input: Vec<u8>,
        max_stdout_bytes: u64,
        cancel: &'a Cancel,
    ) -> io::Result<Self> {
        let pipes = Pipes::take_from(&mut child)?;
        // One byte more than the limit shows that the limit was passed.
        let stdout = pipes.stdout.take(max_stdout_bytes.saturating_add(1));
        let (exit_sender, events) = mpsc::channel();
        let stdout_sender = exit_sender.clone();
        let stderr_sender = exit_sender.clone();
        thread::spawn(move || feed(pipes.stdin, &input));
        thread::spawn(move || exit_sender.send(ChildEvent::Exited(child.wait())));
        thread::spawn(move || {
            stderr_sender.send(ChildEvent::Stderr(last_lines(
                pipes.stderr,
                KEPT_STDERR_BYTES,
            )))
        });
        thread::spawn(move || stdout_sender.send(ChildEvent::Stdout(read_all(stdout))));
        Ok(Self {
            events,
            cancel,
            max_stdout_bytes,
            status: None,
            stdout: None,
            stderr: None,
        })
    }

    fn wait_for_exit(&mut self, deadline: Instant) -> Result<ExitStatus, RunError> {
        loop {
            if let Some(status) = self.status {
                return Ok(status);
            }
            self.record_next_event(deadline)?;
        }
    }

    /// Waits for both output streams to close, for one grace period at most.
    fn wait_for_output(&mut self) -> Result<(), RunError> {
        let deadline = Instant::now() + GRACE_PERIOD;
        while self.stdout.is_none() || self.stderr.is_none() {
            self.record_next_event(deadline)?;
        }
        Ok(())
    }

    fn record_next_event(&mut self, deadline: Instant) -> Result<(), RunError> {
        let event = self.cancel.receive(&self.events, deadline);
        match event.ok_or(RunError::TimedOut)? {
            ChildEvent::Exited(status) => self.status = Some(status?),
            ChildEvent::Stderr(text) => self.stderr = Some(text),
            ChildEvent::Stdout(bytes) => {
                let bytes = bytes?;
                if bytes.len() as u64 > self.max_stdout_bytes {
                    return Err(RunError::TooMuchOutput);
                }
                self.stdout = Some(bytes);
            }
        }
        Ok(())
    }
}
