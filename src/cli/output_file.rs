//! The file that `--output` names.

use std::fs;
use std::path::{Path, PathBuf};

use crate::code::change::is_source_path;
use crate::code::error::{Error, Result};

const HELP: &str = "give `--output` a file in a writable folder";

/// The file that `--output` names, or `None` for standard output. It is checked at the start, so that
/// a mistyped path is caught before a model is paid for.
pub(super) fn resolve(start: &Path, typed: Option<&Path>) -> Result<Option<PathBuf>> {
    let path = match typed {
        Some(typed) if typed != Path::new("-") => start.join(typed),
        _ => return Ok(None),
    };
    let shown = path.display();
    if path.is_dir() {
        return Err(Error::usage(
            format!("cannot write {shown}: it is a folder"),
            HELP,
        ));
    }
    if path.is_file() && is_source_path(&path.to_string_lossy()) {
        return Err(Error::usage(
            format!("`--output` would overwrite the source file {shown}"),
            "name another file; to review this one, leave out `--output`",
        ));
    }
    if path.parent().is_some_and(|folder| !folder.is_dir()) {
        let cause = format!("cannot write {shown}: its folder does not exist");
        return Err(Error::usage(cause, HELP));
    }
    Ok(Some(path))
}

/// Writes a report to its file, or else calls `print`. If the file cannot be written, the report is
/// printed so that it is not lost, and that is still an error.
pub(super) fn write_or_print(
    file: Option<&Path>,
    report: &[u8],
    print: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let Some(path) = file else {
        return print();
    };
    let written = write(path, report);
    if written.is_err() {
        print()?;
    }
    written
}

/// Writes the report of a run that waits for replies, so that no earlier verdict stays in the file.
/// The file is left alone if it is also the record of `--since`, which the next run has to read.
pub(super) fn write_waiting(
    file: Option<&Path>,
    since_file: Option<&Path>,
    report: &str,
) -> Result<()> {
    let Some(path) = file else {
        return Ok(());
    };
    if since_file.is_some_and(|since_file| is_same_file(path, since_file)) {
        return Ok(());
    }
    write(path, report.as_bytes())
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    fs::write(path, content).map_err(|error| {
        let cause = format!("cannot write {}: {error}", path.display());
        Error::system(cause, HELP).with_source(error)
    })
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}
