//! The change under review: its files, their text before and after, and the edits between.
//!
//! A [`Change`] is read once and never touches the disk again, so every stage sees the same bytes.

mod attributes;
mod class;
mod edits;
mod file;
mod generated;
mod patch;
mod repository;
mod scope;
mod vendored;

pub use self::attributes::Attributes;
pub use self::class::{
    Classifier, FileClass, is_binary_path, is_source_path, is_text_path, lfs_digest,
};
pub use self::edits::Edit;
pub use self::file::{ChangeKind, Content, FileChange, FileMode, Side, Version};
pub use self::patch::Patch;
#[cfg(test)]
pub use self::repository::InMemory;
pub use self::repository::{Matches, PinnedExtent, Repository, TextSearch, TreeIndex};
pub use self::scope::{Scope, ScopeKind};
pub use self::vendored::VendoredTrees;
pub use crate::code::text::Lines;

/// Every path that a scope touches, sorted by path.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Change {
    pub files: Vec<FileChange>,
}

impl Change {
    /// Finds a file by its path, or by the path it had before a rename.
    pub fn file(&self, path: &str) -> Option<&FileChange> {
        let by_old_path = || self.files.iter().find(|file| file.old_path() == Some(path));
        let at = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok();
        at.map(|at| &self.files[at]).or_else(by_old_path)
    }

    /// Finds a file by a path as a model wrote it: perhaps with `./`, `a/` or `b/` in front, or
    /// with its first folders left out, as long as only one file fits.
    pub fn file_as_cited(&self, cited: &str) -> Option<&FileChange> {
        let cleaned = cited.trim().trim_matches(['`', '"']).replace('\\', "/");
        let bare = ["./", "a/", "b/", "/"]
            .iter()
            .find_map(|prefix| cleaned.strip_prefix(prefix));
        let by_ending = || {
            let ending = format!("/{cleaned}");
            let mut fitting = self
                .files
                .iter()
                .filter(|file| file.path.ends_with(&ending));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        self.file(cited)
            .or_else(|| self.file(&cleaned))
            .or_else(|| self.file(bare?))
            .or_else(by_ending)
    }
}
