//! Reads the files that configure a review from a place that the change does not control.
//!
//! For a branch or a pull request that place is a commit of the base. The user's own uncommitted
//! edit to such a file counts too, but only if the branch has left that file alone: otherwise the
//! branch's version would count along with the edit.

use std::io;
use std::path::Path;

use super::object_id::ObjectId;
use super::objects::Blob;
use super::repo::Repo;
use super::work_tree;
use crate::code::change::{Content, FileMode};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, bytes_in_words, path_from_bytes};

/// The size of the largest configuration file that is read.
const MAX_BYTES: u64 = 2 << 20;

/// Where configuration, attributes and guidance come from.
#[derive(Debug, Clone)]
pub enum ConfigSource {
    /// There is no such place, as for a root commit, which has no base.
    Nowhere,
    Commit(ObjectId),
    /// The work tree, because the scope is the user's own uncommitted work.
    WorkTree,
    /// The commit `base`, except for a file that is the same at `head`, and that the user has
    /// edited since.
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
    /// The edited version is the one that is read.
    Used,
    /// It lies on top of the branch's own version, which would count along with it.
    SetAside,
    /// The work tree's text may be what a git filter encrypts, so the commit's is read.
    Encrypted,
}

impl ConfigSource {
    /// A commit, or nowhere if there is none.
    pub(super) fn from_commit(commit: Option<ObjectId>) -> Self {
        commit.map_or(Self::Nowhere, Self::Commit)
    }

    /// The commit that files are read from, if there is one.
    pub(super) fn commit(&self) -> Option<&ObjectId> {
        match self {
            Self::Commit(commit) | Self::CommitOrOwnEdit { base: commit, .. } => Some(commit),
            Self::Nowhere | Self::WorkTree => None,
        }
    }

    fn reads_work_tree(&self) -> bool {
        matches!(self, Self::WorkTree | Self::CommitOrOwnEdit { .. })
    }

