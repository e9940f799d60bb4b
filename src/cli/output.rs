//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use serde::Serialize;

use crate::code::error::{Error, ErrorKind, Result};
use crate::code::mask::Masker;
use crate::code::text::{json, printable};

/// Whether standard output takes colour, given the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub(super) fn takes_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Makes one line of output: `text` with its control characters escaped, and a line end.
pub(super) fn line(text: &str) -> String {
    printable(text) + "\n"
}

/// Prints text as it is, colours included.
pub(super) fn print(text: &str) -> Result<()> {
    write_out(AutoStream::always(io::stdout().lock()), text.as_bytes())
}

/// Prints text as one [`line()`].
pub(super) fn print_line(text: &str) -> Result<()> {
    print(&line(text))
}

/// Prints a value as a JSON document.
pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(&json(value))
}

/// Prints what need not be UTF-8.
pub(super) fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_out(io::stdout().lock(), bytes)
}

fn write_out(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(()),
        // A reader that has had enough, as `head` does, is no error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => {
            let cause = format!("cannot write to standard output: {error}");
            Err(Error::system(cause, "send it somewhere with room").with_source(error))
        }
    }
}

/// Shows an error and its help on standard error.
pub(super) fn complain(error: &Error) {
    let label = match error.kind() {
        ErrorKind::Bug => "internal error",
        _ => "error",
    };
    log_labelled(label, AnsiColor::Red, &error.to_string());
    if let Some(help) = error.help() {
        log_labelled(" help", AnsiColor::Cyan, help);
    }
}

/// Shows a warning on standard error.
pub(super) fn warn(text: &str) {
    log_labelled("warning", AnsiColor::Yellow, text);
}

/// Writes `label: text`. The text may quote anything, so it is masked and escaped.
fn log_labelled(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    let text = printable(&Masker::default().mask(text));
    log(&format!("{style}{label}{style:#}: {text}"));
}

/// Writes one line on standard error.
pub(super) fn log(line: &str) {
    // With standard error gone there is nowhere left to report to.
    let _ = writeln!(anstream::stderr(), "{line}");
}
