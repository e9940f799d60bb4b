//! Which paths exist before and after the change.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::declaration::{Base, Declaration, folders_above, stem_of};
use crate::code::change::{FileChange, FileMode, PinnedExtent, Repository, Side, TreeIndex};
use crate::code::error::Result;
use crate::code::text::{WordList, file_name};

/// The paths that the change adds and removes.
pub(super) struct Moves {
    pub added: TreeIndex,
    pub removed: TreeIndex,
}

pub(super) struct Trees<'a> {
    head: &'a TreeIndex,
    moves: &'a Moves,
    /// The head's paths and folders by their last name, in lower case.
    by_name: OnceCell<HashMap<String, Vec<String>>>,
}

/// The head's `.gitignore` files, by folder.
pub(super) struct Ignores(HashMap<String, Gitignore>);

impl Moves {
    pub fn of(files: &[FileChange]) -> Self {
        let only = |side, other| {
            let paths: HashSet<&str> = files
                .iter()
                .filter_map(|file| Some(file.version(other)?.path.as_str()))
                .collect();
            let versions = files.iter().filter_map(|file| file.version(side));
            let only = versions.filter(|it| !paths.contains(it.path.as_str()));
            TreeIndex::new(
                only.map(|it| (it.path.clone(), it.mode)).collect(),
                PinnedExtent::Part,
            )
        };
        Self {
            added: only(Side::Head, Side::Base),
            removed: only(Side::Base, Side::Head),
        }
    }

    /// A removed path that the declaration may have meant.
    pub fn removed_target(&self, declaration: &Declaration) -> Option<&str> {
        let exact = declaration
            .candidates
            .iter()
            .find_map(|it| self.removed.first_at(it));
        let anywhere = || {
            self.removed
                .paths()
                .take(SEARCHED)
                .find(|it| declaration.ends(it))
        };
        exact.or_else(|| (declaration.base == Base::Any).then(anywhere)?)
    }
}

/// How many removed paths are tried for an import that may start from any folder.
const SEARCHED: usize = 500;

impl<'a> Trees<'a> {
    pub fn new(head: &'a TreeIndex, moves: &'a Moves) -> Self {
        Self {
            head,
            moves,
            by_name: OnceCell::new(),
        }
    }

    pub fn has(&self, path: &str) -> bool {
        // What lies behind a link or in a submodule is not listed, and is given the doubt.
        let is_opaque = |path| {
            matches!(
                self.head.mode(path),
                Some(FileMode::Symlink | FileMode::Submodule)
            )
        };
        self.head.first_at(path).is_some() || folders_above(path).any(is_opaque)
    }

    pub fn is_met(&self, declaration: &Declaration) -> bool {
        declaration.candidates.iter().any(|path| self.has(path))
            || (declaration.base == Base::Any && self.has_elsewhere(declaration))
    }

    pub fn was_met(&self, declaration: &Declaration) -> bool {
        let is_old = |path: &String| self.has(path) && self.moves.added.mode(path).is_none();
        declaration.candidates.iter().any(is_old)
            || self.moves.removed_target(declaration).is_some()
    }

    pub fn has_elsewhere(&self, declaration: &Declaration) -> bool {
        self.named_like(declaration.tail())
            .any(|path| declaration.ends(path))
    }

    /// The path that a declaration would name if letter case did not count.
    pub fn in_other_case(&self, declaration: &Declaration) -> Option<&str> {
        let fitting = |wanted: &String| {
            self.named_like(wanted)
                .find(|path| path.eq_ignore_ascii_case(wanted))
        };
        declaration.candidates.iter().find_map(fitting)
    }

