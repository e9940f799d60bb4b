//! Linked work trees and their branches. Each is marked with a token when it is made, and only
//! what bears that token is removed.

mod branch;
mod package;
mod work;

pub use self::package::WorktreeCommits;
pub use self::work::Deletions;

use std::fs;
use std::path::{Path, PathBuf};

use super::command::Git;
use super::filters::without_filters;
use super::repo::Repo;
use crate::code::error::{Error, Result};
use crate::process::{Cancel, platform};

/// The file, in git's own folder for a tree, that holds the token.
const MARK: &str = "proofmark-owner";

/// The linked trees of one repository.
pub struct Worktrees {
    /// Runs in the common git directory, which outlives any tree. It cannot be cancelled, so that
    /// a stopped setup can still be undone.
    git: Git,
    common_dir: PathBuf,
}

/// A tree that is proven to be ours.
pub struct OwnTree<'a> {
    trees: &'a Worktrees,
    path: &'a Path,
    git_dir: PathBuf,
}

impl Worktrees {
    pub fn of(repo: &Repo) -> Result<Self> {
        let outside = || Error::usage("a worktree needs a git repository", "run inside one");
        let common_dir = repo.common_dir.clone().ok_or_else(outside)?;
        let git = Git::new(&common_dir, &Cancel::default()).without_locators();
        Ok(Self {
            git: git.with("GIT_DIR", &common_dir),
            common_dir,
        })
    }

    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Makes the empty folder at `path` a detached tree, with no file checked out yet.
    pub fn add<'a>(
        &'a self,
        path: &'a Path,
        ends: &WorktreeCommits,
        token: &str,
    ) -> Result<OwnTree<'a>> {
        let add = self
            .git
            .call("worktree add --quiet --no-checkout --detach --");
        add.arg(path).arg(ends.head()?.as_str()).bytes()?;
        let cannot_mark = |cause: String| {
            let cause = format!("cannot mark {} as Proofmark's: {cause}", path.display());
            Error::usage(cause, "remove it with `git worktree remove`")
        };
        let git_dir = git_dir_of(path).ok_or_else(|| cannot_mark("git lost it".into()))?;
        fs::write(git_dir.join(MARK), token).map_err(|error| cannot_mark(error.to_string()))?;
        Ok(OwnTree {
            trees: self,
            path,
            git_dir,
        })
    }

    /// The tree that was made with `token`, unless it is gone or something else is at `path`.
    pub fn own<'a>(&'a self, path: &'a Path, token: &str) -> Option<OwnTree<'a>> {
        let is_marked =
            |dir: &PathBuf| fs::read(dir.join(MARK)).is_ok_and(|mark| mark == token.as_bytes());
        let all = fs::read_dir(self.common_dir.join("worktrees")).ok()?;
        let git_dir = all
            .flatten()
            .map(|it| it.path())
            .find(is_marked)?
            .canonicalize()
            .ok()?;
        let is_ours = match path.symlink_metadata() {
            Ok(found) => found.is_dir() && git_dir_of(path).as_ref() == Some(&git_dir),
            Err(_) => true,
        };
        is_ours.then_some(OwnTree {
            trees: self,
            path,
            git_dir,
        })
    }
}

impl OwnTree<'_> {
    /// Writes the files, with no hook or filter.
    pub fn check_out(&self, branch: Option<&str>, cancel: &Cancel) -> Result<()> {
        if let Some(branch) = branch {
            self.refs()
                .call("symbolic-ref HEAD")
                .arg(branch::full_name(branch))
                .bytes()?;
        }
        let words = "read-tree --reset -u --no-sparse-checkout --no-recurse-submodules HEAD";
        self.files(cancel)?.call(words).bytes().map(drop)
    }

    /// Discards whatever is in it: ask [`Self::work`] first. A locked tree is still refused.
    pub fn remove(self) -> Result<()> {
        // Git's own test for edits would run filters.
        self.trees
            .git
            .call("worktree remove --force --")
            .arg(self.path)
            .bytes()
            .map(drop)
    }

    /// Sees the tree's `HEAD` and index, even when its folder is gone.
    fn refs(&self) -> Git {
        self.trees.git.clone().with("GIT_DIR", &self.git_dir)
    }

    fn files(&self, cancel: &Cancel) -> Result<Git> {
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
