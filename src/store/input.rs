//! The files that a job's flags name.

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
    Last,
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
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self {
            Some(path)
        } else {
            None
        }
    }
}

pub fn input_name(path: &Path) -> String {
    if path == "-" {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// The text of a record, or of another program's output: UTF-8, or UTF-16 with a BOM.
pub fn read_text(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Text> {
    let bytes = read_bytes(start, path, limits, help)?;
    Text::from_unicode(&bytes).map_err(|why| cannot_read(path, why, "save it as UTF-8"))
}

/// The text of a document that a person wrote, in any encoding.
pub fn read_document(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Text> {
    let bytes = read_bytes(start, path, limits, help)?;
    Text::from_source(&bytes).map_err(|why| cannot_read(path, why, help))
}

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(start: &Path, path: &Path, limits: SizeLimits, help: &str) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(start.join(path))?)
        };
        let mut bytes = Vec::new();
        source
            .take(limits.change_bytes.saturating_add(1))
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().map_err(|error| cannot_read(path, error, help))?;
    if bytes.len() as u64 > limits.change_bytes {
        let limit = bytes_in_words(limits.change_bytes);
        return Err(cannot_read(
            path,
            format!("it is over {limit} (`limits.change_bytes`)"),
            help,
        ));
    }
    Ok(bytes)
}

fn cannot_read(path: &Path, cause: impl Display, help: &str) -> Error {
    Error::usage(format!("cannot read {}: {cause}", input_name(path)), help)
}
