//! The sizes beyond which a file is skipped, or a change is refused.

use crate::code::error::{Error, Result};
use crate::code::text::bytes_in_words;

/// How much a change may hold.
#[derive(Debug, Clone, Copy)]
pub struct SizeLimits {
    /// The size of the largest file that is read. A larger one is skipped.
    pub file_bytes: u64,
    /// The most that all changed files may hold together.
    pub change_bytes: u64,
    /// The most files that may change.
    pub change_files: usize,
}

impl SizeLimits {
    /// Fails if a change of this many files is too large.
    pub fn check_files(self, files: usize) -> Result<()> {
        if files <= self.change_files {
            return Ok(());
        }
        let cause = format!(
            "the change has at least {files} files, and the limit is {}",
            self.change_files
        );
        Err(too_large(cause, "change_files"))
    }

    /// Fails if a change of this many bytes is too large.
    pub fn check_bytes(self, bytes: u64) -> Result<()> {
        if bytes <= self.change_bytes {
            return Ok(());
        }
        let cause = format!(
            "the change holds more than {}",
            bytes_in_words(self.change_bytes)
        );
        Err(too_large(cause, "change_bytes"))
    }
}

fn too_large(cause: String, key: &str) -> Error {
    Error::usage(
        cause,
        format!(
            "review a part of it with `-- PATH…`, or raise `limits.{key}` in the configuration"
        ),
    )
}
