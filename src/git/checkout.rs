//! A temporary clone of one end of a change, which shares nothing with the user's repository.

use std::fs::{self, File};
use std::io;

use tempfile::TempDir;

use super::command::Git;
use super::repo::{ObjectId, scratch_error, scratch_folder};
use super::scope::PinnedTrees;
use crate::code::error::Result;
use crate::process::Cancel;

/// No filter of the user's runs, and uncommitted work needs no identity to become a commit.
const ISOLATION: &[(&str, &str)] = &[
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_COUNT", "0"),
    ("GIT_CONFIG_PARAMETERS", ""),
    ("GIT_AUTHOR_NAME", "Proofmark"),
    ("GIT_AUTHOR_EMAIL", "proofmark@invalid"),
    ("GIT_COMMITTER_NAME", "Proofmark"),
    ("GIT_COMMITTER_EMAIL", "proofmark@invalid"),
];

impl PinnedTrees {
    /// Uncommitted work becomes a commit there.
    pub fn clone_head(&self, cancel: &Cancel) -> Result<TempDir> {
        self.clone_of(&self.tree, cancel)
    }

    /// `None` where nothing came before.
    pub fn clone_base(&self, cancel: &Cancel) -> Result<Option<TempDir>> {
        self.before
            .as_ref()
            .map(|base| self.clone_of(base, cancel))
            .transpose()
    }

    /// The changed paths that a clone of the head lacks, being too large or unreadable.
    pub fn unpinned_paths(&self) -> Vec<&str> {
        self.held_back
            .iter()
            .map(|version| version.path.as_str())
            .collect()
    }

    /// The objects are copied, not borrowed, so that nothing in the clone leads back.
    fn clone_of(&self, id: &ObjectId, cancel: &Cancel) -> Result<TempDir> {
        let folder = scratch_folder()?;
        let git = Git::new(folder.path(), cancel).without_locators();
        let git = ISOLATION
            .iter()
            .fold(git, |git, &(name, value)| git.with(name, value));

        git.call("init --quiet --template= --object-format")
            .arg(id.object_format())
            .bytes()?;

        let list = self
            .repo
            .git
            .call("rev-list --objects --no-object-names --no-walk");
        let objects = list.args([id.as_str(), "--"]).bytes()?;
        let pack = folder.path().join(".git/objects/pack/pack-copy.pack");
        let mut file = File::create(&pack).map_err(scratch_error)?;
        let packing = self
            .repo
            .git
            .call("pack-objects --quiet --stdout --window=0");
        packing
            .input(&objects)
            .stream(|output| io::copy(output, &mut file))?;
        git.call("index-pack").arg(&pack).bytes()?;

        let commit = if self.scope.snapshot.as_deref() == Some(id.as_str()) {
            git.call("commit-tree -m Uncommitted")
                .arg(id.as_str())
                .line()?
        } else {
            let shallow = folder.path().join(".git/shallow");
            fs::write(shallow, format!("{id}\n")).map_err(scratch_error)?;
            id.to_string()
        };
        git.call("checkout --quiet --detach")
            .args([&commit, "--"])
            .bytes()?;
        Ok(folder)
    }
}
