//! What `worktree setup` has made. The store's record is the proof; the sidecar is only a copy,
//! since it lies where a change could commit one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{is_absent, read_versioned};
use super::root::Store;
use crate::code::error::Result;
use crate::git::WorktreeCommits;
use crate::process::platform::{FileIdentity, identity_of};

const FORMAT: u32 = 1;
const FILE: &str = "worktrees.json";

/// The content of the store's file of worktrees.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorktreeClaims {
    format: u32,
    /// Each setup, by the path of its tree.
    pub trees: BTreeMap<PathBuf, WorktreeClaim>,
}

/// The record of one setup. It is written before anything is made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeClaim {
    #[serde(flatten)]
    pub tree: Worktree,
    /// The random text that also marks the tree and the branch, and so proves them ours.
    pub token: String,
    /// Which file the diff was written to. `None` until the setup has finished.
    pub diff_file_identity: Option<FileIdentity>,
}

/// Where a change can be read. Its JSON keys are the contract's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    pub review_branch: Option<String>,
    pub worktree_path: PathBuf,
    #[serde(flatten)]
    pub ends: WorktreeCommits,
    /// The file with the change's diff. `None` for uncommitted work, which is read where it is.
    pub diff_file: Option<PathBuf>,
}

/// What came of trying to remove a file that a setup made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorktreeRemoval {
    /// The file was removed, or was not there.
    Gone,
    /// Another file is there, and stays.
    NotOurs,
}

impl Store {
    /// Reads the record of every setup that has not been cleaned up.
    pub fn claims(&self) -> Result<WorktreeClaims> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    /// Changes that record under the store's lock. A failed edit leaves it as it was.
    pub fn edit_claims<T>(&self, edit: impl FnOnce(&mut WorktreeClaims) -> Result<T>) -> Result<T> {
        self.edit(FILE, FORMAT, edit)
    }
}

impl Default for WorktreeClaims {
    fn default() -> Self {
        Self {
            format: FORMAT,
            trees: BTreeMap::new(),
        }
    }
}

/// Removes the file at `path` only if it is the very one that `identity` describes.
pub fn remove_own_file(path: &Path, identity: Option<FileIdentity>) -> io::Result<WorktreeRemoval> {
    match path.symlink_metadata() {
        Err(error) if is_absent(&error) => return Ok(WorktreeRemoval::Gone),
        Err(error) => return Err(error),
        Ok(found) if Some(identity_of(&found)) != identity => return Ok(WorktreeRemoval::NotOurs),
        Ok(_) => {}
    }
    // While it is open, no other file can be given its inode number.
    let _held = File::open(path)?;
    take_if_same(path, identity)
}

/// Removes the file if it is the one that `identity` describes. It is moved out of anyone's reach
/// before it is judged, since a name can change hands; another's file is then put back.
fn take_if_same(path: &Path, identity: Option<FileIdentity>) -> io::Result<WorktreeRemoval> {
    let folder = tempfile::tempdir_in(path.parent().unwrap_or(Path::new(".")))?;
    let taken = folder.path().join("taken");
    fs::rename(path, &taken)?;
    // From here on, an error must not delete the folder, as the file in it may be another's.
    let folder = folder.keep();
    let mut removal = WorktreeRemoval::Gone;
    if Some(identity_of(&taken.symlink_metadata()?)) != identity {
        removal = WorktreeRemoval::NotOurs;
        // Unlike a rename, a link never overwrites.
        if let Err(error) = fs::hard_link(&taken, path) {
            let cause = format!("{error}; what was there is now {}", taken.display());
            return Err(io::Error::other(cause));
        }
    }
    fs::remove_file(&taken)?;
    fs::remove_dir(folder)?;
    Ok(removal)
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_file_swapped_in_during_removal_is_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let [path, other] = ["diff", "other"].map(|name| folder.path().join(name));
        fs::write(&path, "ours").unwrap();
        let identity = identity_of(&path.metadata().unwrap());
        fs::write(&other, "theirs").unwrap();
        fs::rename(&other, &path).unwrap();

        assert_eq!(
            take_if_same(&path, Some(identity)).unwrap(),
            WorktreeRemoval::NotOurs
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
