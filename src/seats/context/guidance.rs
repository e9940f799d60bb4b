//! Which of a project's documents bear on which changed files.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::code::mask::is_withheld;
use crate::code::text::{file_name, folder_of, identifier_words, is_listed};
use crate::seats::tools::is_within;

const GUIDES: &str = "agents.md claude.md review.md";
const SPEC_FOLDERS: &str = "adr adrs decisions rfc rfcs spec specs specifications tdd tdds";
/// These hold specs only under `docs`.
const DESIGN_FOLDERS: &str = "architecture design designs";
const PROSE: &str = "adoc markdown md mdx rst txt";
const NOT_OURS: &str = "fixtures node_modules testdata third_party vendor";
/// Names that say nothing of a file's subject.
const GENERIC: &str = "and app apps cmd com common core design doc docs for index init internal \
    java lib main mod org overview package packages pkg plan readme source spec specs src tasks \
    template test tests the types use util utils with";
const MAX_SPECS: usize = 1000;

/// A guide such as `AGENTS.md`, or a spec, as the trusted source has it.
#[derive(Debug, Clone)]
pub struct Guidance {
    pub path: String,
    pub text: String,
    /// Where a guide applies; empty for everywhere, and for a spec.
    pub folder: String,
    /// The changed files that a spec matches; empty for a guide.
    subjects: BTreeMap<String, Bearing>,
}

/// How surely a document is about a file, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bearing {
    NamesItsFolder,
    SharesItsName,
    NamesIt,
    /// A guide this many folders deep.
    Governs(usize),
}

/// Whether a file is one that instructs reviewers.
pub fn is_guide(path: &str) -> bool {
    is_listed(GUIDES, file_name(path))
}

impl Guidance {
    /// Those of a repository's paths that are worth reading for the `changed` ones.
    pub fn candidates(paths: Vec<String>, changed: &[&str]) -> Vec<String> {
        let above: HashSet<&str> = changed.iter().flat_map(|it| folders_above(it)).collect();
        let governs = |path: &str| !path.contains('/') || above.contains(folder_of(path));
        let (guides, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|it| is_guide(it));
        let specs = others
            .into_iter()
            .filter(|path| is_spec(path))
            .take(MAX_SPECS);
        let guides = guides.into_iter().filter(|path| governs(path));
        guides
            .chain(specs)
            .filter(|path| !is_withheld(path))
            .collect()
    }

    /// The guides among the candidates' paths and texts, and the specs that match.
    pub fn among(files: impl IntoIterator<Item = (String, String)>, changed: &[&str]) -> Vec<Self> {
        let index = Index::of(changed);
        let mut kept: Vec<Self> = Vec::new();
        for (path, text) in files
            .into_iter()
            .filter(|(_, text)| !text.trim().is_empty())
        {
            if is_guide(&path) {
                let folder = folder_of(&path).to_owned();
                // `CLAUDE.md` is often a copy of `AGENTS.md`, or only includes it.
                let is_copy = kept.iter().any(|it| it.folder == folder && it.text == text);
                if !is_copy && !is_listed(GUIDES, text.trim().trim_start_matches('@')) {
                    kept.push(Self {
                        path,
                        text,
                        folder,
                        subjects: BTreeMap::new(),
                    });
                }
            } else {
                let subjects = index.subjects(&path, &text);
                if !subjects.is_empty() {
                    kept.push(Self {
                        path,
                        text,
                        folder: String::new(),
                        subjects,
                    });
                }
            }
        }
        kept
    }

    pub(super) fn is_universal(&self) -> bool {
        self.folder.is_empty() && self.subjects.is_empty()
    }

    /// `None` if it is about none of `paths` in particular.
    pub(super) fn bearing_on(&self, paths: &[&str]) -> Option<Bearing> {
        if self.folder.is_empty() {
            return paths
                .iter()
                .filter_map(|&path| self.subjects.get(path).copied())
                .max();
        }
        let depth = self.folder.split('/').count();
        paths
            .iter()
            .any(|path| is_within(path, &self.folder))
            .then_some(Bearing::Governs(depth))
    }
}

/// The changed files, by what a spec might call them.
#[derive(Default)]
struct Index<'a> {
    by_mention: HashMap<&'a str, Vec<(&'a str, Bearing)>>,
    by_subject: HashMap<String, Vec<(&'a str, Bearing)>>,
}

