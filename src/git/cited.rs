//! Looks up the files that a report cites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::branches::Branches;
use super::repo::{ObjectId, Repo};
use super::work_tree;
use crate::code::error::Result;
use crate::code::text::Text;

const MAX_BYTES: u64 = 64 << 20;

impl Repo {
    /// The paths of a commit or, for `None`, of the work tree.
    pub fn paths_at(&self, commit: Option<&ObjectId>) -> Result<BTreeSet<String>> {
        match commit {
            Some(commit) => Ok(self
                .rows(commit)?
                .into_iter()
                .map(|(path, ..)| path)
                .collect()),
            None => {
                let root = self.work_tree()?;

                let is_there = |path: &String| root.join(path).symlink_metadata().is_ok();
                Ok(self.own_paths()?.into_iter().filter(is_there).collect())
            }
        }
    }

    /// The text of each of these paths that can be read there.
    pub fn texts_at<'a>(
        &self,
        commit: Option<&ObjectId>,
        paths: &[&'a str],
    ) -> Result<BTreeMap<&'a str, Text>> {
        let texts = match commit {
            Some(commit) => {
                let names: Vec<String> = paths.iter().map(|it| format!("{commit}:{it}")).collect();
                self.texts(&names, MAX_BYTES)?
            }
            None => {
                let root = self.work_tree()?;
                let read = |path| {
                    work_tree::text(root, Path::new(path), MAX_BYTES)
                        .ok()
                        .flatten()
                };
                paths.iter().map(read).collect()
            }
        };
        Ok(paths
            .iter()
            .zip(texts)
            .filter_map(|(&path, text)| Some((path, text?)))
            .collect())
    }

    /// Where a change that ends at `head` may have begun, for a report that does not say.
    pub fn likely_bases(&self, head: &ObjectId) -> Result<Vec<ObjectId>> {
        let branches = Branches::of(self)?;
        let default = branches.default(self).ok().flatten();
        let fork = default
            .map(|branch| self.merge_base(&branch.tip, head))
            .transpose()?;
        Ok(fork
            .flatten()
            .into_iter()
            .chain(self.commit(&format!("{head}^"))?)
            .collect())
    }
}
