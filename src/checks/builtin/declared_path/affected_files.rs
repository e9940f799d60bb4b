//! Finds the unchanged files that may name a path that the change removes.

use std::collections::{BTreeSet, HashSet};

use super::declaration::{folders_above, stem_of};
use super::formats::{is_manifest, is_sample};
use super::imports::syntax_of;
use crate::checks::engine::AffectedFile;
use crate::code::change::{
    Classifier, FileChange, FileClass, Repository, TextSearch, TreeIndex, VendoredTrees,
    is_source_path,
};
use crate::code::error::Result;
use crate::code::syntax::Language;
use crate::code::text::{Text, WordList, file_name, folder_of, path_from_root};

/// The search stops after this many lines that mention a removed name.
const MAX_MATCHING_LINES: usize = 200_000;

/// The files that mark the root of a package.
const PACKAGE_MANIFESTS: WordList =
    WordList("package.json composer.json Cargo.toml go.mod pyproject.toml setup.py");

/// The outcome of the search.
pub(super) struct MentioningFiles {
    /// The files, written by people, that have the name of a removed path somewhere in their text.
    pub files: Vec<AffectedFile>,
    /// What kept the search from being complete.
    pub why_incomplete: Option<String>,
}

/// Searches the manifests and the possible importers that are not among the `changed` files.
pub(super) fn search(
    removed: &TreeIndex,
    changed: &[FileChange],
    repository: &dyn Repository,
) -> Result<MentioningFiles> {
    let head = repository.index()?;
    let changed: HashSet<&str> = changed.iter().map(|file| file.path.as_str()).collect();
    let importers = PossibleImporters::new(removed, head);
    let is_searched = |path: &str| {
        !changed.contains(path)
            && (is_manifest(path) || importers.contain(path))
            && !is_sample(path)
    };
    let matches = repository.search(&TextSearch {
        needles: &removed_names(removed, head),
        within: &is_searched,
        limit: MAX_MATCHING_LINES,
    })?;

    let mut paths: Vec<&str> = matches
        .found
        .iter()
        .map(|found| found.path.as_str())
        .collect();
    paths.dedup();
    let classifier = Classifier {
        vendored: VendoredTrees::among(head.paths()),
        ..Classifier::default()
    };
    let files = paths
        .iter()
        .zip(repository.texts(&paths)?)
        .filter_map(|(path, text)| AffectedFile::new(path, text?))
        .filter(|affected| classifier.classify(&affected.file) == FileClass::Authored)
        .collect();

    let why_incomplete = if matches.is_cut {
        Some("too many lines mention it to tell whether one needs it".into())
    } else {
        let unread = matches.unread.first();
        unread.map(|path| format!("{path} could not be read, and may still need it"))
    };
    Ok(MentioningFiles {
        files,
        why_incomplete,
    })
}

/// The names by which a declaration could mention a removed file, or a folder that went with it.
fn removed_names<'a>(removed: &'a TreeIndex, head: &TreeIndex) -> Vec<&'a str> {
    let mut names = BTreeSet::new();
    for path in removed.paths() {
        names.insert(stem_of(path));
        // An import calls an entry point by its folder's name.
        let is_entry_point = matches!(stem_of(path), "index" | "mod" | "__init__");
        if is_entry_point && path.contains('/') && is_source_path(path) {
            names.insert(file_name(folder_of(path)));
        }
        let removed_folders = folders_above(path).filter(|folder| !head.is_folder(folder));
        names.extend(removed_folders.map(file_name));
    }
    names.into_iter().collect()
}

/// The files that could have imported a removed one. Imports stay within a package, and within a
/// family of languages.
struct PossibleImporters<'a> {
    /// The folders of the packages that lose a file which can be imported.
    packages: HashSet<&'a str>,
    /// Each of those with a family of languages that can import the file.
    families: HashSet<(&'a str, &'static str)>,
    /// Stands for a file's text, as its language must be told before it is read.
    no_text: Text,
}

impl<'a> PossibleImporters<'a> {
    fn new(removed: &'a TreeIndex, head: &TreeIndex) -> Self {
        let mut families = HashSet::new();
        let mut packages = HashSet::new();
        for path in removed.paths().filter(|path| !is_autoloaded(path)) {
            let package = package_of(path, head);
            for syntax in Language::ALL
                .iter()
                .filter_map(|language| language.spec().imports)
            {
                if syntax.targets.has(path) {
                    packages.insert(package);
                    families.insert((package, syntax.family));
                }
            }
        }
        Self {
            packages,
            families,
            no_text: Text::new(""),
        }
    }

    fn contain(&self, path: &str) -> bool {
        folders_above(path)
            .filter(|folder| self.packages.contains(folder))
            .any(|package| {
                let syntax = syntax_of(path, &self.no_text);
                syntax.is_some_and(|syntax| self.families.contains(&(package, syntax.family)))
            })
    }
}

/// Whether the file holds a PHP class, which is found by its name and never by its path.
fn is_autoloaded(path: &str) -> bool {
    path.ends_with(".php") && file_name(path).starts_with(char::is_uppercase)
}

/// The innermost folder above `path` that has a package's manifest, or else the root.
fn package_of<'a>(path: &'a str, head: &TreeIndex) -> &'a str {
    folders_above(path)
        .find(|folder| is_package(folder, head))
        .unwrap_or_default()
}

fn is_package(folder: &str, head: &TreeIndex) -> bool {
    PACKAGE_MANIFESTS
        .iter()
        .filter_map(|name| path_from_root(folder, name))
        .any(|manifest| head.mode(&manifest).is_some())
}
