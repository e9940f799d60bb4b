//! Removes what one setup made, and nothing else. Every refusal comes before the first removal.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::Places;
use crate::code::error::{Error, Result};
use crate::code::text::some_of;
use crate::git::{Deletions, OwnTree, Repo, Worktrees};
use crate::process::Cancel;
use crate::process::platform::{FileIdentity, identity_of};
use crate::store::{
    Saving, Store, WorktreeClaim, WorktreeRemoval, cannot_use, exists, remove_own_file,
};

#[derive(Debug)]
pub struct Cleanup {
    /// Absolute.
    pub path: PathBuf,
    /// The branch that the user expects to go; empty for none.
    pub branch: Option<String>,
    pub report: CleanupReport,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CleanupReport {
    /// On the user's word.
    Saved,
    /// Saved only if the store has a review of the tree's head.
    InStore,
}

impl Cleanup {
    /// Returns a note for each thing that was left in place.
    pub fn run(&self, repo: &Repo, cancel: &Cancel) -> Result<Vec<String>> {
        let (trees, places) = (Worktrees::new(repo)?, Places::of(&self.path)?);
        let store = Store::new(trees.common_dir(), Saving::On);
        let claim = store
            .claims()?
            .trees
            .remove(&places.tree)
            .ok_or_else(|| not_ours(&places))?;
        let sidecar = own_sidecar(&places.sidecar, &claim)?;
        self.check_branch(&claim)?;
        self.check_report(&claim, &store)?;
        match trees.own(&places.tree, &claim.token) {
            Some(tree) => {
                check_unused(&tree, &claim, cancel)?;
                tree.remove()?;
            }
            None if !exists(&places.tree) => {}
            // A setup that was stopped early leaves an empty folder.
            None if claim.diff_file_identity.is_none() && fs::remove_dir(&places.tree).is_ok() => {}
            None => return Err(not_ours(&places)),
        }

        let mut notes = Vec::new();
        if let Some(branch) = &claim.tree.review_branch {
            let why = trees.delete_branch(branch, &claim.tree.ends, &claim.token)?;
            notes.extend(why.map(|why| format!("the branch {branch} is kept: {why}")));
        }
        for (path, identity) in [
            (&places.diff, claim.diff_file_identity),
            (&places.sidecar, sidecar),
        ] {
            if remove_own_file(path, identity).map_err(cannot_use(path))?
                == WorktreeRemoval::NotOurs
            {
                notes.push(format!(
                    "{} is kept: it is not the file that setup recorded",
                    path.display()
                ));
            }
        }
        store.edit_claims(|claims| Ok(claims.trees.remove(&places.tree)))?;
        Ok(notes)
    }

    fn check_branch(&self, claim: &WorktreeClaim) -> Result<()> {
        let recorded = claim.tree.review_branch.as_deref().unwrap_or_default();
        match self.branch.as_deref().filter(|&given| given != recorded) {
            Some(given) => Err(Error::usage(
                format!("`{given}` is not the branch that setup recorded for this worktree"),
                "drop `--branch`: only the recorded one is deleted",
            )),
            None => Ok(()),
        }
    }

    fn check_report(&self, claim: &WorktreeClaim, store: &Store) -> Result<()> {
        let head = &claim.tree.ends.head;
        if self.report == CleanupReport::Saved
            || store
                .reviews()?
                .flatten()
                .any(|saved| saved.review.scope.head == *head)
        {
            return Ok(());
        }
        Err(Error::usage(
            format!(
                "no report on {:.12} is saved",
                head.as_deref().unwrap_or_default()
            ),
            "run `proofmark review`, or pass `--report-saved` if the report is kept elsewhere",
        ))
    }
}

/// The identity of the sidecar, if there is one. It must say what the store says.
fn own_sidecar(path: &Path, claim: &WorktreeClaim) -> Result<Option<FileIdentity>> {
    let Ok(found) = path.symlink_metadata() else {
        return Ok(None);
    };
    let file = found
        .is_file()
        .then(|| File::open(path))
        .transpose()
        .map_err(cannot_use(path))?;
    let copy = file.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok());
    if copy
        .is_some_and(|copy: WorktreeClaim| (&copy.tree, &copy.token) == (&claim.tree, &claim.token))
    {
        return Ok(Some(identity_of(&found)));
    }
    Err(Error::usage(
        format!("{} is not the sidecar that setup wrote", path.display()),
        "move it away, and run the cleanup again",
    ))
}

fn check_unused(tree: &OwnTree, claim: &WorktreeClaim, cancel: &Cancel) -> Result<()> {
    let deletions = claim
        .diff_file_identity
        .map_or(Deletions::AreExpected, |_| Deletions::AreEdits);
    let work = tree.unsaved_work(&claim.tree.ends, deletions, cancel)?;
    if work.is_empty() {
        return Ok(());
    }
    Err(Error::usage(
        format!(
            "the worktree holds work that would be lost: {}",
            some_of(&work)
        ),
        "keep it on a branch, or discard it with `git worktree remove --force`; then clean up again",
    ))
}

fn not_ours(places: &Places) -> Error {
    Error::usage(
        format!(
            "{} is not a worktree that Proofmark set up here",
            places.tree.display()
        ),
        "check `--path`; `git worktree remove` removes any other worktree",
    )
}
