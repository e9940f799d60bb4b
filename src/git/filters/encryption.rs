//! Finds the files that git may be encrypting.
//!
//! A file counts if the attributes of `HEAD`, the index or the work tree give it an encrypting
//! filter. So an uncommitted edit to `.gitattributes` does not lift its protection, nor does a move.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::attributes::{AttributeSource, FilterByPath};
use super::drivers::{FilterDrivers, is_encrypting};
use crate::code::change::Content;
use crate::code::error::Result;
use crate::code::text::path_from_bytes;
use crate::git::object_id::ObjectId;
use crate::git::objects::Blob;
use crate::git::repo::Repo;
use crate::process::Cancel;

const GIT_CRYPT: &str = "git-crypt";
/// The size of the largest blob that is tested for being ciphertext.
const MAX_CIPHERTEXT_BYTES: u64 = 64 << 20;

impl Repo {
    /// Those of `paths` whose text in the work tree git may be encrypting.
    pub fn encrypted_among(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        let filters = self.encrypting_filters(paths, FilterDrivers::Configured)?;
        Ok(filters.into_keys().collect())
    }

    /// Like [`Self::encrypted_among`], with those of `paths` that were encrypted at `base`.
    pub(in crate::git) fn encrypted_since(
        &self,
        base: &ObjectId,
        paths: &[String],
    ) -> Result<BTreeSet<String>> {
        let source = AttributeSource::Commit(base);
        let at_base = self.encrypting_filters_in(source, paths, FilterDrivers::Configured)?;
        let mut encrypted = self.encrypted_among(paths)?;
        encrypted.extend(at_base.into_keys());
        Ok(encrypted)
    }

    /// The encrypting filter that each path has in `HEAD`, the index or the work tree.
    pub(super) fn encrypting_filters(
        &self,
        paths: &[String],
        drivers: FilterDrivers,
    ) -> Result<FilterByPath> {
        let mut filters = FilterByPath::new();
        if paths.is_empty() || !self.may_encrypt(drivers)? {
            return Ok(filters);
        }
        if let Some(head) = self.commit("HEAD")? {
            filters = self.encrypting_filters_in(AttributeSource::Commit(&head), paths, drivers)?;
        }
        for source in [AttributeSource::Index, AttributeSource::WorkTree] {
            filters.extend(self.encrypting_filters_in(source, paths, drivers)?);
        }
        Ok(filters)
    }

    /// The encrypting filter that each path has in one source. In a commit, a path that has moved
    /// since is also looked up under its old name.
    pub(super) fn encrypting_filters_in(
        &self,
        source: AttributeSource,
        paths: &[String],
        drivers: FilterDrivers,
    ) -> Result<FilterByPath> {
        if paths.is_empty() || !self.may_encrypt(drivers)? {
            return Ok(FilterByPath::new());
        }
        let mut filters = self.filters_of(paths, source, drivers)?;
        if let AttributeSource::Commit(commit) = source {
            let moves = self.moved_since(commit, paths)?;
            let old_paths: Vec<String> = moves.values().cloned().collect();
            let old_filters = self.filters_of(&old_paths, source, drivers)?;
            for (path, old_path) in moves {
                if let Some(driver) = old_filters.get(&old_path) {
                    filters.entry(path).or_insert_with(|| driver.clone());
                }
            }
        }
        filters.retain(|_, driver| is_encrypting(driver));
        Ok(filters)
    }

    /// The old path of each of `paths` whose blob the index has only moved. After `git mv`, git
    /// still holds the ciphertext, wherever the file now is.
    fn moved_since(&self, commit: &ObjectId, paths: &[String]) -> Result<BTreeMap<String, String>> {
        let mut moves = BTreeMap::new();
        if self.root.is_none() {
            return Ok(moves);
        }
        let git = self.git_with_index();
        let words = "diff-index --cached -z --name-status -M100% --diff-filter=R";
        let output = git.call(words).arg(commit.as_str()).arg("--").bytes()?;
        let wanted = BTreeSet::from_iter(paths);
        let fields: Vec<String> = output
            .split(|&byte| byte == 0)
            .map(path_from_bytes)
            .collect();
        for [_status, old_path, new_path] in fields.as_chunks().0 {
            if wanted.contains(new_path) {
                moves.insert(new_path.clone(), old_path.clone());
            }
        }
        Ok(moves)
    }

    /// Those of `paths` that the index holds as git-crypt's ciphertext, whatever their attributes.
    pub(super) fn ciphertext_in_index(&self, paths: &[String]) -> Result<FilterByPath> {
        let mut filters = FilterByPath::new();
        let drivers = self.configured_drivers()?;
        if !drivers.iter().any(|driver| driver.starts_with(GIT_CRYPT)) {
            return Ok(filters);
        }
        let wanted: BTreeSet<&str> = paths.iter().map(String::as_str).collect();
        let entries = self.index_stats(|path| wanted.contains(path))?;
        let blobs: Vec<String> = entries.values().map(|entry| entry.blob.clone()).collect();
        let answers = self.map_blobs(&blobs, MAX_CIPHERTEXT_BYTES, is_ciphertext)?;
        for (path, is_ciphertext) in entries.into_keys().zip(answers) {
            if is_ciphertext {
                filters.insert(path, GIT_CRYPT.to_owned());
            }
        }
        Ok(filters)
    }
}

fn is_ciphertext(blob: Blob) -> bool {
    blob.into_bytes()
        .is_some_and(|bytes| Content::is_ciphertext(&bytes))
}

/// Those of `paths`, which start at `folder`, that a repository around it may be encrypting.
pub fn encrypted_in(folder: &Path, paths: &[String], cancel: &Cancel) -> Result<BTreeSet<String>> {
    // Where git is missing, or will not open the repository, it encrypts nothing either.
    let Ok(Some(repo)) = Repo::discover(Some(folder), cancel) else {
        return Ok(BTreeSet::new());
    };
    let (Some(root), Ok(folder)) = (&repo.root, folder.canonicalize()) else {
        return Ok(BTreeSet::new());
    };
    let root = root.canonicalize().unwrap_or_else(|_| root.clone());
    let mut prefix = String::new();
    for name in folder.strip_prefix(root).unwrap_or(Path::new("")) {
        prefix += &format!("{}/", path_from_bytes(name.as_encoded_bytes()));
    }
    let from_root: Vec<String> = paths.iter().map(|path| format!("{prefix}{path}")).collect();
    let encrypted = repo.encrypted_among(&from_root)?;
    Ok(encrypted
        .iter()
        .filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned()))
        .collect())
}
