//! Groups a change's files by the stack that they belong to.
//!
//! Source files found the groups, by their extensions. Each test joins the source of its name. Any
//! other file joins the group of its stack or, failing that, the largest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::AuthoredFile;
use super::paths::{FileRole, JAVASCRIPT, is_ui, pair_key, stack};
use crate::code::text::{WordList, file_name, folder_of};

const SERVER_FOLDERS: WordList = WordList("server backend");

/// One stack's source, with the tests, docs and settings that accompany it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub name: String,
    pub paths: Vec<String>,
}

/// A file and its tests, which always go to the same seat.
#[derive(Clone)]
pub struct FileUnit<'a> {
    pub main: &'a AuthoredFile<'a>,
    tests: Vec<&'a AuthoredFile<'a>>,
}

impl<'a> FileUnit<'a> {
    fn new(main: &'a AuthoredFile<'a>) -> Self {
        Self {
            main,
            tests: Vec::new(),
        }
    }

    fn files(&self) -> impl Iterator<Item = &'a AuthoredFile<'a>> {
        std::iter::once(self.main).chain(self.tests.iter().copied())
    }

    /// The changed lines of the file and its tests together.
    pub fn changed_lines(&self) -> usize {
        self.files().map(|file| file.changed_lines).sum()
    }
}

/// A domain, or some other set of files for one seat, while seats are planned.
#[derive(Clone)]
pub struct FileGroup<'a> {
    pub name: String,
    /// Its files, in the order of their paths.
    pub units: Vec<FileUnit<'a>>,
}

impl FileGroup<'_> {
    /// The group as it is reported.
    pub fn to_domain(&self) -> Domain {
        Domain {
            name: self.name.clone(),
            paths: self.paths(),
        }
    }

    /// The path of each file, sorted.
    pub fn paths(&self) -> Vec<String> {
        let files = self.units.iter().flat_map(FileUnit::files);
        let mut paths: Vec<String> = files.map(|file| file.path().into()).collect();
        paths.sort();
        paths
    }

    /// The changed lines of all its files together.
    pub fn changed_lines(&self) -> usize {
        self.units.iter().map(FileUnit::changed_lines).sum()
    }
}

/// Every file in exactly one group, the largest group first.
pub fn groups<'a>(files: &'a [AuthoredFile<'a>]) -> Vec<FileGroup<'a>> {
    let is_full_stack = is_full_stack(files);

    // Make a group for each stack that has source.
    let mut sources_by_domain: BTreeMap<&str, Vec<FileUnit>> = BTreeMap::new();
    let mut others = Vec::new();
    for unit in units(files) {
        match domain_name(unit.main.path(), is_full_stack) {
            Some(name) if unit.main.role == FileRole::Source => {
                sources_by_domain.entry(name).or_default().push(unit);
            }
            _ => others.push(unit),
        }
    }
    let mut groups = Vec::new();
    for (name, units) in sources_by_domain {
        groups.push(FileGroup {
            name: name.into(),
            units,
        });
    }
    groups.sort_by_key(|group| Reverse(group.changed_lines()));
    if groups.is_empty() && !others.is_empty() {
        groups.push(FileGroup {
            name: name_without_source(files).into(),
            units: Vec::new(),
        });
    }

    // Give every other file to the group of its stack, or else to the largest.
    for unit in others {
        let name = domain_name(unit.main.path(), is_full_stack);
        let own_group = groups
            .iter()
            .position(|group| Some(group.name.as_str()) == name);
        groups[own_group.unwrap_or(0)].units.push(unit);
    }
    for group in &mut groups {
        group.units.sort_by_key(|unit| unit.main.path());
    }
    groups
}

/// Whether the change has JavaScript both for a server and for a user interface.
fn is_full_stack(files: &[AuthoredFile]) -> bool {
    let scripts: Vec<&str> = files
        .iter()
        .filter(|file| file.role == FileRole::Source && stack(file.path()) == Some(JAVASCRIPT))
        .map(AuthoredFile::path)
        .collect();
    scripts.iter().any(|path| is_server(path)) && scripts.iter().any(|path| is_ui(path))
}

fn is_server(path: &str) -> bool {
    SERVER_FOLDERS.has_folder_of(path) && !is_ui(path)
}

/// The domain of a path. In a full-stack change, JavaScript makes two.
fn domain_name(path: &str, is_full_stack: bool) -> Option<&'static str> {
    match stack(path)? {
        JAVASCRIPT if is_full_stack && is_server(path) => Some("backend"),
        JAVASCRIPT if is_full_stack => Some("frontend"),
        name => Some(name),
    }
}

/// The name of the one group of a change that has no source of a known stack.
fn name_without_source(files: &[AuthoredFile]) -> &'static str {
    let all_are = |role| files.iter().all(|file| file.role == role);
    if all_are(FileRole::Docs) {
        "docs"
    } else if all_are(FileRole::Test) {
        "tests"
    } else {
        "project"
    }
}

/// Gives each test to the source of its name. A test that has none is a unit by itself.
fn units<'a>(files: &'a [AuthoredFile<'a>]) -> Vec<FileUnit<'a>> {
    let (tests, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.role == FileRole::Test);
    let mut units: Vec<FileUnit> = others.into_iter().map(FileUnit::new).collect();
    if tests.is_empty() {
        return units;
    }
    let mut source_by_key = BTreeMap::new();
    for (index, unit) in units.iter().enumerate() {
        if unit.main.role == FileRole::Source {
            for key in PairingKey::closest_first(unit.main.path()) {
                source_by_key.entry(key).or_insert(index);
            }
        }
    }
    for test in tests {
        let keys = PairingKey::closest_first(test.path());
        match keys.iter().find_map(|key| source_by_key.get(key)) {
            Some(&index) => units[index].tests.push(test),
            None => units.push(FileUnit::new(test)),
        }
    }
    units
}

/// What a test and its source must have in common. A field that is `None` need not match.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PairingKey<'a> {
    name: String,
    stack: Option<&'static str>,
    parent_folder: Option<&'a str>,
}

impl<'a> PairingKey<'a> {
    fn new(name: &str, stack: Option<&'static str>, parent_folder: Option<&'a str>) -> Self {
        Self {
            name: name.to_owned(),
            stack,
            parent_folder,
        }
    }

    /// The keys of a path: with its stack and its folder's name, with its stack, and with neither.
    fn closest_first(path: &'a str) -> [Self; 3] {
        let name = pair_key(path);
        let stack = stack(path);
        [
            Self::new(&name, stack, Some(file_name(folder_of(path)))),
            Self::new(&name, stack, None),
            Self::new(&name, None, None),
        ]
    }
}
