//! Runs a program that may hang, flood its output or leave children behind.

use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::cancel::Cancel;
use super::platform;
use super::stream::{feed, pipes};

/// What a program may take.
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

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
    /// Also what a cancelled run gives.
    #[error("ran out of time")]
    TimedOut,
    #[error("printed too much")]
    TooMuchOutput,
}

enum Event {
    Exited(io::Result<ExitStatus>),
    Stdout(io::Result<Vec<u8>>),
    Stderr(String),
}

/// What the events have told so far.
#[derive(Default)]
struct Heard {
    status: Option<ExitStatus>,
    stdout: Option<Vec<u8>>,
    stderr: Option<String>,
}

impl Heard {
    fn has_exit(&self) -> bool {
        self.status.is_some()
    }

    fn has_both_streams(&self) -> bool {
        self.stdout.is_some() && self.stderr.is_some()
    }
}

/// Runs the command in a process group of its own, none of which outlives the call.
pub fn capture(
    command: &mut Command,
    input: Vec<u8>,
    bounds: ProcessLimits,
    cancel: &Cancel,
) -> Result<Captured, RunError> {
    platform::lead_own_group(command);
    let (mut child, _tracked) = cancel.spawn(command)?;
    let (id, (stdin, stdout, stderr)) = (child.id(), pipes(&mut child)?);

    // These threads are never joined: a process that left the group could hold a pipe for ever.
    let (exited, events) = mpsc::channel();
    let (printed, complained) = (exited.clone(), exited.clone());
    thread::spawn(move || feed(stdin, &input));
    thread::spawn(move || exited.send(Event::Exited(child.wait())));
    thread::spawn(move || complained.send(Event::Stderr(last_lines(stderr))));
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = stdout
            .take(bounds.output_bytes.saturating_add(1))
            .read_to_end(&mut bytes);
        printed.send(Event::Stdout(read.map(|_| bytes)))
    });

    let mut heard = Heard::default();
    let mut listen = |deadline: Instant, is_enough: fn(&Heard) -> bool| -> Result<(), RunError> {
        while !is_enough(&heard) {
            match cancel
                .receive(&events, deadline)
                .ok_or(RunError::TimedOut)?
            {
                Event::Exited(exit) => heard.status = Some(exit?),
                Event::Stderr(text) => heard.stderr = Some(text),
                Event::Stdout(Ok(bytes)) if bytes.len() as u64 > bounds.output_bytes => {
                    return Err(RunError::TooMuchOutput);
                }
                Event::Stdout(bytes) => heard.stdout = Some(bytes?),
            }
        }
        Ok(())
    };
    listen(bounds.deadline, Heard::has_exit).inspect_err(|_| platform::kill_tree(id))?;
    // The pipes close with the program, unless something that it started still holds them.
    let grace = || Instant::now() + Duration::from_secs(1);
    let mut drained = listen(grace(), Heard::has_both_streams);
    platform::kill_leftovers(id);
    if let Err(RunError::TimedOut) = drained {
        drained = listen(grace(), Heard::has_both_streams);
    }
    match (drained, heard) {
        (
            Ok(()) | Err(RunError::TimedOut),
            Heard {
                status: Some(status),
                stdout: Some(stdout),
                stderr,
            },
        ) => Ok(Captured {
            status,
            stdout,
            stderr: stderr.unwrap_or_default(),
        }),
        (drained, _) => Err(drained.err().unwrap_or(RunError::TimedOut)),
    }
}

/// Whole lines only, since a secret cut in half could not be recognised and masked.
fn last_lines(mut stream: impl Read) -> String {
    const KEPT: usize = 16 << 10;
    let (mut kept, mut was_cut) = (Vec::new(), false);
    while let Ok(1..) = (&mut stream).take(KEPT as u64).read_to_end(&mut kept) {
        was_cut |= kept.drain(..kept.len().saturating_sub(KEPT)).len() > 0;
    }
    let text = String::from_utf8_lossy(&kept);
    let whole = if was_cut {
        text.split_once('\n').unwrap_or_default().1
    } else {
        &text
    };
    whole.trim().to_owned()
}
