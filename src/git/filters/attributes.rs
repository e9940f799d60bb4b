//! Asks git which filter the attributes attach to each path.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use super::drivers::FilterDrivers;
use crate::code::error::Result;
use crate::code::text::{path_from_bytes, path_to_bytes};
use crate::git::object_id::ObjectId;
use crate::git::repo::Repo;
use crate::git::scratch::scratch_folder;
use crate::git::work_tree::os_path;

/// The values of the `filter` attribute that name no filter.
const NO_DRIVER: [&str; 4] = ["unspecified", "unset", "set", ""];

/// The name of each path's filter.
pub(super) type FilterByPath = BTreeMap<String, String>;

/// Where the `.gitattributes` files are read.
#[derive(Clone, Copy)]
pub(super) enum AttributeSource<'a> {
    WorkTree,
    Index,
    Commit(&'a ObjectId),
}

impl Repo {
    /// The filter of each of `paths` that has one. The user's own attribute files count too,
    /// whatever the `source`.
    pub(super) fn filters_of(
        &self,
        paths: &[String],
        source: AttributeSource,
        drivers: FilterDrivers,
    ) -> Result<FilterByPath> {
        let mut filters = FilterByPath::new();
        if paths.is_empty() {
            return Ok(filters);
        }
        let configured = self.configured_drivers()?;
        let has_drivers = drivers == FilterDrivers::Any || !configured.is_empty();
        if !has_drivers || self.root.is_none() {
            return Ok(filters);
        }
        let mut input = Vec::new();
        for path in paths.iter().filter(|path| is_inside_work_tree(path)) {
            input.extend(path_to_bytes(path));
            input.push(0);
        }
        if input.is_empty() {
            return Ok(filters);
        }

        let output = self.check_filter_attribute(&input, source)?;
        let fields: Vec<&[u8]> = output.split(|&byte| byte == 0).collect();
        for [path, _attribute, value] in fields.as_chunks().0 {
            let driver = String::from_utf8_lossy(value);
            let counts = match drivers {
                FilterDrivers::Configured => configured.contains(&driver.as_ref()),
                FilterDrivers::Any => !NO_DRIVER.contains(&driver.as_ref()),
            };
            if counts {
                filters.insert(path_from_bytes(path), driver.into_owned());
            }
        }
        Ok(filters)
    }

    /// Runs `check-attr` on paths that each end in a NUL.
    fn check_filter_attribute(&self, paths: &[u8], source: AttributeSource) -> Result<Vec<u8>> {
        const IN_WORK_TREE: &str = "check-attr -z --stdin filter";
        const IN_INDEX: &str = "check-attr --cached -z --stdin filter";
        let git = self.git_with_index().with_user_attributes();
        match source {
            AttributeSource::WorkTree => git.call(IN_WORK_TREE).input(paths).bytes(),
            AttributeSource::Index => git.call(IN_INDEX).input(paths).bytes(),
            // An older git cannot be asked about a commit, so that is read into a scratch index.
            AttributeSource::Commit(commit) => {
                let scratch = scratch_folder()?;
                let git = git.with("GIT_INDEX_FILE", scratch.path().join("index"));
                git.call("read-tree").arg(commit.as_str()).bytes()?;
                git.call(IN_INDEX).input(paths).bytes()
            }
        }
    }
}

/// Whether a path is relative and has no `..`. Git would fail on any other.
fn is_inside_work_tree(path: &str) -> bool {
    let path = os_path(path);
    path != Path::new("")
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}
