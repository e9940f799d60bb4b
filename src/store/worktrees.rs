//! What `worktree setup` has made. The store's record is the proof; the sidecar is only a copy,
//! since it lies where a change could commit one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Store;
use super::files::{is_absent, read_versioned};
use crate::code::error::Result;
use crate::git::WorktreeCommits;
use crate::process::platform::{FileIdentity, identity_of};

const FORMAT: u32 = 1;
const FILE: &str = "worktrees.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct Claims {
    format: u32,
    /// By the tree's path.
    pub trees: BTreeMap<PathBuf, WorktreeClaim>,
}

/// One setup. It is recorded before anything is made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeClaim {
    #[serde(flatten)]
    pub tree: Worktree,
    /// Also marks the tree and the branch.
    pub token: String,
    /// `None` until the setup has finished.
    pub diff_file_identity: Option<FileIdentity>,
}

/// Where a change can be read, under the contract's names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Worktree {
    pub review_branch: Option<String>,
    pub worktree_path: PathBuf,
    #[serde(flatten)]
    pub ends: WorktreeCommits,
    /// `None` for uncommitted work, which is read where it is.
    pub diff_file: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorktreeRemoval {
    Gone,
    /// Another file is there, and stays.
    NotOurs,
}

impl Store {
    pub fn claims(&self) -> Result<Claims> {
        Ok(read_versioned(&self.folder.join(FILE), FORMAT)?.unwrap_or_default())
    }

    pub fn edit_claims<T>(&self, edit: impl FnOnce(&mut Claims) -> Result<T>) -> Result<T> {
        self.edit(FILE, FORMAT, edit)
    }
}

impl Default for Claims {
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

/// Moves the file out of anyone's reach before judging it, since a name can change hands.
fn take_if_same(path: &Path, identity: Option<FileIdentity>) -> io::Result<WorktreeRemoval> {
    let folder = tempfile::tempdir_in(path.parent().unwrap_or(Path::new(".")))?;
    let taken = folder.path().join("taken");
    fs::rename(path, &taken)?;
    let folder = folder.keep();
    let is_same = Some(identity_of(&taken.symlink_metadata()?)) == identity;
    if !is_same {
        // Unlike a rename, a link never overwrites.
        fs::hard_link(&taken, path).map_err(|error| {
            io::Error::other(format!(
                "{error}; what was there is now {}",
                taken.display()
            ))
        })?;
    }
    fs::remove_file(&taken)?;
    fs::remove_dir(folder)?;
    Ok(if is_same {
        WorktreeRemoval::Gone
    } else {
        WorktreeRemoval::NotOurs
    })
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
