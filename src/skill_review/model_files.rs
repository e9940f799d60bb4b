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

impl ModelFiles {
    pub fn of(package: &Package, masker: &Masker) -> Self {
        let is_for_model = |file: &&PackageFile| {
            let is_script =
                file.is_executable || is_source_path(&file.path) && package.kind == Kind::Skill;
            let is_manifest =
                package.kind != Kind::Skill && file.has_extension("json") && file.size < 32_000;
            (file.has_extension("md") || is_script || is_manifest)
                && !file.is_member
                && !package.is_aside(file)
        };
        let texts = package.files().iter().filter(|file| file.text().is_some());
        let change = as_change(texts.clone().filter(is_for_model));
        let readable = change
            .files
            .iter()
            .filter(|file| !is_withheld(file) && !file.edits().is_empty());
        let shown = Change {
            files: readable.map(|file| masked(file, masker)).collect(),
        };
        let others = texts.filter(|file| shown.file(&file.path).is_none());
        Self {
            others: others.map(|file| file.path.clone()).collect(),
            shown,
        }
    }
}

/// Text files, as if a change added them.
pub(super) fn as_change<'a>(files: impl Iterator<Item = &'a PackageFile>) -> Change {
    let added = |file: &PackageFile| {
        FileChange::between(
            None,
            Some(Version::text_file(&file.path, file.text()?.clone())),
        )
    };
    Change {
        files: files.filter_map(added).collect(),
    }
}
