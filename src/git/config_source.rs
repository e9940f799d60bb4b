//! Reads the files that configure a review from a place that the change does not control.

use std::io;
use std::path::Path;

use super::objects::Blob;
use super::repo::{ObjectId, Repo};
use super::work_tree;
use crate::code::change::{Content, FileMode};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, bytes_in_words, path_from_bytes};

const MAX_BYTES: u64 = 2 << 20;

/// Where configuration, attributes and guidance come from.
#[derive(Debug, Clone)]
pub enum ConfigSource {
    /// A root commit has no base.
    Nowhere,
    Commit(ObjectId),
    /// The scope is the user's own uncommitted work.
    WorkTree,
    /// From `base`, except for a file that is the same at `head`, and that the user has edited since.
    CommitOrOwnEdit {
        base: ObjectId,
        head: ObjectId,
    },
}

/// What became of the user's uncommitted edit to a file that configures reviews.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UncommittedConfigEdit {
    /// There is none, or only commits count.
    Absent,
    Used,
    /// It lies on top of the branch's own version, which would count along with it.
    SetAside,
    /// The work tree's text may be what a git filter encrypts, so the commit's is read.
    Encrypted,
}

/// What stands at a path.
#[derive(Clone)]
enum Found {
    Nothing,
    File(Text),
    /// With its target's name, which is all that git holds of it.
    Link(Text),
    TooLarge,
    Encrypted,
}

impl ConfigSource {
    /// The paths that may be there to read, sorted.
    pub fn paths(&self, repo: &Repo) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        if let Self::Commit(commit) | Self::CommitOrOwnEdit { base: commit, .. } = self {
            let rows = repo.rows(commit)?.into_iter();
            let files =
                rows.filter(|(_, mode, _)| matches!(mode, FileMode::File | FileMode::Executable));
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
            let trees: Vec<_> = folders
                .iter()
                .map(|folder| format!("{commit}:{folder}"))
                .collect();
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
                    Error::usage(
                        format!("cannot list ./{folder}: {error}"),
                        "check its permissions",
                    )
                })?;
                names
                    .iter()
                    .for_each(|entry| consider(folder, entry.as_encoded_bytes()));
            }
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The text of each path that is a plain file, and not too large.
    pub fn read(&self, repo: &Repo, paths: &[String]) -> Result<Vec<Option<Text>>> {
        let text = |(found, _)| {
            if let Found::File(text) = found {
                Some(text)
            } else {
                None
            }
        };
        Ok(self.look_up(repo, paths)?.into_iter().map(text).collect())
    }

    /// The same for files that set the bar, so that to pass over one would be a false green.
    pub fn read_binding(&self, repo: &Repo, paths: &[String]) -> Result<Vec<Option<Text>>> {
        let text = |(path, (found, _))| {
            let (fault, help) = match found {
                Found::Nothing => return Ok(None),
                Found::File(text) => return Ok(Some(text)),
                Found::Link(_) => ("a symlink".into(), "put the file itself there"),
                Found::TooLarge => (format!("over {}", bytes_in_words(MAX_BYTES)), "shorten it"),
                Found::Encrypted => ("encrypted".into(), "commit it without the filter"),
            };
            Err(Error::usage(
                format!("{path} is {fault}, so it cannot be applied"),
                help,
            ))
        };
        paths
            .iter()
            .zip(self.look_up(repo, paths)?)
            .map(text)
            .collect()
    }

    /// For each path, whether it is the user's uncommitted version that is read.
    pub fn own_edits(&self, repo: &Repo, paths: &[String]) -> Result<Vec<UncommittedConfigEdit>> {
        if let Self::Nowhere | Self::Commit(_) = self {
            return Ok(vec![UncommittedConfigEdit::Absent; paths.len()]);
        }
        Ok(self
            .look_up(repo, paths)?
            .into_iter()
            .map(|(_, own_edit)| own_edit)
            .collect())
    }

    fn look_up(
        &self,
        repo: &Repo,
        paths: &[String],
    ) -> Result<Vec<(Found, UncommittedConfigEdit)>> {
        match self {
            Self::Nowhere => Ok(vec![
                (Found::Nothing, UncommittedConfigEdit::Absent);
                paths.len()
            ]),
            Self::Commit(commit) => {
                let commit = commit.as_str();
                let found = paths.iter().zip(blobs(repo, &[commit], paths)?);
                found
                    .map(|(path, found)| {
                        Ok((
                            found.or_link(repo, commit, path)?,
                            UncommittedConfigEdit::Absent,
                        ))
                    })
                    .collect()
            }
            Self::WorkTree => with_own_edits(repo, "HEAD", "HEAD", paths),
            Self::CommitOrOwnEdit { base, head } => {
                with_own_edits(repo, base.as_str(), head.as_str(), paths)
            }
        }
    }
}

