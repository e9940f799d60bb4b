//! Works out which files of a package name which others.
//!
//! One file mentions another if its text holds the other's name as a whole word. A file whose path
//! looks auxiliary, such as a test, still counts as part of the package if a chain of mentions
//! leads to it from a file whose path does not.
//!
//! A glob, a folder's name alone, or a name without its extension mentions nothing.

use std::collections::{BTreeMap, HashSet};

use aho_corasick::AhoCorasick;

use super::file::PackageFile;
use crate::code::text::{WordList, file_name};
use crate::skills::text::contains_any;

const AUXILIARY_FOLDERS: WordList = WordList(
    "test tests __tests__ testdata spec evals eval fixtures benchmarks docs .github .devcontainer",
);
const AUXILIARY_FILES: WordList =
    WordList("README.md CHANGELOG.md RELEASE-NOTES.md CONTRIBUTING.md SECURITY.md");
const TEST_NAME_PARTS: [&str; 4] = [".test.", ".spec.", "_test.", ".bats"];

/// The paths of a package that other files lead to.
#[derive(Debug, Default)]
pub(super) struct FileMentions {
    /// The paths that some other file names.
    mentioned: HashSet<String>,
    /// The paths that are not auxiliary, and all that a chain of mentions leads to from them.
    reachable: HashSet<String>,
}

/// Whether a path looks like that of a test, a fixture or a project document.
pub(super) fn has_auxiliary_path(path: &str) -> bool {
    let name = file_name(path);
    AUXILIARY_FOLDERS.has_folder_of(path)
        || AUXILIARY_FILES.has_any_case(path)
        || name.starts_with("test_")
        || contains_any(name, &TEST_NAME_PARTS)
}

/// The lines of a text that may name a file of the plugin round it.
pub(super) fn outward_references(text: &str) -> String {
    let points_out = |text: &str| text.contains("PLUGIN_ROOT") || text.contains("../");
    if !points_out(text) {
        return String::new();
    }
    let lines = text.lines().filter(|line| points_out(line));
    lines.flat_map(|line| [line, "\n"]).collect()
}

impl FileMentions {
    /// Finds the mentions of the files whose paths `is_sought` picks: the fewer, the quicker the
    /// search. `outside_text` is text from outside the package that an agent loads too.
    pub fn find(files: &[PackageFile], outside_text: &str, is_sought: fn(&str) -> bool) -> Self {
        let mut mentions = Self::default();
        let Some(finder) = NameFinder::new(files, is_sought) else {
            return mentions;
        };
        let mut named_by_file = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let text = file.text().map_or("", |text| text.as_str());
            let mut named = finder.files_named_in(text);
            named.retain(|&other| other != index);
            named_by_file.push(named);
        }
        let named_outside = finder.files_named_in(outside_text);
        for &index in named_by_file.iter().flatten().chain(&named_outside) {
            mentions.mentioned.insert(files[index].path.clone());
        }

        let mut pending: Vec<usize> = (0..files.len())
            .filter(|&index| !has_auxiliary_path(&files[index].path))
            .chain(named_outside)
            .collect();
        while let Some(index) = pending.pop() {
            if mentions.reachable.insert(files[index].path.clone()) {
                pending.extend(&named_by_file[index]);
            }
        }
        mentions
    }

    /// Whether another file names this one.
    pub fn is_mentioned(&self, path: &str) -> bool {
        self.mentioned.contains(path)
    }

    /// Whether something that an agent loads leads to this file.
    pub fn is_reachable(&self, path: &str) -> bool {
        self.reachable.contains(path)
    }
}

/// Searches a text for the names of many files at once.
struct NameFinder<'a> {
    files: &'a [PackageFile],
    names: AhoCorasick,
    /// For each of `names`, the indexes of the files that have it.
    files_by_name: Vec<Vec<usize>>,
}

impl<'a> NameFinder<'a> {
    fn new(files: &'a [PackageFile], is_sought: fn(&str) -> bool) -> Option<Self> {
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file.name()).or_default().push(index);
        }
        by_name.retain(|_, indexes| indexes.iter().any(|&index| is_sought(&files[index].path)));
        Some(Self {
            files,
            names: AhoCorasick::new(by_name.keys()).ok()?,
            files_by_name: by_name.into_values().collect(),
        })
    }

    /// The indexes of the files that a text names.
    fn files_named_in(&self, text: &str) -> Vec<usize> {
        let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        let mut names: Vec<usize> = self
            .names
            .find_overlapping_iter(text)
            .filter(|found| !text[..found.start()].ends_with(is_in_word))
            .filter(|found| !text[found.end()..].starts_with(is_in_word))
            .map(|found| found.pattern().as_usize())
            .collect();
        names.sort_unstable();
        names.dedup();

        let mut named = Vec::new();
        for name in names {
            let namesakes = &self.files_by_name[name];
            for &index in namesakes {
                // Where files share a name, the folder tells which is meant.
                if namesakes.len() == 1 || text.contains(last_two_parts(&self.files[index].path)) {
                    named.push(index);
                }
            }
        }
        named
    }
}

/// A file's name, with the name of its folder before it.
fn last_two_parts(path: &str) -> &str {
    match path.rmatch_indices('/').nth(1) {
        Some((slash, _)) => &path[slash + 1..],
        None => path,
    }
}

#[cfg(test)]
mod tests {
    use crate::skills::package::Package;

    #[test]
    fn a_test_is_auxiliary_until_the_skill_leads_to_it() {
        let others = [
            ("tests/a.sh", ". b.sh"),
            ("tests/b.sh", ""),
            ("tests/c.sh", ". a.sh"),
        ];
        let aside = |body| {
            let package = Package::skill_with(body, &others);
            Vec::from_iter(
                package
                    .files()
                    .iter()
                    .map(|file| package.is_auxiliary(file)),
            )
        };
        assert_eq!(aside("Run data.sh"), [false, true, true, true]);
        assert_eq!(aside("Run tests/a.sh"), [false, false, false, true]);
    }
}
