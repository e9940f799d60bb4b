//! Where git looks for a repository's hooks.

use std::path::{Component, Path, PathBuf};

use super::command::fields;
use super::repo::Repo;
use crate::code::error::{Error, Result};
use crate::process::platform;

impl Repo {
    /// The folder of the hooks: the git directory or the work tree, and the path from there. A
    /// folder elsewhere is refused, since other repositories may share it.
    pub fn hooks_folder(&self) -> Result<(&Path, PathBuf)> {
        let root = self.work_tree()?;
        let git_dir = self.common_dir.as_deref().unwrap_or(root);
        let folder = match self.configured_hooks_path()? {
            Some(path) => root.join(path),
            None => git_dir.join("hooks"),
        };
        for base in [git_dir, root] {
            if let Ok(path) = folder.strip_prefix(base)
                && !path.components().any(|part| part == Component::ParentDir)
            {
                return Ok((base, path.to_owned()));
            }
        }
        Err(Error::usage(
            format!(
                "`core.hooksPath` is {}, outside this repository",
                folder.display()
            ),
            "leave out `--hooks`, and call `proofmark review staged --allow-empty` from there",
        ))
    }

    /// The user's `core.hooksPath`, if they have set one.
    fn configured_hooks_path(&self) -> Result<Option<PathBuf>> {
        let call = self
            .git
            .call("config -z --show-scope --type=path --get-all core.hooksPath");
        let listing = call.answer()?.unwrap_or_default();
        let fields: Vec<&[u8]> = fields(listing.as_bytes()).collect();
        let (settings, _) = fields.as_chunks();
        // The last setting wins. Our own, which turns hooks off, has the scope `command`.
        let in_force = settings.iter().rfind(|[scope, _]| scope != b"command");
        Ok(in_force.map(|[_, path]| platform::path_of(path)))
    }
}