/// Each path as it is at `base`, or else as the user has edited it since `head`. Both are ids, or
/// both `HEAD`.
fn with_own_edits(
    repo: &Repo,
    base: &str,
    head: &str,
    paths: &[String],
) -> Result<Vec<(Found, UncommittedConfigEdit)>> {
    let mut at_base = blobs(repo, &[base, head], paths)?;
    let at_head = at_base.split_off(paths.len());
    let mut on_disk = Vec::new();
    let mut edited = Vec::new();
    for (path, at_head) in paths.iter().zip(&at_head) {
        let own = Found::on_disk(repo.work_tree()?, Path::new(path)).map_err(|error| {
            Error::usage(
                format!("cannot read {path}: {error}"),
                "check its permissions",
            )
        })?;
        if !own.is_as(at_head) {
            edited.push(path.clone());
        }
        on_disk.push(own);
    }
    let encrypted = match ObjectId::parse(base) {
        Some(base) => repo.encrypted_since(&base, &edited)?,
        None => repo.encrypted_among(&edited)?,
    };

    let mut chosen = Vec::new();
    for (((path, at_base), at_head), own) in paths.iter().zip(at_base).zip(at_head).zip(on_disk) {
        let own_edit = if own.is_as(&at_head) {
            UncommittedConfigEdit::Absent
        } else if encrypted.contains(path) {
            UncommittedConfigEdit::Encrypted
        } else if at_head.is_as(&at_base) {
            UncommittedConfigEdit::Used
        } else {
            UncommittedConfigEdit::SetAside
        };
        let found = if own_edit == UncommittedConfigEdit::Used {
            own
        } else {
            at_base.or_link(repo, base, path)?
        };
        chosen.push((found, own_edit));
    }
    Ok(chosen)
}

impl Found {
    fn on_disk(root: &Path, path: &Path) -> io::Result<Self> {
        Ok(match work_tree::metadata(root, path)? {
            Some(it) if it.is_symlink() => Self::Link(work_tree::link_target(root, path)?),
            Some(it) if it.is_file() && it.len() > MAX_BYTES => Self::TooLarge,
            _ => work_tree::text(root, path, MAX_BYTES)?.map_or(Self::Nothing, Self::File),
        })
    }

    /// A blob does not say whether it is a link's. Git is asked only about one that could be.
    fn or_link(self, repo: &Repo, commit: &str, path: &str) -> Result<Self> {
        let is_link = || {
            let call = repo.git.call("ls-tree -z --full-tree").arg(commit);
            call.arg(format!(":(literal){path}"))
                .bytes()
                .map(|row| row.starts_with(b"120000"))
        };
        Ok(match self {
            Self::File(text) if !text.as_str().contains('\n') && is_link()? => Self::Link(text),
            other => other,
        })
    }

    /// Whether this is what a checkout of `blob` gives.
    fn is_as(&self, blob: &Self) -> bool {
        match (self, blob) {
            (Self::File(own) | Self::Link(own), Self::File(text)) => own.as_str() == text.as_str(),
            (Self::Nothing, Self::Nothing)
            | (Self::TooLarge, Self::TooLarge)
            | (Self::Encrypted, Self::Encrypted) => true,
            _ => false,
        }
    }
}

/// Each path at the first commit, then each at the next. A link comes as a file.
fn blobs(repo: &Repo, commits: &[&str], paths: &[String]) -> Result<Vec<Found>> {
    let names = commits
        .iter()
        .flat_map(|id| paths.iter().map(move |path| format!("{id}:{path}")));
    let mut found = Vec::new();
    repo.each_blob(&Vec::from_iter(names), MAX_BYTES, |blob| {
        found.push(match blob {
            Blob::Bytes(bytes) if Content::is_ciphertext(&bytes) => Found::Encrypted,
            Blob::Bytes(bytes) => Found::File(Text::decode(bytes)),
            Blob::TooLarge(_) => Found::TooLarge,
            Blob::Missing => Found::Nothing,
        });
        Ok(())
    })?;
    Ok(found)
}
