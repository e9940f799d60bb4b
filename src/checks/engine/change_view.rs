//! What a check of the whole change is given, and what it returns.

use super::gap::Gap;
use super::hit::Hit;
use crate::code::change::{FileChange, Repository, Version};
use crate::code::text::Text;

/// A change, with the repository round it.
#[derive(Clone, Copy)]
pub struct ChangeView<'a> {
    /// The changed files, sorted by path.
    pub files: &'a [FileChange],
    /// Every file at the head. A patch has no repository.
    pub repository: Option<&'a dyn Repository>,
}

/// What a check of the whole change found.
///
/// The engine does not look for these hits at the base, so the check must return only what the
/// change brings in or causes.
#[derive(Debug, Default)]
pub struct CrossFileHits {
    /// The hits in changed files, each with its file's index in [`ChangeView::files`].
    pub hits: Vec<(usize, Hit)>,
    pub affected_files: Vec<AffectedFile>,
    /// What could not be looked at, under the path of the changed file that called for it.
    pub gaps: Vec<Gap>,
}

/// A file outside the change, which the change breaks.
#[derive(Debug)]
pub struct AffectedFile {
    /// The file, as a change with no edits.
    pub file: FileChange,
    /// The hits in it, each with the index of the changed file that causes it.
    pub hits: Vec<(usize, Hit)>,
}

impl AffectedFile {
    /// An unchanged file with no hits yet.
    pub fn new(path: &str, text: Text) -> Option<Self> {
        let head = Version::text_file(path, text);
        Some(Self {
            file: FileChange::with_edits(None, Some(head), Vec::new())?,
            hits: Vec::new(),
        })
    }
}
