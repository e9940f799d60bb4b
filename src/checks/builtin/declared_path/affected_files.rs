//! Finds the unchanged files that may name a path that the change removes.

use std::collections::{BTreeSet, HashSet};

use super::declaration::{folders_above, stem_of};
use super::imports::imports_of;
use super::{is_manifest, is_sample};
use crate::checks::engine::AffectedFile;
use crate::code::change::{FileChange, Repository, TextSearch, TreeIndex, is_source_path};
use crate::code::error::Result;
use crate::code::syntax::Language;
use crate::code::text::{Text, WordList, file_name, folder_of, joined};

const MAX_LINES: usize = 200_000;

/// Those files, and what kept the search from being complete.
pub(super) fn mentioning(
    removed: &TreeIndex,
    files: &[FileChange],
    repository: &dyn Repository,
) -> Result<(Vec<AffectedFile>, Option<String>)> {
    let head = repository.listing()?;
    let gone_folders = removed
        .paths()
        .flat_map(folders_above)
        .filter(|it| !head.is_folder(it));
    let needles: BTreeSet<&str> = removed
        .paths()
        .flat_map(|path| [stem_of(path), name_used(path)])
        .chain(gone_folders.map(file_name))
        .collect();

    // Imports stay within a package, so only its files in a language that could have imported
    // the removed one are read.
    let mut reached = HashSet::new();
    for path in removed.paths().filter(|path| !is_autoloaded(path)) {
        let package = package_of(path, head);
        let imports = Language::ALL
            .iter()
            .filter_map(|language| language.spec().imports);
        let able = imports.filter(|imports| imports.targets.has(path));
        reached.extend(able.map(|imports| (package, imports.family)));
    }
    let packages: HashSet<&str> = reached.iter().map(|it| it.0).collect();
    let changed: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    let no_text = Text::new("");
    let may_import = |path: &str| {
        let mut around = folders_above(path)
            .filter(|it| packages.contains(it))
            .peekable();
        around.peek().is_some()
            && imports_of(path, &no_text)
                .is_some_and(|imports| around.any(|it| reached.contains(&(it, imports.family))))
    };
    let within = |path: &str| {
        !changed.contains(path) && (is_manifest(path) || may_import(path)) && !is_sample(path)
    };

    let needles = Vec::from_iter(needles);
    let matches = repository.search(&TextSearch {
        needles: &needles,
        within: &within,
        limit: MAX_LINES,
    })?;
    let mut paths: Vec<&str> = matches
        .found
        .iter()
        .map(|found| found.path.as_str())
        .collect();
    paths.dedup();
    let texts = paths.iter().zip(repository.texts(&paths)?);
    let bystanders = texts
        .filter_map(|(path, text)| AffectedFile::new(path, text?))
        .collect();
    let problem = match matches.unread.first() {
        _ if matches.is_cut => {
            Some("too many lines mention it to tell whether one needs it".into())
        }
        unread => unread.map(|path| format!("{path} could not be read, and may still need it")),
    };
    Ok((bystanders, problem))
}

/// What an import calls a file: an entry point goes by its folder's name.
fn name_used(path: &str) -> &str {
    match stem_of(path) {
        "index" | "mod" | "__init__" if path.contains('/') && is_source_path(path) => {
            file_name(folder_of(path))
        }
        stem => stem,
    }
}

/// A PHP class is found by its name, never by its path.
fn is_autoloaded(path: &str) -> bool {
    path.ends_with(".php") && file_name(path).starts_with(char::is_uppercase)
}

fn package_of<'a>(path: &'a str, head: &TreeIndex) -> &'a str {
    const MANIFESTS: WordList =
        WordList("package.json composer.json Cargo.toml go.mod pyproject.toml setup.py");
    let is_package = |folder: &&str| {
        MANIFESTS
            .iter()
            .filter_map(|name| joined(folder, name))
            .any(|it| head.mode(&it).is_some())
    };
    folders_above(path).find(is_package).unwrap_or_default()
}
