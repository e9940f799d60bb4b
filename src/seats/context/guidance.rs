//! Works out which of a project's documents are about which changed files.
//!
//! A *guide*, such as `AGENTS.md`, is about every file under its folder. A *spec* is prose in a
//! folder such as `docs/adr/`. It is about a file if its text mentions that file's path, name or
//! folder, or if a few words of its own name spell the file's name.
//!
//! Only names are compared. A spec that describes a feature and names none of its files is missed,
//! as is one outside the usual folders.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::code::mask::is_withheld;
use crate::code::text::{WordList, extension_of, file_name, folder_of, words_and_numbers};
use crate::seats::tools::is_within;

const GUIDE_NAMES: WordList = WordList("agents.md claude.md review.md");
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
const MAX_SPECS: usize = 1000;
/// A shorter name of a file or folder is not looked for in the names of specs.
const MIN_SUBJECT_BYTES: usize = 3;
/// The most words of a spec's name that may together spell a file's name.
const MAX_SUBJECT_WORDS: usize = 4;

/// A guide such as `AGENTS.md`, or a spec, as the trusted source has it.
#[derive(Debug, Clone)]
pub struct Guidance {
    pub path: String,
    pub text: String,
    /// The folder that a guide governs. It is empty for the root, and for a spec.
    pub folder: String,
    /// The changed files that a spec is about. It is empty for a guide.
    subjects: BTreeMap<String, Relevance>,
}

/// How surely a document is about a file, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relevance {
    NamesItsFolder,
    SharesItsName,
    NamesIt,
    /// The document is a guide in a folder above the file, this many folders deep.
    Governs(usize),
}

/// Whether a file is one that instructs reviewers.
pub fn is_guide(path: &str) -> bool {
    GUIDE_NAMES.has_any_case(file_name(path))
}

impl Guidance {
    /// Picks those of a repository's paths that are worth reading for the `changed` ones.
    pub fn candidates(paths: Vec<String>, changed: &[&str]) -> Vec<String> {
        let changed_folders: HashSet<&str> = changed
            .iter()
            .flat_map(|path| folders_above(path))
            .collect();
        let mut guides = Vec::new();
        let mut specs = Vec::new();
        for path in paths {
            if is_guide(&path) {
                if !path.contains('/') || changed_folders.contains(folder_of(&path)) {
                    guides.push(path);
                }
            } else if specs.len() < MAX_SPECS && is_spec(&path) {
                specs.push(path);
            }
        }
        let all = guides.into_iter().chain(specs);
        all.filter(|path| !is_withheld(path)).collect()
    }

    /// Takes the candidates' paths and texts, and keeps the guides and the specs that are about a
    /// changed file.
    pub fn among(files: impl IntoIterator<Item = (String, String)>, changed: &[&str]) -> Vec<Self> {
        let names = ChangedNames::new(changed);
        let mut kept: Vec<Self> = Vec::new();
        for (path, text) in files {
            if text.trim().is_empty() {
                continue;
            }
            let mut document = Self {
                path,
                text,
                folder: String::new(),
                subjects: BTreeMap::new(),
            };
            if is_guide(&document.path) {
                document.folder = folder_of(&document.path).to_owned();
                if !document.repeats_a_guide(&kept) {
                    kept.push(document);
                }
            } else {
                document.subjects = names.subjects_of(&document.path, &document.text);
                if !document.subjects.is_empty() {
                    kept.push(document);
                }
            }
        }
        kept
    }

    /// Whether this guide is a copy of another, or only includes one, as `CLAUDE.md` often does.
    fn repeats_a_guide(&self, others: &[Self]) -> bool {
        let is_copy = others
            .iter()
            .any(|other| other.folder == self.folder && other.text == self.text);
        is_copy || GUIDE_NAMES.has_any_case(self.text.trim().trim_start_matches('@'))
    }

    /// Whether it is a guide at the root, which holds for every file.
    pub(super) fn is_universal(&self) -> bool {
        self.folder.is_empty() && self.subjects.is_empty()
    }

    /// How surely it is about one of `paths`. `None` if it is about none of them in particular.
    pub(super) fn relevance_to(&self, paths: &[&str]) -> Option<Relevance> {
        if self.folder.is_empty() {
            let each = paths.iter().filter_map(|&path| self.subjects.get(path));
            return each.copied().max();
        }
        if paths.iter().any(|path| is_within(path, &self.folder)) {
            return Some(Relevance::Governs(self.folder.split('/').count()));
        }
        None
    }
}

/// Changed files, each with how surely a spec that uses some name is about it.
type NamedFiles<'a> = Vec<(&'a str, Relevance)>;

/// The changed files, by what a spec might call them.
#[derive(Default)]
struct ChangedNames<'a> {
    /// The files by a path, a file name or a folder that a spec's text may mention.
    by_mention: HashMap<&'a str, NamedFiles<'a>>,
    /// The files by the words of their name or their folder's, run together.
    by_subject: HashMap<String, NamedFiles<'a>>,
}

impl<'a> ChangedNames<'a> {
    fn new(changed: &[&'a str]) -> Self {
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
    fn subjects_of(&self, path: &str, text: &str) -> BTreeMap<String, Relevance> {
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

fn is_spec(path: &str) -> bool {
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

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn documents_bear_on_the_files_that_they_govern_or_name() {
        let changed = ["src/net/rate_limiter.rs", "src/main.rs"];
        let files = BTreeMap::from([
            ("Agents.md", "Root."),
            ("CLAUDE.md", "@AGENTS.md\n"),
            ("src/net/review.md", "Near."),
            ("src/ne/AGENTS.md", "Elsewhere."),
            ("docs/adr/0003-use-a-rate-limiter.md", "Why."),
            (
                "docs/spec/a.md",
                "See [it](../../src/net/rate_limiter.rs#L3).",
            ),
            ("docs/tdd/b.md", "All of `src/net/**`."),
            (
                "docs/tdd/main.md",
                "In src/, see main.rs, src/net/other.rs and src/network.",
            ),
            ("docs/guide/rate-limiter.md", "No spec."),
            ("specs/001-net/plan.md", "Plan."),
        ]);
        let paths = Guidance::candidates(files.keys().map(|&path| path.into()).collect(), &changed);
        let texts = paths
            .iter()
            .map(|path| (path.clone(), files[path.as_str()].to_owned()));
        let guidance = Guidance::among(texts, &changed);
        let found: Vec<_> = guidance
            .iter()
            .map(|document| (&*document.path, document.relevance_to(&changed)))
            .collect();
        let expected = [
            ("Agents.md", None),
            ("src/net/review.md", Some(Relevance::Governs(2))),
            (
                "docs/adr/0003-use-a-rate-limiter.md",
                Some(Relevance::SharesItsName),
            ),
            ("docs/spec/a.md", Some(Relevance::NamesIt)),
            ("docs/tdd/b.md", Some(Relevance::NamesItsFolder)),
            ("specs/001-net/plan.md", Some(Relevance::SharesItsName)),
        ];
        assert_eq!(found, expected);
        assert!(
            guidance
                .iter()
                .all(|document| document.relevance_to(&["src/main.rs"]).is_none())
        );
    }
}
