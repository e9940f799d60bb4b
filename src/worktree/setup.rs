//! `worktree setup`: finds the change that is meant, and decides where its tree and its branch go.

use std::fs;
use std::path::{Path, PathBuf};

use super::build::WorktreeBuilder;
use super::paths::WorktreePaths;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::forge::ForgeChoice;
use crate::git::{PinnedTrees, Repo, ScopeRequest, SizeLimits, Worktrees};
use crate::process::Cancel;
use crate::pull_request::{self, PullLookup};
use crate::store::{Worktree, cannot_use, today};

/// The limits under which the change is pinned. A larger uncommitted file counts as a change without
/// being read.
const LIMITS: SizeLimits = SizeLimits {
    file_bytes: 1 << 20,
    change_bytes: u64::MAX,
    change_files: usize::MAX,
};

/// A request to check out a change.
#[derive(Debug)]
pub struct WorktreeSetup {
    /// The change that is meant.
    pub scope: ScopeRequest,
    pub forge: ForgeChoice,
    /// The kind that the scope must be, if the user said.
    pub kind: Option<ScopeKind>,
    /// Where the tree goes, if not in `.worktrees`.
    pub path: Option<PathBuf>,
}

impl WorktreeSetup {
    /// Checks out the change, and says where it can be read. Gives `None` if the change is empty.
    pub fn run(self, cancel: &Cancel) -> Result<Option<Worktree>> {
        let scope = self.full_scope(cancel)?;
        let change = scope.resolve(cancel)?.pin(LIMITS)?;
        self.check_kind(&change)?;
        if change.is_empty()? {
            return Ok(None);
        }
        let worktrees = Worktrees::new(&change.repo)?;
        let ends = change.worktree_commits();

        // Uncommitted work is read where it is.
        let Some(head) = &change.scope.head else {
            return Ok(Some(Worktree {
                review_branch: None,
                worktree_path: change.repo.work_tree()?.to_owned(),
                ends,
                diff_file: None,
            }));
        };

        let pull_number = scope.pull.map(|pull| pull.number);
        let folder_name = match pull_number {
            Some(number) => format!("review-pr-{number}"),
            None => format!("review-{head:.7}"),
        };
        let folder = match &self.path {
            Some(path) => self.scope.start()?.join(path),
            None => default_parent(&change.repo, &worktrees)?.join(folder_name),
        };
        let paths = WorktreePaths::new(&folder)?;
        let review_branch = match pull_number {
            Some(number) => Some(worktrees.free_branch(number, today())?),
            None => None,
        };
        let tree = Worktree {
            review_branch,
            worktree_path: paths.tree.clone(),
            ends,
            diff_file: Some(paths.diff.clone()),
        };
        let builder = WorktreeBuilder::claim(worktrees, paths, tree)?;
        builder.build(&change, cancel).map(Some)
    }

    /// The scope, with its commit looked up or its pull request fetched.
    fn full_scope(&self, cancel: &Cancel) -> Result<ScopeRequest> {
        let mut scope = self.scope.clone();
        match self.kind {
            Some(ScopeKind::Commit) => {
                // By its id, a branch's name means its last commit alone.
                let name = scope.words.concat();
                let repo = pull_request::require_clone(scope.folder.as_deref(), cancel)?;
                let id = repo.commit(&name)?.map(|id| id.to_string());
                scope.words = vec![id.unwrap_or(name)];
            }
            None | Some(ScopeKind::PullRequest) => {
                let pull =
                    pull_request::open_scope(&scope, &self.forge, PullLookup::Optional, cancel)?;
                scope.pull = pull.map(|(_, ends)| ends);
            }
            Some(_) => {}
        }
        Ok(scope)
    }

    /// Refuses a change that is not of the kind that the user said.
    fn check_kind(&self, change: &PinnedTrees) -> Result<()> {
        if self.kind.is_none_or(|kind| kind == change.scope.kind) {
            return Ok(());
        }
        let cause = format!(
            "`{}` is not what its flag says, but {}",
            self.scope.words.concat(),
            change.scope.label
        );
        let help = "check the name, or give it without the flag";
        Err(Error::usage(cause, help))
    }
}

/// The folder `.worktrees` in the main tree. If it is new, it is made to ignore itself.
fn default_parent(repo: &Repo, worktrees: &Worktrees) -> Result<PathBuf> {
    let folder = main_tree(repo, worktrees.common_dir()).join(".worktrees");
    match fs::create_dir(&folder) {
        Ok(()) => fs::write(folder.join(".gitignore"), "*\n").map_err(cannot_use(&folder))?,
        Err(_) if folder.symlink_metadata().is_ok_and(|found| found.is_dir()) => {}
        // A change can commit a link of that name, to anywhere.
        Err(error) => {
            let cause = format!("cannot make {} a plain folder: {error}", folder.display());
            return Err(Error::system(cause, "choose a place with `--path`").with_source(error));
        }
    }
    Ok(folder)
}

/// The folder that holds `.git`. Failing that it is this work tree, or the bare repository itself.
fn main_tree<'a>(repo: &'a Repo, git_dir: &'a Path) -> &'a Path {
    match git_dir.parent() {
        Some(parent) if git_dir.ends_with(".git") => parent,
        _ => repo.work_tree().unwrap_or(git_dir),
    }
}
