//! Stores many small files in one pack, ahead of a snapshot.
//!
//! Git makes a file of its own for each object that it lacks, and creating, opening and removing
//! those costs far more than their content does. This only saves time: git still reads and hashes
//! each file, and stores what it does not find here.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::repo::Repo;
use crate::code::error::Result;

/// The fewest files that are packed. Fewer do not repay two more processes.
const MIN_FILES: usize = 200;
/// The size of the largest file that is packed. For a larger one, its content is most of the cost.
pub(super) const MAX_FILE_BYTES: u64 = 64 << 10;
/// How much is held in memory for one pack.
const PACK_BYTES: usize = 16 << 20;

impl Repo {
    /// Writes the content of `files` to the `objects` folder in `scratch`.
    pub(super) fn pack_files(&self, files: &[PathBuf], scratch: &Path) -> Result<()> {
        if files.len() < MIN_FILES {
            return Ok(());
        }
        // In a repository of its own, a failed import leaves no crash report in the user's.
        let git = self
            .git
            .clone()
            .without_locators()
            .with("GIT_DIR", scratch)
            .in_folder(scratch);
        let init = git.call("init --quiet --bare --template= --object-format");
        init.arg(self.empty_tree.object_format()).bytes()?;
        let git = git.with_settings([("pack.compression", "1")]);

        let mut contents = files.iter().filter_map(|path| content_of(path)).peekable();
        let mut commands = Vec::new();
        while let Some(content) = contents.next() {
            commands.extend(format!("blob\ndata {}\n", content.len()).bytes());
            commands.extend(content);
            if commands.len() >= PACK_BYTES || contents.peek().is_none() {
                git.call("fast-import --quiet --depth=0")
                    .input(&commands)
                    .bytes()?;
                commands.clear();
            }
        }
        Ok(())
    }
}

/// A file's content. One that cannot be read is left to git, which will say why.
fn content_of(path: &Path) -> Option<Vec<u8>> {
    let mut content = Vec::new();
    File::open(path)
        .ok()?
        .take(MAX_FILE_BYTES)
        .read_to_end(&mut content)
        .ok()?;
    Some(content)
}
