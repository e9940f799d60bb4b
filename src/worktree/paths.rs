//! Where a worktree and the files that go with it lie.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::code::error::{Error, Result};

/// A tree's path, and the two files beside it.
pub(super) struct WorktreePaths {
    pub tree: PathBuf,
    /// The file that holds a copy of the setup's claim.
    pub sidecar: PathBuf,
    /// The file that holds the diff of the change.
    pub diff: PathBuf,
}

impl WorktreePaths {
    /// The paths for a tree at `path`. Links are resolved up to the last name, so that a tree has one
    /// spelling even once it is gone.
    pub fn new(path: &Path) -> Result<Self> {
        let parent = path.parent().and_then(with_links_resolved);
        let (Some(parent), Some(name)) = (parent, path.file_name()) else {
            let cause = format!("{} does not end in a folder's name", path.display());
            return Err(Error::usage(cause, "give `--path` the worktree's own path"));
        };
        Ok(Self {
            tree: parent.join(name),
            sidecar: parent.join(hidden_name(name, ".prreview.json")),
            diff: parent.join(hidden_name(name, ".prreview.diff")),
        })
    }
}

/// A folder's path, with the links resolved in as much of it as exists.
fn with_links_resolved(folder: &Path) -> Option<PathBuf> {
    for ancestor in folder.ancestors() {
        if let Ok(resolved) = ancestor.canonicalize()
            && let Ok(rest) = folder.strip_prefix(ancestor)
        {
            return Some(resolved.join(rest).components().collect());
        }
    }
    None
}

/// A name with a dot before it and a suffix after it.
fn hidden_name(name: &OsStr, suffix: &str) -> OsString {
    let mut hidden = OsString::from(".");
    hidden.push(name);
    hidden.push(suffix);
    hidden
}
