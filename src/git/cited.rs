//! Looks up the files that a report cites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::branches::Branches;
use super::object_id::ObjectId;
use super::repo::Repo;
use super::work_tree;
use crate::code::error::Result;
use crate::code::text::Text;

/// The size of the largest cited file that is read.
const MAX_BYTES: u64 = 64 << 20;

impl Repo {
    /// The paths of a commit or, for `None`, of the work tree.
    pub fn paths_at(&self, commit: Option<&ObjectId>) -> Result<BTreeSet<String>> {
        if let Some(commit) = commit {
            return Ok(self.tree_paths(commit)?.into_iter().collect());
        }
        let root = self.work_tree()?;
        let exists = |path: &String| root.join(path).symlink_metadata().is_ok();
        Ok(self.work_tree_paths()?.into_iter().filter(exists).collect())
    }

    /// The text of each of these paths that can be read in a commit or, for `None`, in the work tree.
    pub fn texts_at<'a>(
        &self,
        commit: Option<&ObjectId>,
        paths: &[&'a str],
    ) -> Result<BTreeMap<&'a str, Text>> {
        let mut texts = BTreeMap::new();
        if let Some(commit) = commit {
            let names: Vec<String> = paths
                .iter()
                .map(|path| format!("{commit}:{path}"))
                .collect();
            for (&path, text) in paths.iter().zip(self.texts(&names, MAX_BYTES)?) {
                if let Some(text) = text {
                    texts.insert(path, text);
                }
            }
        } else {
            let root = self.work_tree()?;
            for &path in paths {
                if let Ok(Some(text)) = work_tree::text(root, Path::new(path), MAX_BYTES) {
                    texts.insert(path, text);
                }
            }
        }
        Ok(texts)
    }

    /// Where a change that ends at `head` may have begun, for a report that does not say: where it
    /// left the default branch, or at its parent.
    pub fn likely_bases(&self, head: &ObjectId) -> Result<Vec<ObjectId>> {
        let mut bases = Vec::new();
        if let Some(default) = Branches::list(self)?.known_default(self)
            && let Some(fork_point) = self.merge_base(&default.tip, head)?
        {
            bases.push(fork_point);
        }
        if let Some(parent) = self.commit(&format!("{head}^"))? {
            bases.push(parent);
        }
        Ok(bases)
    }
}
