//! Files that a command is given to read.

use std::path::Path;

use crate::code::error::Result;
use crate::code::text::Text;
use crate::git::SizeLimits;
use crate::store::{read_document, read_text};

const MAX_BYTES: u64 = 256 << 20;
const LIMITS: SizeLimits = SizeLimits {
    file_bytes: MAX_BYTES,
    change_bytes: MAX_BYTES,
    change_files: 1,
};
const HELP: &str = "name a text file, or `-` for standard input";

/// The text of a JSON file; `-` is standard input.
pub(super) fn read(start: &Path, path: &Path) -> Result<Text> {
    read_text(start, path, LIMITS, HELP)
}

/// The text of a report, however it was saved.
pub(super) fn read_report(start: &Path, path: &Path) -> Result<Text> {
    read_document(start, path, LIMITS, HELP)
}
