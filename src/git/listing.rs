//! Lists the paths in a tree, in the index and in the work tree.

use super::command::{failure, fields};
use super::object_id::ObjectId;
use super::repo::Repo;
use crate::code::change::FileMode;
use crate::code::error::Result;
use crate::code::text::path_from_bytes;

/// A file, a symlink or a submodule in a tree.
pub struct TreeEntry {
    pub path: String,
    pub mode: FileMode,
    /// The id of its blob or, for a submodule, of its commit.
    pub id: String,
}

impl TreeEntry {
    /// Reads a row of `ls-tree`: `MODE TYPE ID`, a tab and the path.
    fn parse(row: &[u8]) -> Option<Self> {
        let (header, path) = split_at_tab(row)?;
        let mut words = str::from_utf8(header).ok()?.split(' ');
        let mode = FileMode::from_octal(words.next()?)?;
        let _type = words.next()?;
        Some(Self {
            path: path_from_bytes(path),
            mode,
            id: words.next()?.to_owned(),
        })
    }
}

impl Repo {
    /// Every entry of a tree or a commit, at any depth.
    pub(super) fn tree_entries(&self, tree: &ObjectId) -> Result<Vec<TreeEntry>> {
        let call = self.git.call("ls-tree -r -z --full-tree");
        let output = call.arg(tree.as_str()).bytes()?;
        let entries: Option<Vec<TreeEntry>> = fields(&output).map(TreeEntry::parse).collect();
        entries.ok_or_else(|| failure("ls-tree", "its output is not a listing"))
    }

    /// Every path of a tree or a commit.
    pub(super) fn tree_paths(&self, tree: &ObjectId) -> Result<Vec<String>> {
        let entries = self.tree_entries(tree)?;
        Ok(entries.into_iter().map(|entry| entry.path).collect())
    }

    /// The paths that are tracked or not ignored, whether or not they are still there.
    pub(super) fn work_tree_paths(&self) -> Result<Vec<String>> {
        let call = self
            .git
            .call("ls-files -z --cached --others --exclude-standard");
        Ok(paths_in(&call.bytes()?).collect())
    }
}

/// The paths in `-z` output that holds nothing else.
pub(super) fn paths_in(listing: &[u8]) -> impl Iterator<Item = String> {
    fields(listing).map(path_from_bytes)
}

/// The paths of the submodules in the output of `ls-files -z --stage`.
pub(super) fn submodules_in(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    fields(listing)
        .filter(|row| row.starts_with(b"160000 "))
        .filter_map(split_at_tab)
        .map(|(_header, path)| path)
}

/// Splits a row of a listing into what git says of a path, and that path.
pub(super) fn split_at_tab(row: &[u8]) -> Option<(&[u8], &[u8])> {
    let tab = memchr::memchr(b'\t', row)?;
    Some((&row[..tab], &row[tab + 1..]))
}
