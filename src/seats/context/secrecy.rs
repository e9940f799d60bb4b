//! How much of a changed file a model may see.

use crate::code::change::{Change, FileChange, Side};
use crate::code::mask::{self, Masker, Secrecy};
use crate::code::text::Text;

/// The stricter secrecy of a changed file's two sides, so that a rename reveals nothing.
#[derive(Clone, Copy)]
pub struct FileSecrecy<'a> {
    /// The path that the file has on the stricter side. It decides how the text is masked.
    pub path: &'a str,
    pub level: Secrecy,
}

impl<'a> FileSecrecy<'a> {
    /// Judges both sides of a file by their names and their texts.
    pub fn new(file: &'a FileChange) -> Self {
        let mut strictest = Self {
            path: &file.path,
            level: Secrecy::Ordinary,
        };
        if file.is_filtered {
            strictest.level = Secrecy::Withheld;
        }
        for side in [Side::Head, Side::Base] {
            let Some(version) = file.version(side) else {
                continue;
            };
            let level = Secrecy::of(&version.path, version.text().map_or("", Text::as_str));
            if level != Secrecy::Ordinary && level >= strictest.level {
                strictest = Self {
                    path: &version.path,
                    level,
                };
            }
        }
        strictest
    }
}

/// Whether no model may see the file, by its old name or its new one.
pub fn is_withheld(file: &FileChange) -> bool {
    FileSecrecy::new(file).level == Secrecy::Withheld
}

/// Whether no model may see the file at a path, which need not be one that the change touches.
pub fn withholds(change: &Change, path: &str) -> bool {
    match change.file(path) {
        Some(file) => is_withheld(file),
        None => mask::is_withheld(path),
    }
}

/// The file with its secrets masked, and every line where it was.
pub fn masked(file: &FileChange, masker: &Masker) -> FileChange {
    let path = FileSecrecy::new(file).path;
    file.rewritten(|text| masker.mask_file(path, text.as_str()).into_owned())
}
