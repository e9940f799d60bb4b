//! Reads the files that configure a review from a place that the change does not control.

use std::path::Path;

use super::objects::Blob;
use super::{Id, Repo, work_tree};
use crate::change::{Mode, Text, path_from_bytes};
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 2 << 20;

/// Where configuration, attributes and guidance come from.
#[derive(Debug, Clone)]
pub enum Trusted {
    /// A root commit has no base.
    Nowhere,
    Commit(Id),
    /// The scope is the user's own uncommitted work.
    WorkTree,
    /// From `base`, except for a file that the user has edited since `head`.
    CommitOrOwnEdit {
        base: Id,
        head: Id,
    },
}

impl Trusted {
    /// The paths that may be there to read, sorted.
    pub fn paths(&self, repo: &Repo) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        if let Self::Commit(commit) | Self::CommitOrOwnEdit { base: commit, .. } = self {
            let rows = repo.rows(commit)?.into_iter();
            let files = rows.filter(|(_, mode, _)| matches!(mode, Mode::File | Mode::Executable));
            paths.extend(files.map(|(path, ..)| path));
        }
        if let Self::WorkTree | Self::CommitOrOwnEdit { .. } = self {
            paths.extend(repo.own_paths()?);
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The paths in these folders that spell `name` in any letter case. A folder ends with `/`, or
    /// is empty for the root.
    pub fn find(&self, repo: &Repo, folders: &[&str], name: &str) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        let mut consider = |folder: &str, entry: &[u8]| {
            if entry.eq_ignore_ascii_case(name.as_bytes()) {
                paths.push(format!("{folder}{}", path_from_bytes(entry)));
            }
        };
        if let Self::Commit(commit) | Self::CommitOrOwnEdit { base: commit, .. } = self {
            let trees: Vec<_> = folders.iter().map(|folder| format!("{commit}:{folder}")).collect();
            let mut folders = folders.iter();
            repo.each_object("tree", &trees, u64::MAX, |tree| {
                if let (Some(folder), Blob::Bytes(entries)) = (folders.next(), tree) {
                    // An entry is `mode name`, a NUL, and an id of raw bytes.
                    let ends = entries.split(|&byte| byte == 0);
                    let names = ends.filter_map(|end| end.rsplit(|&byte| byte == b' ').next());
                    names.for_each(|entry| consider(folder, entry));
                }
                Ok(())
            })?;
        }
        if let Self::WorkTree | Self::CommitOrOwnEdit { .. } = self {
            for folder in folders {
                let names = work_tree::names(repo.work_tree()?, Path::new(folder));
                let names = names.map_err(|error| {
                    Error::new(format!("cannot list ./{folder}: {error}"), "check its permissions")
                })?;
                names.iter().for_each(|entry| consider(folder, entry.as_encoded_bytes()));
            }
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The text of each path that exists.
    pub fn read(&self, repo: &Repo, paths: &[String]) -> Result<Vec<Option<Text>>> {
        let at = |commits: &[&Id]| {
            let names =
                commits.iter().flat_map(|id| paths.iter().map(move |path| format!("{id}:{path}")));
            repo.texts(&names.collect::<Vec<_>>(), MAX_BYTES)
        };
        let on_disk = |path: &String| {
            work_tree::text(repo.work_tree()?, Path::new(path), MAX_BYTES).map_err(|error| {
                Error::new(format!("cannot read {path}: {error}"), "check its permissions")
            })
        };
        match self {
            Self::Nowhere => Ok(vec![None; paths.len()]),
            Self::Commit(commit) => at(&[commit]),
            Self::WorkTree => paths.iter().map(on_disk).collect(),
            Self::CommitOrOwnEdit { base, head } => {
                let mut at_base = at(&[base, head])?;
                let at_head = at_base.split_off(paths.len());
                let choose = |((path, base), head): ((_, _), Option<Text>)| {
                    let own = on_disk(path)?;
                    let edited = own.as_ref().map(Text::as_str) != head.as_ref().map(Text::as_str);
                    Ok(if edited { own } else { base })
                };
                paths.iter().zip(at_base).zip(at_head).map(choose).collect()
            }
        }
    }
}
