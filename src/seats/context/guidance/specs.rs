//! Works out which specs are about which changed files.
//!
//! A *spec* is prose in a folder such as `docs/adr/`. It is about a file if its text mentions that
//! file's path, name or folder, or if a few words of its own name spell the file's name.
//!
//! Only names are compared. A spec that describes a feature and names none of its files is missed,
//! as is one outside the usual folders.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::document::Relevance;
use super::guides::is_guide;
use crate::code::text::{WordList, extension_of, file_name, words_and_numbers};

const SPEC_FOLDERS: WordList =
    WordList("adr adrs decisions rfc rfcs spec specs specifications tdd tdds");
/// The folders that hold specs only under one of [`DOC_FOLDERS`].
const DESIGN_FOLDERS: WordList = WordList("architecture design designs");
const DOC_FOLDERS: WordList = WordList("doc docs");
const PROSE_EXTENSIONS: WordList = WordList("adoc markdown md mdx rst txt");
/// The folders whose documents are not the project's own.
const FOREIGN_FOLDERS: WordList = WordList("fixtures node_modules testdata third_party vendor");
/// The names that say nothing of a file's subject.
const GENERIC_NAMES: WordList = WordList(
    "and app apps cmd com common core design doc docs for index init internal java lib main mod org \
    overview package packages pkg plan readme source spec specs src tasks template test tests the \
    types use util utils with",
);
/// A shorter name of a file or folder is not looked for in the names of specs.
const MIN_SUBJECT_BYTES: usize = 3;
/// The most words of a spec's name that may together spell a file's name.
const MAX_SUBJECT_WORDS: usize = 4;

/// Changed files, each with how surely a spec that uses some name is about it.
type NamedFiles<'a> = Vec<(&'a str, Relevance)>;

/// The changed files, by what a spec might call them.
#[derive(Default)]
pub(super) struct ChangedNames<'a> {
    /// The files by a path, a file name or a folder that a spec's text may mention.
    by_mention: HashMap<&'a str, NamedFiles<'a>>,
    /// The files by the words of their name or their folder's, run together.
    by_subject: HashMap<String, NamedFiles<'a>>,
}

impl<'a> ChangedNames<'a> {
    /// Indexes the changed paths, but for guides and specs.
    pub fn new(changed: &[&'a str]) -> Self {
        let mut names = Self::default();
        for &path in changed {
            if !is_spec(path) && !is_guide(path) {
                names.add(path);
            }
        }
        names
    }

    fn add(&mut self, path: &'a str) {
        // A top folder, or a bare word, is mentioned by too much.
        for folder in folders_above(path).filter(|folder| folder.contains('/')) {
            let files = self.by_mention.entry(folder).or_default();
            files.push((path, Relevance::NamesItsFolder));
        }
        for mention in [path, file_name(path)] {
            if is_distinctive(mention) {
                let files = self.by_mention.entry(mention).or_default();
                files.push((path, Relevance::NamesIt));
            }
        }
        for name in own_name_and_folder(path) {
            let subject = words_in(name).concat();
            if subject.len() >= MIN_SUBJECT_BYTES && !GENERIC_NAMES.has_any_case(&subject) {
                let files = self.by_subject.entry(subject).or_default();
                files.push((path, Relevance::SharesItsName));
            }
        }
    }

    /// The changed files that the spec with this path and text is about.
    pub fn subjects_of(&self, path: &str, text: &str) -> BTreeMap<String, Relevance> {
        let mut subjects = BTreeMap::new();
        let mut seen = HashSet::new();
        for mention in possible_paths(text) {
            if let Some(files) = self.by_mention.get(mention)
                && seen.insert(mention)
            {
                keep_surest(&mut subjects, files);
            }
        }

        // In `specs/001-rate-limits/plan.md`, the folder has the name.
        for name in own_name_and_folder(path).filter(|name| !is_spec_folder(name)) {
            let words = words_in(name);
            for phrase in (1..=MAX_SUBJECT_WORDS).flat_map(|length| words.windows(length)) {
                if let Some(files) = self.by_subject.get(&phrase.concat()) {
                    keep_surest(&mut subjects, files);
                }
            }
        }
        subjects
    }
}

/// Adds `files` to `subjects`. A file that is there already keeps the greater relevance.
fn keep_surest(subjects: &mut BTreeMap<String, Relevance>, files: &NamedFiles) {
    for &(file, relevance) in files {
        let surest = subjects.entry(file.to_owned()).or_insert(relevance);
        *surest = relevance.max(*surest);
    }
}

/// Whether a path or a file name is unusual enough that a text which holds it means that file.
fn is_distinctive(name: &str) -> bool {
    if name.contains('/') {
        return true;
    }
    name.contains('.') && !GENERIC_NAMES.has_any_case(&words_in(name).concat())
}

/// Each run of the characters that paths are made of, without a relative start or a full stop.
fn possible_paths(text: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_-./@+".contains(letter);
    text.split(move |letter| !is_in_path(letter)).map(|token| {
        let token = token.trim_start_matches("../").trim_start_matches("./");
        token.trim_start_matches('/').trim_end_matches(['.', '/'])
    })
}

/// Whether a file is prose in one of the usual folders for specs.
pub(super) fn is_spec(path: &str) -> bool {
    if !PROSE_EXTENSIONS.has_any_case(extension_of(path)) || FOREIGN_FOLDERS.has_folder_of(path) {
        return false;
    }
    SPEC_FOLDERS.has_folder_of(path)
        || (DOC_FOLDERS.has_folder_of(path) && DESIGN_FOLDERS.has_folder_of(path))
}

fn is_spec_folder(name: &str) -> bool {
    SPEC_FOLDERS.has_any_case(name) || DESIGN_FOLDERS.has_any_case(name)
}

/// The words of a name before its extension, in lower case and without numbers.
fn words_in(name: &str) -> Vec<String> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words = words_and_numbers(stem).filter(|word| !word.starts_with(char::is_numeric));
    words.map(str::to_lowercase).collect()
}

/// A file's name, and then the name of the folder that it is in.
fn own_name_and_folder(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').take(2)
}

/// The path of each folder above a file, outermost first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