    /// Whether its name says that a build or its user makes the file.
    pub fn is_made(&self, declaration: &Declaration) -> bool {
        const FOLDERS: WordList = WordList(
            "dist dist-* build _build out output obj target node_modules vendor coverage venv \
             .venv tmp temp gen *generated* .next .nuxt .output .svelte-kit artifacts publish _",
        );
        const NAMES: WordList = WordList(
            "*generated* *.gen *.gen.* *_gen.* *_pb2* *_pb *_pb.* *.pb.* *.g.cs .env* *.env \
             *.local *.local.* local_* *.jar *.war *.gz *.tgz *.zip *.whl *.deb *.rpm *.exe *.dll \
             *.so *.node *.wasm *.pem *.key *.crt",
        );
        let mut folders = declaration
            .written
            .split('/')
            .filter(|name| FOLDERS.has_any_case(name));
        let Some(path) = declaration.candidates.first() else {
            return false;
        };
        // A tracked folder of such a name holds sources.
        let is_tracked = |name: &str| {
            path.split_once(&format!("{name}/"))
                .is_some_and(|(up, _)| self.head.is_folder(&[up, name].concat()))
        };
        folders.any(|name| !is_tracked(name)) || NAMES.has_any_case(file_name(&declaration.written))
    }

    /// Whether a file beside it is one that it would be made from.
    pub fn has_template(&self, declaration: &Declaration) -> bool {
        const TEMPLATES: WordList =
            WordList("*.in *.example* *.sample* *.dist *.template* *.tmpl *.y *.d *.proto");
        let Some(path) = declaration.candidates.first() else {
            return false;
        };
        let stem = format!(
            "{}{}.",
            path.strip_suffix(file_name(path)).unwrap_or(""),
            stem_of(path)
        );
        self.head
            .files_starting_with(&stem)
            .take(20)
            .any(|it| TEMPLATES.has(it))
    }

    fn named_like(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let name = |path: &str| file_name(path.trim_end_matches('/')).to_ascii_lowercase();
        let by_name = self.by_name.get_or_init(|| {
            let folders: BTreeSet<&str> = self.head.paths().flat_map(folders_above).collect();
            let folders = folders.into_iter().map(|folder| format!("{folder}/"));
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            for path in self.head.paths().map(str::to_owned).chain(folders) {
                by_name.entry(name(&path)).or_default().push(path);
            }
            by_name
        });
        by_name
            .get(&name(path))
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

impl Ignores {
    /// Reads those that bear on `paths`.
    pub fn read<'a>(
        repository: &dyn Repository,
        paths: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let listing = repository.listing()?;
        let file = |folder: &str| {
            format!("{folder}/.gitignore")
                .trim_start_matches('/')
                .to_owned()
        };
        let mut folders: BTreeSet<&str> = paths.flat_map(folders_above).collect();
        folders.retain(|folder| listing.mode(&file(folder)).is_some());
        let files: Vec<String> = folders.iter().map(|folder| file(folder)).collect();
        let texts = repository.texts(&Vec::from_iter(files.iter().map(String::as_str)))?;
        let rules = folders.into_iter().zip(texts).filter_map(|(folder, text)| {
            let mut builder = GitignoreBuilder::new(".");
            for (_, line) in text?.lines() {
                // Git too passes over a pattern that it cannot read.
                let _ = builder.add_line(None, line);
            }
            Some((folder.to_owned(), builder.build().ok()?))
        });
        Ok(Self(rules.collect()))
    }

    /// A rule for a whole extension counts only for the path as written: `*.so` says nothing
    /// about an import that could also have meant a compiled module.
    pub fn cover(&self, declaration: &Declaration) -> bool {
        declaration.candidates.iter().any(|candidate| {
            let path = candidate.trim_end_matches('/');
            let is_as_written = path.ends_with(declaration.tail());
            let verdicts = folders_above(path).filter_map(|folder| {
                let inner = path[folder.len()..].trim_start_matches('/');
                match self
                    .0
                    .get(folder)?
                    .matched_path_or_any_parents(inner, path != candidate)
                {
                    Match::None => None,
                    Match::Whitelist(_) => Some(false),
                    Match::Ignore(rule) => Some(is_as_written || !rule.original().contains("*.")),
                }
            });
            verdicts.into_iter().next().unwrap_or(false)
        })
    }
}
