//! Which files of a package a model reads.

use crate::code::change::{Change, FileChange, Version, is_source_path};
use crate::code::mask::Masker;
use crate::seats::{is_withheld, masked};
use crate::skills::{Kind, Package, PackageFile};

/// The masked files that a model reads: a package's instructions and its scripts.
pub(super) struct ModelFiles {
    /// Those files, as if a change added them.
    pub shown: Change,
    /// The other text files, which only the checks read.
    pub others: Vec<String>,
}

/// A larger JSON file of a plugin is data, and no manifest.
const MAX_MANIFEST_BYTES: u64 = 32_000;

impl ModelFiles {
    /// Picks a package's files for a model, and masks them.
    pub fn new(package: &Package, masker: &Masker) -> Self {
        let text_files = || package.files().iter().filter(|file| file.text().is_some());
        let mut shown = Change::default();
        for file in as_change(text_files().filter(|file| is_for_model(file, package))).files {
            if !is_withheld(&file) && !file.edits().is_empty() {
                shown.files.push(masked(&file, masker));
            }
        }
        let others = text_files().filter(|file| shown.file(&file.path).is_none());
        Self {
            others: others.map(|file| file.path.clone()).collect(),
            shown,
        }
    }
}

/// The text files among these, as if a change added them.
pub(super) fn as_change<'a>(files: impl Iterator<Item = &'a PackageFile>) -> Change {
    let added = files.filter_map(|file| {
        FileChange::between(
            None,
            Some(Version::text_file(&file.path, file.text()?.clone())),
        )
    });
    Change {
        files: added.collect(),
    }
}

fn is_for_model(file: &PackageFile, package: &Package) -> bool {
    let is_skill = package.kind == Kind::Skill;
    let is_script = file.is_executable || (is_skill && is_source_path(&file.path));
    let is_manifest = !is_skill && file.has_extension("json") && file.size < MAX_MANIFEST_BYTES;
    (file.has_extension("md") || is_script || is_manifest)
        && !file.is_member
        && !package.is_auxiliary(file)
}
