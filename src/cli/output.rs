//! Standard output, standard error and `--output`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;

use crate::code::change::is_source_path;
use crate::code::error::{Error, ErrorKind, Result};
use crate::code::mask::Masker;
use crate::code::text::printable;

/// The formats of a command that prints no review.
#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum TextOrJson {
    #[default]
    Text,
    Json,
}

/// Whether standard output takes colour, given the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
pub(super) fn takes_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub(super) fn print(text: &str) -> Result<()> {
    write_out(AutoStream::always(io::stdout().lock()), text.as_bytes())
}

/// Prints what need not be UTF-8.
pub(super) fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_out(io::stdout().lock(), bytes)
}

/// A reader that has had enough, as `head` does, is no error.
fn write_out(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::usage(
            format!("cannot write to standard output: {error}"),
            "send it somewhere with room",
        )),
        _ => Ok(()),
    }
}

pub(super) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, content).map_err(|error| cannot_write(path, &error.to_string()))
}

/// The file that `--output` names, if any. A mistyped path is caught before a model is paid for.
pub(super) fn destination(start: &Path, output: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let Some(path) = output
        .filter(|path| path != Path::new("-"))
        .map(|path| start.join(path))
    else {
        return Ok(None);
    };
    match path.parent() {
        _ if path.is_dir() => Err(cannot_write(&path, "it is a folder")),
        _ if path.is_file() && is_source_path(&path.to_string_lossy()) => Err(Error::usage(
            format!(
                "`--output` would overwrite the source file {}",
                path.display()
            ),
            "name another file; to review this one, leave out `--output`",
        )),
        Some(folder) if !folder.is_dir() => Err(cannot_write(&path, "its folder does not exist")),
        _ => Ok(Some(path)),
    }
}

pub(super) fn is_same_file(path: &Path, other: Option<&Path>) -> bool {
    let other = other.and_then(|other| other.canonicalize().ok());
    other.is_some() && other == path.canonicalize().ok()
}

pub(super) fn complain(error: &Error) {
    let (red, cyan) = (
        AnsiColor::Red.on_default().bold(),
        AnsiColor::Cyan.on_default().bold(),
    );
    let label = if error.kind() == ErrorKind::Bug {
        "internal error"
    } else {
        "error"
    };
    log(&format!(
        "{red}{label}{red:#}: {}",
        safe(&error.to_string())
    ));
    if let Some(help) = error.help() {
        log(&format!("{cyan} help{cyan:#}: {}", safe(help)));
    }
}

pub(super) fn warn(text: &str) {
    let yellow = AnsiColor::Yellow.on_default().bold();
    log(&format!("{yellow}warning{yellow:#}: {}", safe(text)));
}

fn safe(text: &str) -> String {
    printable(&Masker::default().mask(text))
}

/// One line on standard error.
pub(super) fn log(line: &str) {
    // With standard error gone there is nowhere left to report to.
    let _ = writeln!(anstream::stderr(), "{line}");
}

fn cannot_write(path: &Path, cause: &str) -> Error {
    Error::usage(
        format!("cannot write {}: {cause}", path.display()),
        "give `--output` a file in a writable folder",
    )
}
