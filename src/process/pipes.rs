//! The three pipes of a child process.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};

/// Our ends of a child's standard streams.
pub(super) struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Pipes {
    /// Takes the pipes out of a child that was started with all three.
    pub fn take_from(child: &mut Child) -> io::Result<Self> {
        let missing = || io::Error::other("the child has no pipes");
        Ok(Self {
            stdin: child.stdin.take().ok_or_else(missing)?,
            stdout: child.stdout.take().ok_or_else(missing)?,
            stderr: child.stderr.take().ok_or_else(missing)?,
        })
    }
}

/// Writes `input` to a child, and closes its standard input.
pub(super) fn feed(mut stdin: ChildStdin, input: &[u8]) {
    // A child may stop reading; its exit status and output tell how it went.
    let _ = stdin.write_all(input);
}

/// Reads a stream to its end.
pub(super) fn read_all(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a stream to its end, and returns its last lines. They are whole lines, since a secret cut
/// in half could not be recognised and masked.
pub(super) fn last_lines(mut stream: impl Read, max_bytes: usize) -> String {
    let mut kept = Vec::new();
    let mut was_cut = false;
    loop {
        let mut chunk = stream.by_ref().take(max_bytes as u64);
        if matches!(chunk.read_to_end(&mut kept), Ok(0) | Err(_)) {
            break;
        }
        if kept.len() > max_bytes {
            kept.drain(..kept.len() - max_bytes);
            was_cut = true;
        }
    }
    let text = String::from_utf8_lossy(&kept);
    if !was_cut {
        return text.trim().to_owned();
    }
    let (_partial_line, whole_lines) = text.split_once('\n').unwrap_or_default();
    whole_lines.trim().to_owned()
}
