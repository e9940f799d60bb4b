//! Tells which paths exist before and after the change.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::declaration::{Declaration, StartFolder, folders_above, stem_of};
use crate::code::change::{FileChange, FileMode, PinnedExtent, Side, TreeIndex};
use crate::code::text::{WordList, file_name};

/// How many removed paths are tried for an import that may start from any folder.
const MAX_REMOVED_TRIED: usize = 500;
/// How many files with the same stem are tried as a template.
const MAX_TEMPLATES_TRIED: usize = 20;

/// The names of folders that a build or a package manager fills.
const GENERATED_FOLDERS: WordList = WordList(
    "dist dist-* build _build out output obj target node_modules vendor coverage venv \
     .venv tmp temp gen *generated* .next .nuxt .output .svelte-kit artifacts publish _",
);
/// The names of files that a build makes, or that each user supplies.
const GENERATED_FILES: WordList = WordList(
    "*generated* *.gen *.gen.* *_gen.* *_pb2* *_pb *_pb.* *.pb.* *.g.cs .env* *.env \
     *.local *.local.* local_* *.jar *.war *.gz *.tgz *.zip *.whl *.deb *.rpm *.exe *.dll \
     *.so *.node *.wasm *.pem *.key *.crt",
);
/// The names of files from which another with the same stem is made.
const TEMPLATES: WordList =
    WordList("*.in *.example* *.sample* *.dist *.template* *.tmpl *.y *.d *.proto");

/// The paths that the change adds and removes.
pub(super) struct PathChanges {
    added: TreeIndex,
    pub removed: TreeIndex,
}

impl PathChanges {
    /// Lists the paths of `files` that exist on only one side.
    pub fn new(files: &[FileChange]) -> Self {
        Self {
            added: paths_only_on(Side::Head, Side::Base, files),
            removed: paths_only_on(Side::Base, Side::Head, files),
        }
    }

    /// Whether the change deletes or renames any file.
    pub fn removes_any(&self) -> bool {
        self.removed.paths().next().is_some()
    }

    /// Whether the change adds a path that the declaration may mean.
    pub fn adds_target(&self, declaration: &Declaration) -> bool {
        let mut candidates = declaration.candidates.iter();
        candidates.any(|path| self.added.first_at(path).is_some())
    }

    /// A removed path that the declaration may have meant.
    pub fn removed_target(&self, declaration: &Declaration) -> Option<&str> {
        let mut candidates = declaration.candidates.iter();
        let exact = candidates.find_map(|path| self.removed.first_at(path));
        if exact.is_some() || declaration.start != StartFolder::Any {
            return exact;
        }
        self.removed
            .paths()
            .take(MAX_REMOVED_TRIED)
            .find(|path| declaration.could_name(path))
    }
}

fn paths_only_on(side: Side, other_side: Side, files: &[FileChange]) -> TreeIndex {
    let on_other_side: HashSet<&str> = files
        .iter()
        .filter_map(|file| Some(file.version(other_side)?.path.as_str()))
        .collect();
    let entries = files
        .iter()
        .filter_map(|file| file.version(side))
        .filter(|version| !on_other_side.contains(version.path.as_str()))
        .map(|version| (version.path.clone(), version.mode))
        .collect();
    TreeIndex::new(entries, PinnedExtent::Part)
}

/// Looks up declared paths at the head, and at the base by undoing the change.
pub(super) struct PathLookup<'a> {
    head: &'a TreeIndex,
    pub changes: &'a PathChanges,
    /// The head's paths and folders by their last name, in lower case.
    by_name: OnceCell<HashMap<String, Vec<String>>>,
}

impl<'a> PathLookup<'a> {
    /// A lookup in `head`, which is what `changes` led to.
    pub fn new(head: &'a TreeIndex, changes: &'a PathChanges) -> Self {
        Self {
            head,
            changes,
            by_name: OnceCell::new(),
        }
    }

    /// Whether the head has `path`. What lies behind a link or in a submodule is not listed, and is
    /// assumed to be there.
    pub fn has(&self, path: &str) -> bool {
        let is_opaque = |folder| {
            matches!(
                self.head.mode(folder),
                Some(FileMode::Symlink | FileMode::Submodule)
            )
        };
        self.head.first_at(path).is_some() || folders_above(path).any(is_opaque)
    }

    /// Whether the declared path exists at the head.
    pub fn exists(&self, declaration: &Declaration) -> bool {
        declaration.candidates.iter().any(|path| self.has(path))
            || (declaration.start == StartFolder::Any && self.exists_from_any_folder(declaration))
    }

    /// Whether the declared path existed at the base.
    pub fn existed(&self, declaration: &Declaration) -> bool {
        let is_old = |path: &String| self.has(path) && self.changes.added.mode(path).is_none();
        declaration.candidates.iter().any(is_old)
            || self.changes.removed_target(declaration).is_some()
    }

    /// Whether the declared path would exist at the head, if it started from the right folder.
    pub fn exists_from_any_folder(&self, declaration: &Declaration) -> bool {
        self.named_like(declaration.tail())
            .any(|path| declaration.could_name(path))
    }

    /// The path that a declaration would name if letter case did not count.
    pub fn in_other_case(&self, declaration: &Declaration) -> Option<&str> {
        declaration.candidates.iter().find_map(|candidate| {
            self.named_like(candidate)
                .find(|path| path.eq_ignore_ascii_case(candidate))
        })
    }

    /// Whether the declared path's name says that a build or a user makes the file.
    pub fn looks_generated(&self, declaration: &Declaration) -> bool {
        let Some(path) = declaration.candidates.first() else {
            return false;
        };
        // A folder such as `build` holds sources if git tracks it.
        let is_tracked = |name: &str| {
            path.split_once(&format!("{name}/"))
                .is_some_and(|(above, _)| self.head.is_folder(&[above, name].concat()))
        };
        let mut names = declaration.written.split('/');
        names.any(|name| GENERATED_FOLDERS.has_any_case(name) && !is_tracked(name))
            || GENERATED_FILES.has_any_case(file_name(&declaration.written))
    }

    /// Whether a file lies beside the declared path that it would be made from.
    pub fn has_template(&self, declaration: &Declaration) -> bool {
        let Some(path) = declaration.candidates.first() else {
            return false;
        };
        let folder = path.strip_suffix(file_name(path)).unwrap_or("");
        let prefix = format!("{folder}{}.", stem_of(path));
        self.head
            .files_starting_with(&prefix)
            .take(MAX_TEMPLATES_TRIED)
            .any(|sibling| TEMPLATES.has(sibling))
    }

    /// The head's files and folders that have the same last name as `path`, in any letter case.
    fn named_like(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.by_name
            .get_or_init(|| index_by_name(self.head))
            .get(&lower_case_name(path))
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

fn index_by_name(head: &TreeIndex) -> HashMap<String, Vec<String>> {
    let folders: BTreeSet<&str> = head.paths().flat_map(folders_above).collect();
    let folders = folders.into_iter().map(|folder| format!("{folder}/"));
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for path in head.paths().map(str::to_owned).chain(folders) {
        by_name
            .entry(lower_case_name(&path))
            .or_default()
            .push(path);
    }
    by_name
}

fn lower_case_name(path: &str) -> String {
    file_name(path.trim_end_matches('/')).to_ascii_lowercase()
}
