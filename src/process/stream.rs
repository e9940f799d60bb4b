//! Runs a trusted program and reads its output as it comes.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitStatus};
use std::thread;

use super::cancel::Cancel;
use super::pipes::{Pipes, feed, read_all};

const READ_BUFFER_BYTES: usize = 64 << 10;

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
    let pipes = Pipes::take_from(&mut child)?;
    // Each pipe has its own thread, or a full one would block the child for ever.
    let (value, stderr) = thread::scope(|scope| {
        if input.is_empty() {
            drop(pipes.stdin);
        } else {
            scope.spawn(|| feed(pipes.stdin, input));
        }
        let stderr_reader = scope.spawn(|| read_all(pipes.stderr));
        let value = read(&mut BufReader::with_capacity(
            READ_BUFFER_BYTES,
            pipes.stdout,
        ));
        let stderr = stderr_reader.join().unwrap_or_else(|_| Ok(Vec::new()));
        (value, stderr)
    });
    let exit = ProcessExit {
        status: child.wait()?,
        stderr: String::from_utf8_lossy(&stderr?).into_owned(),
    };
    Ok((value, exit))
}
