//! Finds what removing a tree would lose.

use std::fs;

use super::commits::WorktreeCommits;
use super::trees::OwnTree;
use crate::code::error::Result;
use crate::code::text::path_from_bytes;
use crate::git::command::{Git, fields};
use crate::git::listing::{paths_in, submodules_in};
use crate::git::scratch::scratch_folder;
use crate::process::{Cancel, platform};

/// What a missing file means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deletions {
    /// Someone deleted it, which is work.
    AreEdits,
    /// The checkout may never have finished.
    AreExpected,
}

impl Deletions {
    /// The option, if any, that makes a diff treat deletions so.
    fn diff_option(self) -> Option<&'static str> {
        match self {
            Self::AreEdits => None,
            Self::AreExpected => Some("--diff-filter=d"),
        }
    }
}

impl OwnTree<'_> {
    /// Names each commit, edit and file that exists only here. Ignored files count: the change
    /// under review decides what is ignored.
    pub fn unsaved_work(
        &self,
        commits: &WorktreeCommits,
        deletions: Deletions,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        let mut work = self.loose_commits(commits)?;
        let staged = self
            .git_for_refs()
            .call("diff-index --cached --name-only -z --ignore-submodules=none")
            .args(deletions.diff_option())
            .args(["HEAD", "--"])
            .bytes()?;
        work.extend(paths_in(&staged));
        if self.path.exists() {
            // A fresh index has no `assume-unchanged` mark to hide an edit.
            let scratch = scratch_folder()?;
            let git = self
                .git_for_files(cancel)?
                .with("GIT_INDEX_FILE", scratch.path().join("index"));
            git.call("read-tree --no-sparse-checkout HEAD").bytes()?;
            git.call("update-index -q --ignore-submodules --refresh")
                .answer()?;
            work.extend(edited_files(&git, deletions)?);
            work.extend(paths_in(&git.call("ls-files -z --others").bytes()?));
            work.extend(self.filled_submodules(&git)?);
        }
        work.sort();
        work.dedup();
        Ok(work)
    }

    /// The commits that `HEAD` has been at, and that no branch or tag keeps.
    fn loose_commits(&self, commits: &WorktreeCommits) -> Result<Vec<String>> {
        let git = self.git_for_refs();
        let visited = git.call("rev-list --walk-reflogs HEAD --").bytes()?;
        let loose = git
            .call("rev-list HEAD --stdin --not --branches --tags --remotes")
            .args([commits.head()?.as_str(), "--"])
            .input(&visited)
            .text()?;
        Ok(loose.lines().map(|id| format!("commit {id:.12}")).collect())
    }

    /// The submodules whose folder is not empty. A checkout leaves them all empty.
    fn filled_submodules(&self, git: &Git) -> Result<Vec<String>> {
        let index = git.call("ls-files -z --stage").bytes()?;
        let mut filled = Vec::new();
        for name in submodules_in(&index) {
            if let Ok(mut entries) = fs::read_dir(self.path.join(platform::path_of(name)))
                && entries.next().is_some()
            {
                filled.push(path_from_bytes(name));
            }
        }
        Ok(filled)
    }
}

/// The tracked files that differ from the index that `git` uses.
fn edited_files(git: &Git, deletions: Deletions) -> Result<Vec<String>> {
    let call = git.call("diff-files -z --raw --no-abbrev --ignore-submodules");
    let output = call.args(deletions.diff_option()).bytes()?;
    let fields: Vec<&[u8]> = fields(&output).collect();
    let mut edited = Vec::new();
    for [header, name] in fields.as_chunks().0 {
        if !has_committed_bytes(git, header, name)? {
            edited.push(path_from_bytes(name));
        }
    }
    Ok(edited)
}

/// Whether a file that git calls modified has exactly the committed bytes. Git says so of one whose
/// committed line endings go against its attributes. `header` is `:MODE MODE ID ID STATUS`.
fn has_committed_bytes(git: &Git, header: &[u8], name: &[u8]) -> Result<bool> {
    let words: Vec<&[u8]> = header[1..].split(|&byte| byte == b' ').collect();
    let [old_mode, new_mode, committed_id, ..] = words[..] else {
        return Ok(false);
    };
    let is_regular_file = old_mode.starts_with(b"100");
    if !is_regular_file || old_mode != new_mode {
        return Ok(false);
    }
    let id = git
        .call("hash-object --no-filters --")
        .arg(platform::path_of(name))
        .text()?;
    Ok(id.as_bytes() == committed_id)
}
