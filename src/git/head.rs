//! Reads the whole of the pinned head, when something asks for it.

use std::collections::HashMap;

use super::objects::Blob;
use super::pinned::{HeadListing, PinnedTrees};
use crate::code::change::{Content, PinnedExtent, Repository, ScopeKind, TreeIndex};
use crate::code::error::{Error, Result};

impl Repository for PinnedTrees {
    fn index(&self) -> Result<&TreeIndex> {
        Ok(&self.head_listing()?.paths)
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let ids = self.ids_at_head(paths)?;
        let held_back: HashMap<&str, &Content> = self
            .held_back
            .iter()
            .map(|version| (version.path.as_str(), &version.content))
            .collect();
        self.repo
            .each_blob(&ids, self.limits.file_bytes, |index, blob| {
                let path = paths[index];
                match held_back.get(path) {
                    Some(&reason) => take(path, reason.clone()),
                    None => take(path, blob.into_content(path, None)),
                }
                Ok(())
            })
    }

    fn whole_work_tree(&self) -> Result<Option<&dyn Repository>> {
        // A snapshot of the index holds every path, whichever were named.
        if self.index()?.extent == PinnedExtent::Whole || self.scope.kind == ScopeKind::Staged {
            return Ok(None);
        }
        Ok(Some(self.whole_work_tree()?))
    }

    fn bytes(&self, paths: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let ids = self.ids_at_head(paths)?;
        self.repo
            .map_blobs(&ids, self.limits.file_bytes, Blob::into_bytes)
    }
}

impl PinnedTrees {
    /// The id of each path's object, or an empty text for a path that the head lacks. Asked by id,
    /// git need not walk the trees again for each path.
    pub(super) fn ids_at_head(&self, paths: &[&str]) -> Result<Vec<String>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let ids = &self.head_listing()?.ids;
        let id_of = |&path: &&str| ids.get(path).cloned().unwrap_or_default();
        Ok(paths.iter().map(id_of).collect())
    }

    /// The head's listing, which is read on first use.
    fn head_listing(&self) -> Result<&HeadListing> {
        self.head_listing
            .get_or_init(|| self.list_head().map_err(|error| error.to_string()))
            .as_ref()
            .map_err(|cause| Error::system(cause, "`git fsck` may say more"))
    }

    fn list_head(&self) -> Result<HeadListing> {
        let entries = self.repo.tree_entries(&self.head)?;
        let in_tree = entries.iter().map(|entry| (entry.path.clone(), entry.mode));
        let held_back = self
            .held_back
            .iter()
            .map(|version| (version.path.clone(), version.mode));
        // Outside its pathspecs, a snapshot does not show the work tree.
        let extent = if self.is_narrowed() && !self.head_is_commit() {
            PinnedExtent::Part
        } else {
            PinnedExtent::Whole
        };
        Ok(HeadListing {
            paths: TreeIndex::new(in_tree.chain(held_back).collect(), extent),
            ids: entries
                .into_iter()
                .map(|entry| (entry.path, entry.id))
                .collect(),
        })
    }
}
