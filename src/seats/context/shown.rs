//! What may leave the engine.

use crate::code::change::{FileChange, Side};
use crate::code::mask::{Masker, Secrecy};
use crate::code::text::Text;

/// Whether no model may see the file, by its old name or its new one.
pub fn is_withheld(file: &FileChange) -> bool {
    secrecy(file).1 == Secrecy::Withheld
}

/// The file with its secrets masked, and every line where it was.
pub fn masked(file: &FileChange, masker: &Masker) -> FileChange {
    let (path, _) = secrecy(file);
    file.rewritten(|text| masker.mask_file(path, text.as_str()).into_owned())
}

/// The stricter secrecy of the file's two sides, with the path that it has on that side.
pub fn secrecy(file: &FileChange) -> (&str, Secrecy) {
    let least = if file.is_filtered {
        Secrecy::Withheld
    } else {
        Secrecy::Ordinary
    };
    let mut strictest = (file.path.as_str(), least);
    for version in [Side::Head, Side::Base]
        .into_iter()
        .filter_map(|side| file.version(side))
    {
        let secrecy = Secrecy::of(&version.path, version.text().map_or("", Text::as_str));
        if secrecy != Secrecy::Ordinary && secrecy >= strictest.1 {
            strictest = (&version.path, secrecy);
        }
    }
    strictest
}
