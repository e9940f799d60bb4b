//! Reads the whole of the pinned head, when something asks for it.

use std::collections::HashMap;

use super::command::{failure, fields};
use super::repo::{ObjectId, Repo};
use super::scope::PinnedTrees;
use crate::code::change::{Content, FileMode, PinnedExtent, Repository, ScopeKind, TreeIndex};
use crate::code::error::{Error, Result};
use crate::code::text::path_from_bytes;

/// The head's listing, with the object behind each path.
#[derive(Debug)]
pub(super) struct Index {
    listing: TreeIndex,
    ids: HashMap<String, String>,
}

impl Repository for PinnedTrees {
    fn listing(&self) -> Result<&TreeIndex> {
        Ok(&self.index()?.listing)
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let names = self.ids(paths)?;
        let held_back: HashMap<_, _> = self
            .held_back
            .iter()
            .map(|it| (it.path.as_str(), &it.content))
            .collect();
        let mut paths = paths.iter();
        self.repo.each_blob(&names, self.max_file_bytes, |blob| {
            if let Some(path) = paths.next() {
                let held = held_back.get(path).map(|&content| content.clone());
                take(path, held.unwrap_or_else(|| blob.into_content(path, None)));
            }
            Ok(())
        })
    }

    fn unnarrowed(&self) -> Result<Option<&dyn Repository>> {
        // A snapshot of the index holds every path, whichever were named.
        if self.listing()?.extent == PinnedExtent::Whole || self.scope.kind == ScopeKind::Staged {
            return Ok(None);
        }
        Ok(Some(self.whole_work_tree()?))
    }

    fn bytes(&self, paths: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut files = Vec::with_capacity(paths.len());
        self.repo
            .each_blob(&self.ids(paths)?, self.max_file_bytes, |blob| {
                files.push(blob.into_bytes());
                Ok(())
            })?;
        Ok(files)
    }
}

impl PinnedTrees {
    /// By id, git need not walk the trees again for each path.
    pub(super) fn ids(&self, paths: &[&str]) -> Result<Vec<String>> {
        paths
            .iter()
            .map(|&it| Ok(self.index()?.ids.get(it).cloned().unwrap_or_default()))
            .collect()
    }

    fn index(&self) -> Result<&Index> {
        let index = self
            .index
            .get_or_init(|| self.list().map_err(|error| error.to_string()));
        index
            .as_ref()
            .map_err(|cause| Error::usage(cause, "`git fsck` may say more"))
    }

    fn list(&self) -> Result<Index> {
        let rows = self.repo.rows(&self.tree)?;
        let held_back = self.held_back.iter().map(|it| (it.path.clone(), it.mode));
        let entries = rows
            .iter()
            .map(|(path, mode, _)| (path.clone(), *mode))
            .chain(held_back);
        let is_part = self.scope.head.is_none() && !self.pathspecs.is_empty();
        Ok(Index {
            listing: TreeIndex::new(
                entries.collect(),
                if is_part {
                    PinnedExtent::Part
                } else {
                    PinnedExtent::Whole
                },
            ),
            ids: rows.into_iter().map(|(path, _, id)| (path, id)).collect(),
        })
    }
}

impl Repo {
    /// The paths that are tracked or not ignored, whether or not they are still there.
    pub(super) fn own_paths(&self) -> Result<Vec<String>> {
        let listing = self
            .git
            .call("ls-files -z --cached --others --exclude-standard")
            .bytes()?;
        Ok(fields(&listing).map(path_from_bytes).collect())
    }

    /// Each path in a tree, with its mode and its object's id.
    pub(super) fn rows(&self, tree: &ObjectId) -> Result<Vec<(String, FileMode, String)>> {
        let output = self
            .git
            .call("ls-tree -r -z --full-tree")
            .arg(tree.as_str())
            .bytes()?;
        let rows = fields(&output).map(parse_row).collect::<Option<Vec<_>>>();
        rows.ok_or_else(|| failure("ls-tree", "its output is not a listing"))
    }
}

fn parse_row(row: &[u8]) -> Option<(String, FileMode, String)> {
    let (header, path) = row.split_at(memchr::memchr(b'\t', row)?);
    let mut words = str::from_utf8(header).ok()?.split(' ');
    let mode = FileMode::from_octal(words.next()?)?;
    Some((path_from_bytes(&path[1..]), mode, words.nth(1)?.to_owned()))
}
