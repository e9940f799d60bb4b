//! A file that seats will read, with what the rest of triage asks about it.

use super::cues::{self, Hit};
use super::manifest::{self, Dependencies};
use super::paths::Role;
use crate::code::change::{Change, ChangeKind, FileChange, FileClass, Side};
use crate::code::parallel::map_on_cores;

pub struct Subject<'a> {
    pub file: &'a FileChange,
    pub role: Role,
    /// The lines that count towards the band.
    pub changed_lines: usize,
    pub hits: Vec<Hit>,
    pub dependencies: Option<Dependencies>,
}

pub fn subjects(change: &Change) -> Vec<Subject<'_>> {
    // A thread takes longer to start than a few files take to scan.
    const FEW_FILES: usize = 16;
    if change.files.len() <= FEW_FILES {
        return change.files.iter().filter_map(Subject::of).collect();
    }
    map_on_cores(&change.files, Subject::of)
        .into_iter()
        .flatten()
        .collect()
}

impl<'a> Subject<'a> {
    /// `None` unless the file is authored and has text on a side.
    fn of(file: &'a FileChange) -> Option<Self> {
        file.text(Side::Head)
            .or(file.text(Side::Base))
            .filter(|_| file.class == FileClass::Authored)?;
        // Moving code among the docs or tests does not make it one of them.
        let roles = file
            .old_path()
            .into_iter()
            .chain([file.path.as_str()])
            .map(Role::of);
        let role = roles.reduce(|old, new| if old == Role::Source { old } else { new })?;
        let edits = file
            .edits()
            .iter()
            .filter(|_| file.kind() != ChangeKind::Deleted);
        let is_product = matches!(role, Role::Source | Role::Support);
        let dependencies = is_product.then(|| manifest::dependencies(file)).flatten();
        Some(Self {
            file,
            role,
            changed_lines: edits
                .map(|edit| edit.added.len() + edit.removed.len())
                .sum(),
            hits: if is_product { cues::hits(file) } else { vec![] },
            dependencies,
        })
    }

    pub fn path(&self) -> &'a str {
        &self.file.path
    }
}
