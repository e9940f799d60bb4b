//! Files that a command is given to read.

use std::path::Path;

use crate::change::Text;
use crate::error::Result;
use crate::git::SizeLimits;
use crate::pipeline::read_text;

const MOST_BYTES: u64 = 256 << 20;

/// The text of a file, however it was saved; `-` is standard input.
pub(super) fn read(start: &Path, path: &Path) -> Result<Text> {
    let limits = SizeLimits { file_bytes: MOST_BYTES, change_bytes: MOST_BYTES, change_files: 1 };
    read_text(start, path, limits, "name a text file, or `-` for standard input")
}
