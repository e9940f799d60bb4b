//! What may leave the engine.

use crate::change::{FileChange, Side};
use crate::mask::{self, Masker};

/// Whether no model may see the file, by its old name or its new one.
pub fn is_withheld(file: &FileChange) -> bool {
    file.is_filtered || withheld_name(file).is_some()
}

/// The file with its secrets masked, and every line where it was.
pub fn masked(file: &FileChange, masker: &Masker) -> FileChange {
    let path = withheld_name(file).unwrap_or(&file.path);
    file.rewritten(|text| masker.mask_file(path, text.as_str()).into_owned())
}

fn withheld_name(file: &FileChange) -> Option<&str> {
    let versions = [Side::Head, Side::Base].into_iter().filter_map(|side| file.version(side));
    versions.map(|version| version.path.as_str()).find(|path| mask::is_withheld(path))
}
