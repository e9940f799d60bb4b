//! Decides which filtered files are really edited, and who may read those that are.

use std::collections::{BTreeMap, BTreeSet};

use super::attributes::{AttributeSource, FilterByPath};
use super::drivers::{FilterDrivers, is_encrypting};
use super::lfs::LFS_DRIVER;
use crate::code::error::Result;
use crate::git::object_id::ObjectId;
use crate::git::repo::Repo;
use crate::git::work_tree::{self, os_path};

/// The filtered files among those that git, with its filters off, takes to be changed.
#[derive(Debug, Default)]
pub(in crate::git) struct FilteredFiles {
    /// The files that are as the index has them.
    pub unchanged: BTreeSet<String>,
    /// The files in `unchanged` for which only their size says so.
    pub presumed_unchanged: Vec<String>,
    /// The edited or new files under a filter that may encrypt, each with the filter's name. They
    /// are not read at all.
    pub sealed: BTreeMap<String, String>,
    /// The files to which only the change itself attaches such a filter. No model reads them, but
    /// the checks do, so that attaching a filter exempts nothing from those.
    pub withheld: BTreeSet<String>,
}

impl Repo {
    /// Sorts the filtered files among `paths`. With no `base`, no filter counts as the change's own.
    pub(in crate::git) fn filtered_files(
        &self,
        paths: &[String],
        base: Option<&ObjectId>,
        drivers: FilterDrivers,
    ) -> Result<FilteredFiles> {
        // Find each path's filter. One that encrypts, in any version, wins over the work tree's.
        let mut encrypted_before = match base {
            Some(base) => {
                self.encrypting_filters_in(AttributeSource::Commit(base), paths, drivers)?
            }
            None => FilterByPath::new(),
        };
        encrypted_before.extend(self.ciphertext_in_index(paths)?);
        let mut filters = self.filters_of(paths, AttributeSource::WorkTree, drivers)?;
        filters.extend(self.encrypting_filters(paths, drivers)?);
        filters.extend(encrypted_before.clone());

        let mut files = FilteredFiles::default();
        if filters.is_empty() {
            return Ok(files);
        }
        let root = self.work_tree()?;
        let stats = self.index_stats(|path| filters.contains_key(path))?;
        let mut lfs_pointers = BTreeMap::new();
        for (path, driver) in filters {
            // Only a regular file is filtered. What cannot be looked at is left to the caller.
            let file = match work_tree::metadata(root, &os_path(&path)) {
                Ok(Some(file)) if file.is_file() => file,
                _ => continue,
            };
            if let Some(stat) = stats.get(&path).filter(|stat| stat.has_size_of(&file)) {
                // The size is as it was, so the file may be unchanged.
                if driver == LFS_DRIVER {
                    lfs_pointers.insert(path, stat.blob.clone());
                } else if stat.has_time_of(&file) {
                    files.unchanged.insert(path);
                } else if is_encrypting(&driver) {
                    files.presumed_unchanged.push(path.clone());
                    files.unchanged.insert(path);
                }
            } else if is_encrypting(&driver) {
                tracing::debug!(
                    path,
                    filter = driver,
                    "no model reads a file that git may encrypt"
                );
                if base.is_none() || encrypted_before.contains_key(&path) {
                    files.sealed.insert(path, driver);
                } else {
                    files.withheld.insert(path);
                }
            }
        }
        files
            .unchanged
            .extend(self.unchanged_lfs_files(lfs_pointers)?);
        Ok(files)
    }
}
