//! Finds the uncommitted work that a scope does not take in, so that the report can name it.

use std::path::Path;

use super::command::fields;
use super::filters::FilterDrivers;
use super::listing::submodules_in;
use super::pinned::PinnedTrees;
use super::repo::Repo;
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::text::path_from_bytes;
use crate::process::{Cancel, platform};

/// Work in the checkout that is no part of the change.
#[derive(Debug, Default)]
pub struct LeftOutWork {
    /// The files that are edited, deleted or untracked.
    pub files: Vec<String>,
    /// The submodules that have such files of their own.
    pub submodules: Vec<String>,
}

/// Which edits are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum EditsWanted {
    Uncommitted,
    Unstaged,
}

impl PinnedTrees {
    /// The work that the scope leaves out. There is none where the checkout is of another commit
    /// than the scope's head.
    pub fn left_out(&self, cancel: &Cancel) -> Result<LeftOutWork> {
        let repo = &self.repo;
        if repo.root.is_none() {
            return Ok(LeftOutWork::default());
        }
        if self.head_is_commit() && repo.commit("HEAD")?.as_ref() != Some(&self.head) {
            return Ok(LeftOutWork::default());
        }
        let mut files = if self.head_is_commit() {
            repo.edited_files(EditsWanted::Uncommitted, self.pathspecs())?
        } else if self.scope.kind == ScopeKind::Staged {
            repo.edited_files(EditsWanted::Unstaged, self.pathspecs())?
        } else {
            Vec::new()
        };
        files.retain(|path| !self.selection.is_own_output(Path::new(path)));
        Ok(LeftOutWork {
            files,
            submodules: repo.dirty_submodules(self.pathspecs(), cancel)?,
        })
    }
}

impl Repo {
    /// The files that are edited, deleted or untracked. Git is kept out of submodules, where it
    /// would run the filters that they configure.
    fn edited_files(&self, wanted: EditsWanted, pathspecs: &[String]) -> Result<Vec<String>> {
        let git = self.unfiltered_git()?.with("GIT_INDEX_FILE", &self.index);
        let words = "status --porcelain -z --no-renames --untracked-files=all \
            --ignore-submodules=dirty --";
        let output = git.call(words).args(pathspecs).bytes()?;

        let mut staged = Vec::new();
        let mut unstaged = Vec::new();
        for field in fields(&output) {
            let [in_index, in_work_tree, b' ', path @ ..] = field else {
                continue;
            };
            let is_staged = !matches!(in_index, b' ' | b'?');
            if wanted == EditsWanted::Uncommitted && is_staged {
                staged.push(path_from_bytes(path));
            } else if *in_work_tree != b' ' {
                unstaged.push(path_from_bytes(path));
            }
        }
        // With its filters off, git takes a filtered file to be edited even if it is not.
        let filtered = self.filtered_files(&unstaged, None, FilterDrivers::Configured)?;
        unstaged.retain(|path| !filtered.unchanged.contains(path));

        let mut files = [staged, unstaged].concat();
        files.sort();
        files.dedup();
        Ok(files)
    }

    /// The submodules that hold uncommitted work, at any depth.
    fn dirty_submodules(&self, pathspecs: &[String], cancel: &Cancel) -> Result<Vec<String>> {
        let root = self.work_tree()?;
        if !root.join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let git = self.git_with_index();
        let index = git.call("ls-files -z --stage --").args(pathspecs).bytes()?;
        let mut names = Vec::new();
        let mut folders = Vec::new();
        for name in submodules_in(&index) {
            let folder = root.join(platform::path_of(name));
            if !folder.is_symlink() && folder.join(".git").exists() {
                names.push(path_from_bytes(name));
                folders.push(folder);
            }
        }

        let answers = map_on_cores(&folders, |folder| is_dirty_submodule(root, folder, cancel));
        let mut dirty = Vec::new();
        for (name, is_dirty) in names.into_iter().zip(answers) {
            if is_dirty? {
                dirty.push(name);
            }
        }
        dirty.dedup();
        Ok(dirty)
    }
}

/// Whether `folder` is a repository inside `root` that holds uncommitted work.
fn is_dirty_submodule(root: &Path, folder: &Path, cancel: &Cancel) -> Result<bool> {
    let Some(inner) = Repo::discover(Some(folder), cancel)? else {
        return Ok(false);
    };
    // Git goes on upwards from a `.git` that is no repository.
    let is_below_root = |inner_root: &Path| inner_root != root && inner_root.starts_with(root);
    if !inner.root.as_deref().is_some_and(is_below_root) {
        return Ok(false);
    }
    Ok(!inner
        .edited_files(EditsWanted::Uncommitted, &[])?
        .is_empty()
        || !inner.dirty_submodules(&[], cancel)?.is_empty())
}
