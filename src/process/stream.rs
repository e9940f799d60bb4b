//! Runs a trusted program and reads its output as it comes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::thread;

use super::cancel::Cancel;

/// How a program ended.
#[derive(Debug)]
pub struct ProcessExit {
    pub status: ExitStatus,
    pub stderr: String,
}

/// Feeds `input` to the command while `read` takes its output. `read` may stop early.
pub fn stream<T>(
    command: &mut Command,
    input: &[u8],
    cancel: &Cancel,
    read: impl FnOnce(&mut dyn BufRead) -> T,
) -> io::Result<(T, ProcessExit)> {
    let (mut child, _tracked) = cancel.spawn(command)?;
    let (stdin, stdout, mut stderr) = pipes(&mut child)?;
    let (value, errors) = thread::scope(|scope| {
        if input.is_empty() {
            drop(stdin);
        } else {
            scope.spawn(|| feed(stdin, input));
        }
        let errors = scope.spawn(move || {
            let mut errors = Vec::new();
            stderr.read_to_end(&mut errors).map(|_| errors)
        });
        let value = read(&mut BufReader::with_capacity(1 << 16, stdout));
        (value, errors.join().unwrap_or_else(|_| Ok(Vec::new())))
    });
    let status = child.wait()?;
    Ok((
        value,
        ProcessExit {
            status,
            stderr: String::from_utf8_lossy(&errors?).into_owned(),
        },
    ))
}

pub(super) fn pipes(child: &mut Child) -> io::Result<(ChildStdin, ChildStdout, ChildStderr)> {
    match (child.stdin.take(), child.stdout.take(), child.stderr.take()) {
        (Some(stdin), Some(stdout), Some(stderr)) => Ok((stdin, stdout, stderr)),
        _ => Err(io::Error::other("the child has no pipes")),
    }
}

pub(super) fn feed(mut stdin: ChildStdin, input: &[u8]) {
    // A child may stop reading; its exit status and output tell how it went.
    let _ = stdin.write_all(input);
}
