//! Says which files were read in an encoding other than UTF-8, as their text may have been misread.

use crate::code::change::{Change, Side};
use crate::code::text::{Text, some_of};
use crate::record::Note;

/// A note that names each such file with its encoding, if there is one.
pub(super) fn encoding_note(change: &Change) -> Option<Note> {
    let mut readings = Vec::new();
    for file in &change.files {
        if let Some(reading) = file.text(Side::Head).and_then(unusual_reading) {
            readings.push(format!("{} (as {reading})", file.path));
        }
    }
    if readings.is_empty() {
        return None;
    }
    let readings = some_of(&readings);
    Some(Note::new(format!("Read though not in UTF-8: {readings}.")))
}

/// How a text was decoded, unless it was plain UTF-8 or would read the same as that.
fn unusual_reading(text: &Text) -> Option<String> {
    let encoding = text.encoding();
    let name = encoding.name();
    if text.is_lossy() {
        Some(format!("{name}, with invalid bytes replaced"))
    } else if encoding.is_guess() {
        Some(format!("{name}, by a guess"))
    } else if encoding.is_utf8() || (!encoding.is_utf16() && text.as_str().is_ascii()) {
        None
    } else {
        Some(name.to_string())
    }
}