impl<'a> Index<'a> {
    fn of(changed: &[&'a str]) -> Self {
        let mut index = Self::default();
        for &path in changed
            .iter()
            .filter(|path| !is_spec(path) && !is_guide(path))
        {
            let name = file_name(path);
            // A top folder, or a bare word, is mentioned by too much.
            let folders = folders_above(path).filter(|folder| folder.contains('/'));
            let names = [path, name].into_iter().filter(|it| {
                it.contains('/') || it.contains('.') && !is_listed(GENERIC, &words_in(it).concat())
            });
            let mentions = folders.map(|it| (it, Bearing::NamesItsFolder));
            for (mention, bearing) in mentions.chain(names.map(|it| (it, Bearing::NamesIt))) {
                index
                    .by_mention
                    .entry(mention)
                    .or_default()
                    .push((path, bearing));
            }
            for subject in path.rsplit('/').take(2).map(|part| words_in(part).concat()) {
                if subject.len() >= 3 && !is_listed(GENERIC, &subject) {
                    let files = index.by_subject.entry(subject).or_default();
                    files.push((path, Bearing::SharesItsName));
                }
            }
        }
        index
    }

    fn subjects(&self, path: &str, text: &str) -> BTreeMap<String, Bearing> {
        let tokens = text.split(|it: char| !it.is_alphanumeric() && !"_-./@+".contains(it));
        let trimmed = tokens.map(|token| {
            let token = token.trim_start_matches("../").trim_start_matches("./");
            token.trim_start_matches('/').trim_end_matches(['.', '/'])
        });
        let mut seen = HashSet::new();
        let mentioned =
            trimmed.filter_map(|it| self.by_mention.get(it).filter(|_| seen.insert(it)));
        // In `specs/001-rate-limits/plan.md`, the folder has the name.
        let titles = path
            .rsplit('/')
            .take(2)
            .filter(|part| !is_spec_folder(part));
        let titles: Vec<Vec<String>> = titles.map(words_in).collect();
        let phrases = titles
            .iter()
            .flat_map(|words| (1..=4).flat_map(|size| words.windows(size)));
        let named = phrases.filter_map(|phrase| self.by_subject.get(&phrase.concat()));
        let mut subjects = BTreeMap::new();
        for &(file, bearing) in mentioned.chain(named).flatten() {
            let best = subjects.entry(file.to_owned()).or_insert(bearing);
            *best = bearing.max(*best);
        }
        subjects
    }
}

fn is_spec(path: &str) -> bool {
    let folders = || folder_of(path).split('/');
    let is_in = |list| folders().any(|folder| is_listed(list, folder));
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| is_listed(PROSE, extension))
        && (is_in(SPEC_FOLDERS) || is_in("doc docs") && is_in(DESIGN_FOLDERS))
        && !is_in(NOT_OURS)
}

fn is_spec_folder(name: &str) -> bool {
    is_listed(SPEC_FOLDERS, name) || is_listed(DESIGN_FOLDERS, name)
}

/// The words of a name before its extension, in lower case and without numbers.
fn words_in(name: &str) -> Vec<String> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words = identifier_words(stem).filter(|word| !word.starts_with(char::is_numeric));
    words.map(str::to_lowercase).collect()
}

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
        let paths = Guidance::candidates(files.keys().map(|&it| it.into()).collect(), &changed);
        let texts = paths
            .iter()
            .map(|path| (path.clone(), files[path.as_str()].to_owned()));
        let guidance = Guidance::among(texts, &changed);
        let found: Vec<_> = guidance
            .iter()
            .map(|it| (&*it.path, it.bearing_on(&changed)))
            .collect();
        let expected = [
            ("Agents.md", None),
            ("src/net/review.md", Some(Bearing::Governs(2))),
            (
                "docs/adr/0003-use-a-rate-limiter.md",
                Some(Bearing::SharesItsName),
            ),
            ("docs/spec/a.md", Some(Bearing::NamesIt)),
            ("docs/tdd/b.md", Some(Bearing::NamesItsFolder)),
            ("specs/001-net/plan.md", Some(Bearing::SharesItsName)),
        ];
        assert_eq!(found, expected);
        assert!(
            guidance
                .iter()
                .all(|it| it.bearing_on(&["src/main.rs"]).is_none())
        );
    }
}
