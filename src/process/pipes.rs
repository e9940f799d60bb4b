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
