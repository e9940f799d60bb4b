//! Finds the uncommitted work that a scope does not take in, so that the report can name it.

use std::path::{Path, PathBuf};

use super::command::fields;
use super::filters::Drivers;
use super::repo::Repo;
use super::scope::PinnedTrees;
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::code::parallel::map_on_cores;
use crate::code::text::path_from_bytes;
use crate::process::{Cancel, platform};

/// Work in the checkout that is no part of the change.
#[derive(Debug, Default)]
pub struct LeftOut {
    /// The files that are edited, deleted or untracked.
    pub files: Vec<String>,
    /// The submodules that have such files of their own.
    pub submodules: Vec<String>,
}

/// Which work is looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Work {
    Uncommitted,
    Unstaged,
}

impl PinnedTrees {
    /// Nothing, where the checkout is of another commit than the scope's head.
    pub fn left_out(&self, cancel: &Cancel) -> Result<LeftOut> {
        let repo = &self.repo;
        let is_commit = self.scope.head.is_some();
        if repo.root.is_none() || (is_commit && repo.commit("HEAD")?.as_ref() != Some(&self.tree)) {
            return Ok(LeftOut::default());
        }
        let mut files = if is_commit {
            repo.edited_files(Work::Uncommitted, &self.pathspecs)?
        } else if self.scope.kind == ScopeKind::Staged {
            repo.edited_files(Work::Unstaged, &self.pathspecs)?
        } else {
            Vec::new()
        };
        let outputs = &self.selection.left_out;
        files.retain(|path| !outputs.iter().any(|own| Path::new(path).starts_with(own)));
        Ok(LeftOut {
            files,
            submodules: repo.dirty_submodules(&self.pathspecs, cancel)?,
        })
    }
}

impl Repo {
    /// Git is kept out of submodules, where it would run the filters that they configure.
    fn edited_files(&self, work: Work, pathspecs: &[String]) -> Result<Vec<String>> {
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
            if work == Work::Uncommitted && !b" ?".contains(in_index) {
                staged.push(path_from_bytes(path));
            } else if *in_work_tree != b' ' {
                unstaged.push(path_from_bytes(path));
            }
        }
        let filtered = self.filtered_files(&unstaged, None, Drivers::Configured)?;
        unstaged.retain(|path| !filtered.unchanged.contains(path));

        let mut files = [staged, unstaged].concat();
        files.sort();
        files.dedup();
        Ok(files)
    }

    fn dirty_submodules(&self, pathspecs: &[String], cancel: &Cancel) -> Result<Vec<String>> {
        let root = self.work_tree()?;
        if !root.join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let git = self.git.clone().with("GIT_INDEX_FILE", &self.index);
        let index = git.call("ls-files -z --stage --").args(pathspecs).bytes()?;
        let mut checked_out: Vec<(String, PathBuf)> = Vec::new();
        for entry in fields(&index).filter(|entry| entry.starts_with(b"160000 ")) {
            let Some(name) = entry.splitn(2, |&byte| byte == b'\t').nth(1) else {
                continue;
            };
            let folder = root.join(platform::path_of(name));
            if !folder.is_symlink() && folder.join(".git").exists() {
                checked_out.push((path_from_bytes(name), folder));
            }
        }

        let is_dirty = |(_, folder): &(String, PathBuf)| -> Result<bool> {
            let Some(inner) = Repo::discover(Some(folder), cancel)? else {
                return Ok(false);
            };
            // Git goes on upwards from a `.git` that is no repository.
            if !inner
                .root
                .as_ref()
                .is_some_and(|inner| inner != root && inner.starts_with(root))
            {
                return Ok(false);
            }
            Ok(!inner.edited_files(Work::Uncommitted, &[])?.is_empty()
                || !inner.dirty_submodules(&[], cancel)?.is_empty())
        };
        let mut dirty = Vec::new();
        for ((path, _), is_dirty) in checked_out.iter().zip(map_on_cores(&checked_out, is_dirty)) {
            if is_dirty? {
                dirty.push(path.clone());
            }
        }
        dirty.dedup();
        Ok(dirty)
    }
}
