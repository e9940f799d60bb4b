//! Reads the files that a command's flags name.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::code::error::{Error, Result};
use crate::code::text::{Text, bytes_in_words};
use crate::git::SizeLimits;

/// The earlier review that `--since` names.
#[derive(Debug, Clone)]
pub enum SinceOption {
    /// The latest stored review of the same work.
    Last,
    /// A record that the user saved.
    File(PathBuf),
}

impl From<PathBuf> for SinceOption {
    fn from(path: PathBuf) -> Self {
        if path == *"last" {
            Self::Last
        } else {
            Self::File(path)
        }
    }
}

impl SinceOption {
    /// The path of the record, if the flag names one.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Last => None,
        }
    }
}

/// What a message calls the input at `path`.
pub fn input_name(path: &Path) -> String {
    if path == "-" {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// Reads a record, or another program's output: UTF-8, or UTF-16 with a BOM.
pub fn read_text(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Text> {
    let bytes = read_bytes(start, path, limits, help)?;
    Text::from_unicode(&bytes).map_err(|why| cannot_read(path, why, "save it as UTF-8"))
}

/// Reads a document that a person wrote, in any encoding.
pub fn read_document(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Text> {
    let bytes = read_bytes(start, path, limits, help)?;
    Text::from_source(&bytes).map_err(|why| cannot_read(path, why, help))
}

/// Reads a file, or standard input for `-`. A relative path starts at `start`, and `help` is the
/// advice if it cannot be read.
pub fn read_bytes(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Vec<u8>> {
    // One byte more than the limit shows that the input is over it.
    let bytes = match read_at_most(start, path, limits.change_bytes.saturating_add(1)) {
        Ok(bytes) => bytes,
        Err(error) => return Err(cannot_read(path, &error, help).with_source(error)),
    };
    if bytes.len() as u64 > limits.change_bytes {
        let limit = bytes_in_words(limits.change_bytes);
        let cause = format!("it is over {limit} (`limits.change_bytes`)");
        return Err(cannot_read(path, cause, help));
    }
    Ok(bytes)
}

fn read_at_most(start: &Path, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(start.join(path))?)
    };
    let mut bytes = Vec::new();
    source.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_read(path: &Path, cause: impl Display, help: &str) -> Error {
    Error::usage(format!("cannot read {}: {cause}", input_name(path)), help)
}
