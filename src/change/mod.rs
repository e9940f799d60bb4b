//! The change under review: its files, their text before and after, and the edits between.
//!
//! A [`Change`] is read once and never touches the disk again, so every stage sees the same bytes.

mod attributes;
mod class;
mod edits;
mod file;
mod patch;
mod text;

pub use attributes::Attributes;
pub use class::{Class, Classifier, is_binary_path, is_source_path};
pub use edits::{Edit, Lines};
pub use file::{ChangeKind, Content, FileChange, Mode, Side, Version, file_name, path_from_bytes};
pub use patch::{Patch, PatchError, Wanted};
pub use text::{Encoding, Text};

/// Every path that a scope touches, sorted by path.
#[derive(Debug, Default)]
pub struct Change {
    pub files: Vec<FileChange>,
}

impl Change {
    /// Finds a file by its path, or by the path it had before a rename.
    pub fn file(&self, path: &str) -> Option<&FileChange> {
        let by_old_path = || self.files.iter().find(|file| file.old_path() == Some(path));
        self.files.iter().find(|file| file.path == path).or_else(by_old_path)
    }
}
