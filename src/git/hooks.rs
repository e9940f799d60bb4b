//! Where git looks for a repository's hooks.

use std::path::{Component, Path, PathBuf};

use super::command::fields;
use super::repo::Repo;
use crate::code::error::{Error, Result};
use crate::process::platform;

impl Repo {
    /// The git directory or the work tree, and the folder's path from there. A folder elsewhere is
    /// refused, since other repositories may share it.
    pub fn hooks_folder(&self) -> Result<(&Path, PathBuf)> {
        let root = self.work_tree()?;
        let git_dir = self.common_dir.as_deref().unwrap_or(root);
        let listing = self
            .git
            .call("config -z --show-scope --type=path --get-all core.hooksPath")
            .answer()?;
        let listing = listing.unwrap_or_default();
        let fields: Vec<&[u8]> = fields(listing.as_bytes()).collect();
        // Our own calls turn hooks off on the command line.
        let setting = fields.chunks_exact(2).rfind(|pair| pair[0] != b"command");
        let folder = setting.map_or(git_dir.join("hooks"), |pair| {
            root.join(platform::path_of(pair[1]))
        });
        let below = |base| {
            let path = folder.strip_prefix::<&Path>(base).ok()?;
            path.components()
                .all(|it| it != Component::ParentDir)
                .then(|| (base, path.to_owned()))
        };
        below(git_dir).or_else(|| below(root)).ok_or_else(|| {
            Error::usage(
                format!(
                    "`core.hooksPath` is {}, outside this repository",
                    folder.display()
                ),
                "leave out `--hooks`, and call `proofmark review staged --allow-empty` from there",
            )
        })
    }
}
