//! Makes a tree, its branch, its sidecar and its diff, or else none of them.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::paths::WorktreePaths;
use crate::code::error::{Error, Result};
use crate::code::text::{digest, json};
use crate::git::{PinnedTrees, Worktrees};
use crate::process::Cancel;
use crate::process::platform::identity_of;
use crate::store::{Saving, Store, Worktree, WorktreeClaim, cannot_use, exists, remove_own_file};

/// A setup that has its claim in the store, and has yet to make what it claims.
pub(super) struct WorktreeBuilder {
    worktrees: Worktrees,
    store: Store,
    paths: WorktreePaths,
    claim: WorktreeClaim,
    /// The files made so far, held open so that they can be told from any replacement.
    files: Vec<(PathBuf, File)>,
}

impl WorktreeBuilder {
    /// Claims the paths for `tree`. It is refused if another setup has them, or anything is there.
    pub fn claim(worktrees: Worktrees, paths: WorktreePaths, tree: Worktree) -> Result<Self> {
        let claim = WorktreeClaim {
            tree,
            token: new_token(&paths.tree),
            diff_file_identity: None,
        };
        let store = Store::new(worktrees.common_dir(), Saving::On);
        store.edit_claims(|claims| {
            refuse_if_taken(&paths, claims.trees.get(&paths.tree))?;
            claims.trees.insert(paths.tree.clone(), claim.clone());
            Ok(())
        })?;
        Ok(Self {
            worktrees,
            store,
            paths,
            claim,
            files: Vec::new(),
        })
    }

    /// Makes all that was claimed. If a step fails, the earlier ones are undone.
    pub fn build(mut self, change: &PinnedTrees, cancel: &Cancel) -> Result<Worktree> {
        let Err(error) = self.make(change, cancel) else {
            return Ok(self.claim.tree);
        };
        if let Err(second) = self.undo() {
            let cause = format!("{error}, and then {second}");
            return Err(Error::system(cause, cleanup_help(&self.claim)).with_source(error));
        }
        Err(error)
    }

    fn make(&mut self, change: &PinnedTrees, cancel: &Cancel) -> Result<()> {
        let paths = &self.paths;
        fs::create_dir_all(&paths.tree).map_err(cannot_use(&paths.tree))?;
        let mut sidecar = create_file(&paths.sidecar, &mut self.files)?;
        write_claim(&mut sidecar, &self.claim).map_err(cannot_use(&paths.sidecar))?;

        self.check_out(cancel)?;

        let mut diff = create_file(&paths.diff, &mut self.files)?;
        change.write_diff(&mut diff)?;
        diff.sync_all().map_err(cannot_use(&paths.diff))?;
        let metadata = diff.metadata().map_err(cannot_use(&paths.diff))?;

        // The diff's identity marks the setup as finished.
        self.claim.diff_file_identity = Some(identity_of(&metadata));
        write_claim(&mut sidecar, &self.claim).map_err(cannot_use(&paths.sidecar))?;
        self.store.edit_claims(|claims| {
            claims.trees.insert(paths.tree.clone(), self.claim.clone());
            Ok(())
        })
    }

    /// Makes the branch, if there is to be one, and the tree.
    fn check_out(&self, cancel: &Cancel) -> Result<()> {
        let WorktreeClaim { tree, token, .. } = &self.claim;
        let branch = tree.review_branch.as_deref();
        if let Some(branch) = branch {
            self.worktrees.create_branch(branch, &tree.ends, token)?;
        }
        let added = self.worktrees.add(&self.paths.tree, &tree.ends, token)?;
        added.check_out(branch, cancel)
    }

    /// Removes whatever was made, and then the claim.
    fn undo(&self) -> Result<()> {
        let WorktreeClaim { tree, token, .. } = &self.claim;
        let folder = &self.paths.tree;
        if let Some(own_tree) = self.worktrees.own(folder, token) {
            own_tree.remove()?;
        } else if folder.is_dir() {
            fs::remove_dir(folder).map_err(cannot_use(folder))?;
        }
        if let Some(branch) = &tree.review_branch {
            self.worktrees.delete_branch(branch, &tree.ends, token)?;
        }
        for (path, file) in &self.files {
            let identity = file.metadata().ok().map(|metadata| identity_of(&metadata));
            remove_own_file(path, identity).map_err(cannot_use(path))?;
        }
        self.store.edit_claims(|claims| {
            claims.trees.remove(folder);
            Ok(())
        })
    }
}

/// A token that no other setup has.
fn new_token(tree: &Path) -> String {
    digest([
        tree.display().to_string(),
        Timestamp::now().to_string(),
        std::process::id().to_string(),
    ])
}

/// Makes a file that must not exist yet, and adds it to `made`.
fn create_file(path: &Path, made: &mut Vec<(PathBuf, File)>) -> Result<File> {
    let file = File::create_new(path).map_err(cannot_use(path))?;
    let held_open = file.try_clone().map_err(cannot_use(path))?;
    made.push((path.to_owned(), held_open));
    Ok(file)
}

/// Replaces the sidecar's content, and keeps the file itself.
fn write_claim(sidecar: &mut File, claim: &WorktreeClaim) -> io::Result<()> {
    sidecar.rewind()?;
    sidecar.set_len(0)?;
    sidecar.write_all(json(claim).as_bytes())
}

/// Refuses paths that an `earlier` setup has claimed, or at which anything exists.
fn refuse_if_taken(paths: &WorktreePaths, earlier: Option<&WorktreeClaim>) -> Result<()> {
    if let Some(claim) = earlier {
        let state = match claim.diff_file_identity {
            Some(_) => "is already set up",
            None => "has a setup that was interrupted, or is still running",
        };
        let cause = format!("{} {state}", paths.tree.display());
        return Err(Error::usage(cause, cleanup_help(claim)));
    }
    for path in [&paths.tree, &paths.sidecar, &paths.diff] {
        if exists(path) {
            return Err(Error::usage(
                format!("{} exists, and is not Proofmark's", path.display()),
                "move it away, or choose another `--path`",
            ));
        }
    }
    Ok(())
}

/// Tells the user the command that removes what a setup has claimed.
fn cleanup_help(claim: &WorktreeClaim) -> String {
    let path = claim.tree.worktree_path.to_string_lossy();
    let branch = claim.tree.review_branch.as_deref().unwrap_or_default();
    let flags = ["--path", &path, "--branch", branch, "--report-saved"];
    let flags = shlex::try_join(flags).unwrap_or_default();
    format!("run `proofmark worktree cleanup {flags}`")
}
