//! `worktree cleanup`: removes what one setup made, and nothing else. Every refusal comes before the
//! first removal.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::paths::WorktreePaths;
use crate::code::error::{Error, Result};
use crate::code::text::some_of;
use crate::git::{Deletions, OwnTree, Repo, Worktrees};
use crate::process::Cancel;
use crate::process::platform::{FileIdentity, identity_of};
use crate::store::{
    Saving, Store, WorktreeClaim, WorktreeRemoval, cannot_use, exists, remove_own_file,
};

/// A request to remove a worktree.
#[derive(Debug)]
pub struct WorktreeCleanup {
    /// The tree's absolute path.
    pub path: PathBuf,
    /// The branch that the user expects to go; empty for none.
    pub branch: Option<String>,
    pub report: ReportProof,
}

/// How a cleanup knows that the report on the tree is saved, which it must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReportProof {
    /// The user says so.
    Saved,
    /// The store must have a review of the tree's head.
    InStore,
}

impl WorktreeCleanup {
    /// Removes the tree, its branch and its files. Gives a note for each thing that was left in place.
    pub fn run(&self, repo: &Repo, cancel: &Cancel) -> Result<Vec<String>> {
        let worktrees = Worktrees::new(repo)?;
        let paths = WorktreePaths::new(&self.path)?;
        let store = Store::new(worktrees.common_dir(), Saving::On);
        let Some(claim) = store.claims()?.trees.remove(&paths.tree) else {
            return Err(not_ours(&paths.tree));
        };
        let sidecar_identity = check_sidecar(&paths.sidecar, &claim)?;
        self.check_branch(&claim)?;
        self.check_report(&claim, &store)?;

        remove_tree(&worktrees, &paths.tree, &claim, cancel)?;
        let mut notes = Vec::new();
        if let Some(branch) = &claim.tree.review_branch
            && let Some(why) = worktrees.delete_branch(branch, &claim.tree.ends, &claim.token)?
        {
            notes.push(format!("the branch {branch} is kept: {why}"));
        }
        for (path, identity) in [
            (&paths.diff, claim.diff_file_identity),
            (&paths.sidecar, sidecar_identity),
        ] {
            let removal = remove_own_file(path, identity).map_err(cannot_use(path))?;
            if removal == WorktreeRemoval::NotOurs {
                let path = path.display();
                notes.push(format!(
                    "{path} is kept: it is not the file that setup recorded"
                ));
            }
        }
        store.edit_claims(|claims| Ok(claims.trees.remove(&paths.tree)))?;
        Ok(notes)
    }

    /// Refuses if the user names another branch than the one that would go.
    fn check_branch(&self, claim: &WorktreeClaim) -> Result<()> {
        let recorded = claim.tree.review_branch.as_deref().unwrap_or_default();
        if let Some(given) = &self.branch
            && given != recorded
        {
            return Err(Error::usage(
                format!("`{given}` is not the branch that setup recorded for this worktree"),
                "drop `--branch`: only the recorded one is deleted",
            ));
        }
        Ok(())
    }

    /// Refuses unless a report on the tree's head is saved.
    fn check_report(&self, claim: &WorktreeClaim, store: &Store) -> Result<()> {
        if self.report == ReportProof::Saved {
            return Ok(());
        }
        let head = &claim.tree.ends.head;
        let mut readable_reviews = store.reviews()?.flatten();
        if readable_reviews.any(|saved| saved.review.scope.head == *head) {
            return Ok(());
        }
        let head = head.as_deref().unwrap_or_default();
        Err(Error::usage(
            format!("no report on {head:.12} is saved"),
            "run `proofmark review`, or pass `--report-saved` if the report is kept elsewhere",
        ))
    }
}

/// Refuses a sidecar that does not say what the store says. Gives its identity, if there is one.
fn check_sidecar(path: &Path, claim: &WorktreeClaim) -> Result<Option<FileIdentity>> {
    let Ok(metadata) = path.symlink_metadata() else {
        return Ok(None);
    };
    if metadata.is_file() {
        let file = File::open(path).map_err(cannot_use(path))?;
        if let Ok(copy) = serde_json::from_reader::<_, WorktreeClaim>(BufReader::new(file))
            && copy.tree == claim.tree
            && copy.token == claim.token
        {
            return Ok(Some(identity_of(&metadata)));
        }
    }
    Err(Error::usage(
        format!("{} is not the sidecar that setup wrote", path.display()),
        "move it away, and run the cleanup again",
    ))
}

/// Removes the tree in `folder`, unless it lacks the claim's mark or holds unsaved work.
fn remove_tree(
    worktrees: &Worktrees,
    folder: &Path,
    claim: &WorktreeClaim,
    cancel: &Cancel,
) -> Result<()> {
    if let Some(tree) = worktrees.own(folder, &claim.token) {
        check_no_unsaved_work(&tree, claim, cancel)?;
        return tree.remove();
    }
    if !exists(folder) {
        return Ok(());
    }
    // A setup that was stopped early leaves an empty folder, and only an empty one is removed here.
    if is_unfinished(claim) && fs::remove_dir(folder).is_ok() {
        return Ok(());
    }
    Err(not_ours(folder))
}

fn check_no_unsaved_work(tree: &OwnTree, claim: &WorktreeClaim, cancel: &Cancel) -> Result<()> {
    // A checkout that was cut short lacks files that nobody deleted.
    let deletions = if is_unfinished(claim) {
        Deletions::AreExpected
    } else {
        Deletions::AreEdits
    };
    let work = tree.unsaved_work(&claim.tree.ends, deletions, cancel)?;
    if work.is_empty() {
        return Ok(());
    }
    let work = some_of(&work);
    Err(Error::usage(
        format!("the worktree holds work that would be lost: {work}"),
        "keep it on a branch, or discard it with `git worktree remove --force`; then clean up again",
    ))
}

/// Whether the setup was stopped before its last step, which records the diff's identity.
fn is_unfinished(claim: &WorktreeClaim) -> bool {
    claim.diff_file_identity.is_none()
}

fn not_ours(folder: &Path) -> Error {
    let folder = folder.display();
    Error::usage(
        format!("{folder} is not a worktree that Proofmark set up here"),
        "check `--path`; `git worktree remove` removes any other worktree",
    )
}
