//! A file that seats will read, with what the rest of triage asks about it.

use super::cues::{self, CueHit};
use super::manifest::{self, DependencyChange};
use super::paths::{FileRole, is_test_data};
use crate::code::change::{Change, ChangeKind, FileChange, FileClass, Side};
use crate::code::parallel::map_on_cores;

/// The most files that are scanned on one thread. A thread takes longer to start than they take.
const FEW_FILES: usize = 16;

/// A changed file that a person wrote, and that has text on at least one side.
pub struct AuthoredFile<'a> {
    pub change: &'a FileChange,
    pub role: FileRole,
    /// The lines that count towards the size band.
    pub changed_lines: usize,
    /// The cues in it. Docs, tests and assets are not searched.
    pub hits: Vec<CueHit>,
    /// What changed in its dependencies, if it is a manifest.
    pub dependencies: Option<DependencyChange>,
}

/// The authored text files of a change, each scanned once.
pub fn authored_files(change: &Change) -> Vec<AuthoredFile<'_>> {
    if change.files.len() <= FEW_FILES {
        return change.files.iter().filter_map(AuthoredFile::scan).collect();
    }
    map_on_cores(&change.files, AuthoredFile::scan)
        .into_iter()
        .flatten()
        .collect()
}

impl<'a> AuthoredFile<'a> {
    /// Scans a file, or returns `None` unless it is authored and has text on a side.
    fn scan(change: &'a FileChange) -> Option<Self> {
        let has_text = change.text(Side::Head).is_some() || change.text(Side::Base).is_some();
        if !has_text || change.class != FileClass::Authored {
            return None;
        }
        let mut file = Self {
            change,
            role: role_of(change),
            changed_lines: counted_lines(change),
            hits: Vec::new(),
            dependencies: None,
        };
        if matches!(file.role, FileRole::Source | FileRole::Support) {
            file.hits = cues::hits(change);
            file.dependencies = manifest::dependency_change(change);
        }
        Some(file)
    }

    /// The file's path at the head or, if it was deleted, at the base.
    pub fn path(&self) -> &'a str {
        &self.change.path
    }
}

fn role_of(change: &FileChange) -> FileRole {
    // Moving code among the docs or tests does not make it one of them.
    if change.old_path().map(FileRole::from_path) == Some(FileRole::Source) {
        return FileRole::Source;
    }
    FileRole::from_path(&change.path)
}

/// The lines added plus those removed. A file that is deleted whole takes no reading, and nor does
/// test data.
fn counted_lines(change: &FileChange) -> usize {
    if change.kind() == ChangeKind::Deleted || is_test_data(change) {
        return 0;
    }
    change
        .edits()
        .iter()
        .map(|edit| edit.added.len() + edit.removed.len())
        .sum()
}