    /// The paths that may be there to read, sorted.
    pub fn paths(&self, repo: &Repo) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        if let Some(commit) = self.commit() {
            for entry in repo.tree_entries(commit)? {
                if matches!(entry.mode, FileMode::File | FileMode::Executable) {
                    paths.push(entry.path);
                }
            }
        }
        if self.reads_work_tree() {
            paths.extend(repo.work_tree_paths()?);
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The paths in these folders that spell `name` in any letter case. A folder ends with `/`, or
    /// is empty for the root.
    pub fn find(&self, repo: &Repo, folders: &[&str], name: &str) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        if let Some(commit) = self.commit() {
            paths.extend(find_in_commit(repo, commit, folders, name)?);
        }
        if self.reads_work_tree() {
            paths.extend(find_in_work_tree(repo, folders, name)?);
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// The text of each path that is a plain file, and not too large.
    pub fn read(&self, repo: &Repo, paths: &[String]) -> Result<Vec<Option<Text>>> {
        let versions = self.look_up(repo, paths)?;
        Ok(versions
            .into_iter()
            .map(|chosen| chosen.entry.into_text())
            .collect())
    }

    /// Like [`Self::read`], but fails on a file that is there and cannot be used. It is for the
    /// files that set the bar, where to pass over one could let a bad change through.
    pub fn read_required(&self, repo: &Repo, paths: &[String]) -> Result<Vec<Option<Text>>> {
        let mut texts = Vec::new();
        for (path, chosen) in paths.iter().zip(self.look_up(repo, paths)?) {
            chosen.entry.check_usable(path)?;
            texts.push(chosen.entry.into_text());
        }
        Ok(texts)
    }

    /// For each path, what became of the user's uncommitted edit to it.
    pub fn own_edits(&self, repo: &Repo, paths: &[String]) -> Result<Vec<UncommittedConfigEdit>> {
        if !self.reads_work_tree() {
            return Ok(vec![UncommittedConfigEdit::Absent; paths.len()]);
        }
        let versions = self.look_up(repo, paths)?;
        Ok(versions.into_iter().map(|chosen| chosen.own_edit).collect())
    }

    /// The version of each path that counts.
    fn look_up(&self, repo: &Repo, paths: &[String]) -> Result<Vec<ChosenVersion>> {
        match self {
            Self::Nowhere => Ok(vec![
                ChosenVersion::unedited(ConfigEntry::Nothing);
                paths.len()
            ]),
            Self::Commit(commit) => as_committed(repo, commit.as_str(), paths),
            Self::WorkTree => with_own_edits(repo, "HEAD", "HEAD", paths),
            Self::CommitOrOwnEdit { base, head } => {
                with_own_edits(repo, base.as_str(), head.as_str(), paths)
            }
        }
    }
}

fn find_in_commit(
    repo: &Repo,
    commit: &ObjectId,
    folders: &[&str],
    name: &str,
) -> Result<Vec<String>> {
    let trees: Vec<String> = folders
        .iter()
        .map(|folder| format!("{commit}:{folder}"))
        .collect();
    let mut paths = Vec::new();
    repo.each_object("tree", &trees, u64::MAX, |index, tree| {
        let tree = tree.into_bytes().unwrap_or_default();
        for entry in entry_names(&tree).filter(|entry| entry.eq_ignore_ascii_case(name.as_bytes()))
        {
            paths.push(format!("{}{}", folders[index], path_from_bytes(entry)));
        }
        Ok(())
    })?;
    Ok(paths)
}

/// The last word of each name in a raw tree, whose entries are `MODE NAME`, a NUL and an id. The id
/// is raw bytes, so some noise comes with the names.
fn entry_names(tree: &[u8]) -> impl Iterator<Item = &[u8]> {
    tree.split(|&byte| byte == 0)
        .filter_map(|entry| entry.rsplit(|&byte| byte == b' ').next())
}

fn find_in_work_tree(repo: &Repo, folders: &[&str], name: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for folder in folders {
        let entries = work_tree::names(repo.work_tree()?, Path::new(folder)).map_err(|error| {
            let cause = format!("cannot list ./{folder}: {error}");
            Error::system(cause, "check its permissions").with_source(error)
        })?;
        for entry in entries
            .iter()
            .filter(|entry| entry.eq_ignore_ascii_case(name))
        {
            paths.push(format!(
                "{folder}{}",
                path_from_bytes(entry.as_encoded_bytes())
            ));
        }
    }
    Ok(paths)
}

/// The version of a configuration file that counts.
#[derive(Clone)]
struct ChosenVersion {
    entry: ConfigEntry,
    own_edit: UncommittedConfigEdit,
}

impl ChosenVersion {
    fn unedited(entry: ConfigEntry) -> Self {
        Self {
            entry,
            own_edit: UncommittedConfigEdit::Absent,
        }
    }
}

/// Each path as it is in a commit.
fn as_committed(repo: &Repo, commit: &str, paths: &[String]) -> Result<Vec<ChosenVersion>> {
    let mut chosen = Vec::new();
    for (path, entry) in paths.iter().zip(entries_at(repo, &[commit], paths)?) {
        chosen.push(ChosenVersion::unedited(entry.or_link(repo, commit, path)?));
    }
    Ok(chosen)
}

/// Each path as it is at `base`, or else as the user has edited it since `head`. Both are ids, or
/// both `HEAD`.
fn with_own_edits(
    repo: &Repo,
    base: &str,
    head: &str,
    paths: &[String],
) -> Result<Vec<ChosenVersion>> {
    let mut at_base = entries_at(repo, &[base, head], paths)?;
    let at_head = at_base.split_off(paths.len());
    let mut on_disk = Vec::new();
    let mut edited = Vec::new();
    for (path, at_head) in paths.iter().zip(&at_head) {
        let entry = ConfigEntry::on_disk(repo.work_tree()?, Path::new(path))
            .map_err(|error| work_tree::unreadable(path, error))?;
        if !entry.is_checkout_of(at_head) {
            edited.push(path.clone());
        }
        on_disk.push(entry);
    }
    let encrypted = match ObjectId::parse(base) {
        Some(base) => repo.encrypted_since(&base, &edited)?,
        None => repo.encrypted_among(&edited)?,
    };

    let mut chosen = Vec::new();
    for (index, (at_base, on_disk)) in at_base.into_iter().zip(on_disk).enumerate() {
        let path = &paths[index];
        let own_edit = if on_disk.is_checkout_of(&at_head[index]) {
            UncommittedConfigEdit::Absent
        } else if encrypted.contains(path) {
            UncommittedConfigEdit::Encrypted
        } else if at_head[index].is_checkout_of(&at_base) {
            UncommittedConfigEdit::Used
        } else {
            UncommittedConfigEdit::SetAside
        };
        let entry = if own_edit == UncommittedConfigEdit::Used {
            on_disk
        } else {
            at_base.or_link(repo, base, path)?
        };
        chosen.push(ChosenVersion { entry, own_edit });
    }
    Ok(chosen)
}

/// Each path at the first commit, then each at the next. A symlink comes as a file.
fn entries_at(repo: &Repo, commits: &[&str], paths: &[String]) -> Result<Vec<ConfigEntry>> {
    let mut names = Vec::new();
    for commit in commits {
        names.extend(paths.iter().map(|path| format!("{commit}:{path}")));
    }
    repo.map_blobs(&names, MAX_BYTES, ConfigEntry::from_blob)
}

/// What stands at the path of a configuration file.
#[derive(Clone)]
enum ConfigEntry {
    Nothing,
    File(Text),
    /// A symlink, with its target's name, which is all that git holds of it.
    Link(Text),
    TooLarge,
    Encrypted,
}

impl ConfigEntry {
    fn from_blob(blob: Blob) -> Self {
        match blob {
            Blob::Bytes(bytes) if Content::is_ciphertext(&bytes) => Self::Encrypted,
            Blob::Bytes(bytes) => Self::File(Text::decode(bytes)),
            Blob::TooLarge(_) => Self::TooLarge,
            Blob::Missing => Self::Nothing,
        }
    }

    fn on_disk(root: &Path, path: &Path) -> io::Result<Self> {
        Ok(match work_tree::metadata(root, path)? {
            Some(found) if found.is_symlink() => Self::Link(work_tree::link_target(root, path)?),
            Some(found) if found.is_file() && found.len() > MAX_BYTES => Self::TooLarge,
            _ => work_tree::text(root, path, MAX_BYTES)?.map_or(Self::Nothing, Self::File),
        })
    }

    /// Turns a file into a link if the commit has a symlink at `path`. A blob does not say which it
    /// is, so git is asked, but only about one of a single line.
    fn or_link(self, repo: &Repo, commit: &str, path: &str) -> Result<Self> {
        let text = match self {
            Self::File(text) if !text.as_str().contains('\n') => text,
            other => return Ok(other),
        };
        let call = repo.git.call("ls-tree -z --full-tree").arg(commit);
        let row = call.arg(format!(":(literal){path}")).bytes()?;
        if row.starts_with(b"120000") {
            Ok(Self::Link(text))
        } else {
            Ok(Self::File(text))
        }
    }

    /// Whether this is what a checkout of `committed` gives.
    fn is_checkout_of(&self, committed: &Self) -> bool {
        match (self, committed) {
            (Self::File(own) | Self::Link(own), Self::File(text)) => own.as_str() == text.as_str(),
            (Self::Nothing, Self::Nothing)
            | (Self::TooLarge, Self::TooLarge)
            | (Self::Encrypted, Self::Encrypted) => true,
            _ => false,
        }
    }

    /// Fails if something is at `path` whose text cannot be read.
    fn check_usable(&self, path: &str) -> Result<()> {
        let (fault, help) = match self {
            Self::Nothing | Self::File(_) => return Ok(()),
            Self::Link(_) => ("a symlink".into(), "put the file itself there"),
            Self::TooLarge => (format!("over {}", bytes_in_words(MAX_BYTES)), "shorten it"),
            Self::Encrypted => ("encrypted".into(), "commit it without the filter"),
        };
        Err(Error::usage(
            format!("{path} is {fault}, so it cannot be applied"),
            help,
        ))
    }

    fn into_text(self) -> Option<Text> {
        match self {
            Self::File(text) => Some(text),
            _ => None,
        }
    }
}
