//! A checkout of a change for a person or an agent to read. A review itself needs none.

mod cleanup;
mod setup;

pub use self::cleanup::{Cleanup, CleanupReport};
pub use self::setup::Setup;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::code::error::{Error, Result};

/// A tree's path, and the two files beside it.
struct Places {
    tree: PathBuf,
    sidecar: PathBuf,
    diff: PathBuf,
}

impl Places {
    /// Links are resolved up to the last name, so that a tree has one spelling even once it is gone.
    fn of(path: &Path) -> Result<Self> {
        let unnamed = || {
            let cause = format!("{} does not end in a folder's name", path.display());
            Error::usage(cause, "give `--path` the worktree's own path")
        };
        let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(unnamed)?;
        let resolved = |known: &Path| {
            Some(
                known
                    .canonicalize()
                    .ok()?
                    .join(parent.strip_prefix(known).ok()?),
            )
        };
        let parent: PathBuf = parent
            .ancestors()
            .find_map(resolved)
            .ok_or_else(unnamed)?
            .components()
            .collect();
        let beside =
            |suffix: &str| parent.join(OsString::from_iter([".".as_ref(), name, suffix.as_ref()]));
        Ok(Self {
            tree: parent.join(name),
            sidecar: beside(".prreview.json"),
            diff: beside(".prreview.diff"),
        })
    }
}
