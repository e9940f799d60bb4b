//! Files that a command is given to read.

use std::path::Path;

use crate::change::Text;
use crate::error::{Error, Result};
use crate::git::SizeLimits;
use crate::review::{input_name, read_input};
use crate::util::bytes_in_words;

const MOST_BYTES: u64 = 256 << 20;

/// The text of a file, however it was saved; `-` is standard input.
pub(super) fn read(start: &Path, path: &Path) -> Result<Text> {
    let limits = SizeLimits { file_bytes: MOST_BYTES, change_bytes: MOST_BYTES, change_files: 1 };
    let cause = match read_input(start, path, limits) {
        Ok(bytes) if bytes.len() as u64 <= MOST_BYTES => return Ok(Text::decode(bytes)),
        Ok(_) => format!("it is over {}", bytes_in_words(MOST_BYTES)),
        Err(error) => error.to_string(),
    };
    let cause = format!("cannot read {}: {cause}", input_name(path));
    Err(Error::new(cause, "name a text file, or `-` for standard input"))
}
