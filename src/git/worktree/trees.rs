//! Adds, finds, fills and removes a linked work tree.

use std::fs;
use std::path::{Path, PathBuf};

use super::commits::WorktreeCommits;
use crate::code::error::{Error, Result};
use crate::git::command::Git;
use crate::git::filters::without_filters;
use crate::git::repo::Repo;
use crate::process::{Cancel, platform};

/// The file, in git's own folder for a tree, that holds the token.
const OWNER_FILE: &str = "proofmark-owner";

/// The linked trees of one repository.
pub struct Worktrees {
    /// A git that runs in the common git directory, which outlives any tree. It cannot be
    /// cancelled, so that a stopped setup can still be undone.
    pub(super) git: Git,
    common_dir: PathBuf,
}

/// A tree that is proven to be ours.
pub struct OwnTree<'a> {
    trees: &'a Worktrees,
    pub(super) path: &'a Path,
    /// Git's own folder for this tree.
    git_dir: PathBuf,
}

impl Worktrees {
    /// The linked trees of `repo`. Fails for a folder that is in no repository.
    pub fn new(repo: &Repo) -> Result<Self> {
        let outside = || Error::usage("a worktree needs a git repository", "run inside one");
        let common_dir = repo.common_dir.clone().ok_or_else(outside)?;
        let git = Git::new(&common_dir, &Cancel::default()).without_locators();
        Ok(Self {
            git: git.with("GIT_DIR", &common_dir),
            common_dir,
        })
    }

    /// The git directory that all the trees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Makes the empty folder at `path` a detached tree, with no file checked out yet.
    pub fn add<'a>(
        &'a self,
        path: &'a Path,
        commits: &WorktreeCommits,
        token: &str,
    ) -> Result<OwnTree<'a>> {
        let add = self
            .git
            .call("worktree add --quiet --no-checkout --detach --");
        add.arg(path).arg(commits.head()?.as_str()).bytes()?;
        let cannot_mark = |cause: String| {
            let cause = format!("cannot mark {} as Proofmark's: {cause}", path.display());
            Error::system(cause, "remove it with `git worktree remove`")
        };
        let git_dir = git_dir_of(path).ok_or_else(|| cannot_mark("git lost it".into()))?;
        fs::write(git_dir.join(OWNER_FILE), token)
            .map_err(|error| cannot_mark(error.to_string()))?;
        Ok(OwnTree {
            trees: self,
            path,
            git_dir,
        })
    }

    /// The tree that was made with `token`, unless it is gone or something else is at `path`.
    pub fn own<'a>(&'a self, path: &'a Path, token: &str) -> Option<OwnTree<'a>> {
        let git_dir = self.git_dir_marked_with(token)?;
        // A tree whose folder is gone is still ours to unregister.
        if let Ok(found) = path.symlink_metadata() {
            let is_our_folder = found.is_dir() && git_dir_of(path).as_ref() == Some(&git_dir);
            if !is_our_folder {
                return None;
            }
        }
        Some(OwnTree {
            trees: self,
            path,
            git_dir,
        })
    }

    /// Git's own folder for the tree that was made with `token`.
    fn git_dir_marked_with(&self, token: &str) -> Option<PathBuf> {
        for entry in fs::read_dir(self.common_dir.join("worktrees"))
            .ok()?
            .flatten()
        {
            let git_dir = entry.path();
            if fs::read(git_dir.join(OWNER_FILE)).is_ok_and(|owner| owner == token.as_bytes()) {
                return git_dir.canonicalize().ok();
            }
        }
        None
    }
}

impl OwnTree<'_> {
    /// Writes the files, with no hook or filter.
    pub fn check_out(&self, branch: Option<&str>, cancel: &Cancel) -> Result<()> {
        if let Some(branch) = branch {
            self.git_for_refs()
                .call("symbolic-ref HEAD")
                .arg(branch_ref(branch))
                .bytes()?;
        }
        let words = "read-tree --reset -u --no-sparse-checkout --no-recurse-submodules HEAD";
        self.git_for_files(cancel)?.call(words).bytes()?;
        Ok(())
    }

    /// Removes the tree, and discards whatever is in it: ask [`Self::work`] first. A locked tree is
    /// still refused.
    pub fn remove(self) -> Result<()> {
        // Git's own test for edits would run filters.
        self.trees
            .git
            .call("worktree remove --force --")
            .arg(self.path)
            .bytes()?;
        Ok(())
    }

    /// A git that sees the tree's `HEAD` and index, even when its folder is gone.
    pub(super) fn git_for_refs(&self) -> Git {
        self.trees.git.clone().with("GIT_DIR", &self.git_dir)
    }

    /// A git that reads and writes the tree's files, with every filter off.
    pub(super) fn git_for_files(&self, cancel: &Cancel) -> Result<Git> {
        let git = Git::new(self.path, cancel).without_locators();
        without_filters(
            git.with("GIT_DIR", &self.git_dir)
                .with("GIT_WORK_TREE", self.path),
        )
    }
}

/// Where the `.git` file in `path` leads.
fn git_dir_of(path: &Path) -> Option<PathBuf> {
    let git = Git::new(path, &Cancel::default()).without_locators();
    let answer = git
        .call("rev-parse --resolve-git-dir")
        .arg(path.join(".git"))
        .bytes()
        .ok()?;
    platform::path_of(answer.strip_suffix(b"\n")?)
        .canonicalize()
        .ok()
}

/// The full name of a local branch.
pub(super) fn branch_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}
