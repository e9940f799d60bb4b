//! Finds what removing a tree would lose.

use std::fs;

use super::OwnTree;
use super::package::WorktreeCommits;
use crate::code::error::Result;
use crate::code::text::path_from_bytes;
use crate::git::command::{Git, fields};
use crate::git::repo::scratch_folder;
use crate::process::{Cancel, platform};

/// What a missing file means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deletions {
    AreEdits,
    /// The checkout may never have finished.
    AreExpected,
}

impl OwnTree<'_> {
    /// Names each commit, edit and file that exists only here. Ignored files count: the change
    /// under review decides what is ignored.
    pub fn work(
        &self,
        ends: &WorktreeCommits,
        deletions: Deletions,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        let filter = (deletions == Deletions::AreExpected).then_some("--diff-filter=d");
        let (refs, mut work) = (self.refs(), self.loose_commits(ends)?);
        let staged = refs.call("diff-index --cached --name-only -z --ignore-submodules=none");
        work.extend(names(&staged.args(filter).args(["HEAD", "--"]).bytes()?));
        if self.path.exists() {
            // A fresh index has no `assume-unchanged` mark to hide an edit.
            let scratch = scratch_folder()?;
            let git = self
                .files(cancel)?
                .with("GIT_INDEX_FILE", scratch.path().join("index"));
            git.call("read-tree --no-sparse-checkout HEAD").bytes()?;
            git.call("update-index -q --ignore-submodules --refresh")
                .answer()?;
            work.extend(edited(&git, filter)?);
            work.extend(names(&git.call("ls-files -z --others").bytes()?));
            work.extend(self.filled_submodules(&git)?);
        }
        work.sort();
        work.dedup();
        Ok(work)
    }

    /// The commits that `HEAD` has been at, and that no branch or tag keeps.
    fn loose_commits(&self, ends: &WorktreeCommits) -> Result<Vec<String>> {
        let git = self.refs();
        let visited = git.call("rev-list --walk-reflogs HEAD --").bytes()?;
        let loose = git.call("rev-list HEAD --stdin --not --branches --tags --remotes");
        let loose = loose
            .args([ends.head()?.as_str(), "--"])
            .input(&visited)
            .line()?;
        Ok(loose.lines().map(|id| format!("commit {id:.12}")).collect())
    }

    fn filled_submodules(&self, git: &Git) -> Result<Vec<String>> {
        let index = git.call("ls-files -z --stage").bytes()?;
        let is_filled = |name: &&[u8]| {
            let folder = fs::read_dir(self.path.join(platform::path_of(name)));
            folder.is_ok_and(|mut entries| entries.next().is_some())
        };
        let submodules = fields(&index)
            .filter(|entry| entry.starts_with(b"160000 "))
            .filter_map(|entry| entry.splitn(2, |&byte| byte == b'\t').nth(1));
        Ok(submodules.filter(is_filled).map(path_from_bytes).collect())
    }
}

fn edited(git: &Git, filter: Option<&str>) -> Result<Vec<String>> {
    let raw = git
        .call("diff-files -z --raw --no-abbrev --ignore-submodules")
        .args(filter)
        .bytes()?;
    let (mut fields, mut edited) = (fields(&raw), Vec::new());
    while let (Some(entry), Some(name)) = (fields.next(), fields.next()) {
        // Git calls a file modified if its committed line endings go against its attributes.
        let is_untouched = match entry[1..].split(|&byte| byte == b' ').collect::<Vec<_>>()[..] {
            [old, new, blob, ..] if old == new && old.starts_with(b"100") => {
                let hash = git
                    .call("hash-object --no-filters --")
                    .arg(platform::path_of(name));
                hash.line()?.as_bytes() == blob
            }
            _ => false,
        };
        edited.extend((!is_untouched).then(|| path_from_bytes(name)));
    }
    Ok(edited)
}

fn names(listing: &[u8]) -> impl Iterator<Item = String> {
    fields(listing).map(path_from_bytes)
}
