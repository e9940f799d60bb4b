//! The repository as it was before the change: the head, with the change taken back.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use crate::code::change::{Change, Content, Repository, Side, TreeIndex, Version};
use crate::code::error::Result;

/// The files of the base. One that the scope leaves out reads as it does at the head.
pub struct BaseTree<'a> {
    head: &'a dyn Repository,
    change: &'a Change,
    /// The base's version of each changed file, by the path that it had.
    old: BTreeMap<&'a str, &'a Version>,
    index: OnceLock<TreeIndex>,
}

impl<'a> BaseTree<'a> {
    /// The base of `change`, whose head is `head`.
    pub fn new(head: &'a dyn Repository, change: &'a Change) -> Self {
        let versions = change.files.iter().filter_map(|it| it.version(Side::Base));
        Self {
            head,
            change,
            old: versions
                .map(|version| (version.path.as_str(), version))
                .collect(),
            index: OnceLock::new(),
        }
    }
}

impl Repository for BaseTree<'_> {
    fn index(&self) -> Result<&TreeIndex> {
        let head = self.head.index()?;
        Ok(self.index.get_or_init(|| {
            let files = self.change.files.iter();
            let changed: HashSet<&str> = files.map(|file| file.path.as_str()).collect();
            let old = self.old.values().map(|it| (it.path.clone(), it.mode));
            let unchanged = head.paths().filter(|path| !changed.contains(path));
            let unchanged = unchanged.filter_map(|path| Some((path.to_owned(), head.mode(path)?)));
            TreeIndex::new(old.chain(unchanged).collect(), head.extent)
        }))
    }

    fn read(&self, paths: &[&str], take: &mut dyn FnMut(&str, Content)) -> Result<()> {
        // The head is asked once, and the old versions are put in between, in order.
        let mut unchanged = paths.to_vec();
        unchanged.retain(|path| !self.old.contains_key(path));
        let mut pending = paths.iter();
        let mut take_old_ones = |take: &mut dyn FnMut(&str, Content)| {
            while let Some(version) = pending.next().and_then(|path| self.old.get(path)) {
                take(&version.path, version.content.clone());
            }
        };
        if !unchanged.is_empty() {
            self.head.read(&unchanged, &mut |path, content| {
                take_old_ones(take);
                take(path, content);
            })?;
        }
        take_old_ones(take);
        Ok(())
    }
}
