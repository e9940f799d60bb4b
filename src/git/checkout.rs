//! A temporary clone of one end of a change, which shares nothing with the user's repository.
//!
//! The objects are copied, not borrowed, so that nothing in the clone leads back. Git reads none of
//! the user's configuration there, so no filter or hook of theirs runs.

use crate::code::change::Side;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::command::Git;
use super::object_id::ObjectId;
use super::pinned::PinnedTrees;
use super::scratch::{SCRATCH_IDENTITY, scratch_error, scratch_folder};
use crate::code::error::{Error, Result};
use crate::process::Cancel;

/// The variables that hide the user's and the system's configuration from git.
const NO_CONFIGURATION: &[(&str, &str)] = &[
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_CONFIG_COUNT", "0"),
    ("GIT_CONFIG_PARAMETERS", ""),
];

impl PinnedTrees {
    /// Clones one side without its history. Uncommitted work becomes a commit there.
    pub fn clone_side(&self, side: Side, cancel: &Cancel) -> Result<TempDir> {
        let id = self
            .id_of(side)
            .ok_or_else(|| Error::bug("the change has no base to clone"))?;
        let folder = scratch_folder()?;
        let git = Git::new(folder.path(), cancel)
            .without_locators()
            .with_all(NO_CONFIGURATION)
            .with_all(SCRATCH_IDENTITY);
        git.call("init --quiet --template= --object-format")
            .arg(id.object_format())
            .bytes()?;

        let pack = folder.path().join(".git/objects/pack/pack-copy.pack");
        self.write_pack(id, &pack)?;
        git.call("index-pack").arg(&pack).bytes()?;

        let is_snapshot = self.scope.snapshot.as_deref() == Some(id.as_str());
        let commit = if is_snapshot {
            git.call("commit-tree -m Uncommitted")
                .arg(id.as_str())
                .text()?
        } else {
            // This tells git not to look for the commit's parents.
            let shallow = folder.path().join(".git/shallow");
            fs::write(shallow, format!("{id}\n")).map_err(scratch_error)?;
            id.to_string()
        };
        git.call("checkout --quiet --detach")
            .args([&commit, "--"])
            .bytes()?;
        Ok(folder)
    }

    /// Writes the objects of one commit or tree to a pack file.
    fn write_pack(&self, id: &ObjectId, pack: &Path) -> Result<()> {
        let git = &self.repo.git;
        let list = git.call("rev-list --objects --no-object-names --no-walk");
        let objects = list.args([id.as_str(), "--"]).bytes()?;
        let mut file = File::create(pack).map_err(scratch_error)?;
        git.call("pack-objects --quiet --stdout --window=0")
            .input(&objects)
            .stream(|output| io::copy(output, &mut file))?;
        Ok(())
    }
}
