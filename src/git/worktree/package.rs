//! The ends of a tree's change, and the pinned diff between them.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::command::Git;
use crate::git::config_source::ConfigSource;
use crate::git::repo::{ObjectId, scratch_folder};
use crate::git::scope::PinnedTrees;

/// Commit ids, under the contract's names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeCommits {
    /// The tip of what the change is compared with. `None` where nothing came before.
    pub base: Option<String>,
    pub merge_base: Option<String>,
    /// `None` for uncommitted work.
    pub head: Option<String>,
    pub diff_cmd: String,
}

impl WorktreeCommits {
    pub(super) fn head(&self) -> Result<ObjectId> {
        let damaged = || Error::usage("the worktree's record has no valid head", "repair it");
        self.head
            .as_deref()
            .and_then(ObjectId::parse)
            .ok_or_else(damaged)
    }
}

impl PinnedTrees {
    pub fn ends(&self) -> WorktreeCommits {
        let from = self.base.as_ref().unwrap_or(&self.repo.empty_tree);
        let head = self.scope.head.clone();
        let diff_cmd = match (&head, self.base_tip()) {
            (Some(head), Some(base)) => format!("git diff {base}...{head}"),
            (Some(head), None) => format!("git diff {from} {head}"),
            (None, _) if self.scope.kind == ScopeKind::Staged => {
                format!("git diff --cached {from}")
            }
            (None, _) => format!("git diff {from}"),
        };
        let base = self.base_tip().map(ObjectId::to_string);
        WorktreeCommits {
            base,
            merge_base: self.scope.base.clone(),
            head,
            diff_cmd,
        }
    }

    pub fn is_empty(&self) -> Result<bool> {
        let compare = self
            .repo
            .git
            .call("diff-tree -r --quiet --ignore-submodules=none");
        let same = compare
            .args([self.start().as_str(), self.tree.as_str(), "--"])
            .answer()?;
        Ok(same.is_some() && self.held_back.is_empty())
    }

    /// The commits that the base lacks, then the files and the diff since the merge base.
    pub fn write_diff(&self, out: &mut dyn Write) -> Result<()> {
        // With no file and no index in sight, no `.gitattributes` can hide a file's lines.
        let empty = scratch_folder()?;
        let git: Git = self.repo.git.clone().in_folder(empty.path());
        let git = git
            .with("GIT_WORK_TREE", empty.path())
            .with("GIT_INDEX_FILE", empty.path().join("index"))
            .with_settings([
                ("core.quotePath", "true"),
                ("core.bigFileThreshold", "512m"),
                ("diff.suppressBlankEmpty", "false"),
            ]);
        let head = self.tree.to_string();
        let commits = [head.clone()]
            .into_iter()
            .chain(self.base_tip().map(|id| format!("^{id}")));
        let pair = vec![self.start().to_string(), head];
        let diff =
            "diff-tree -r -M --ignore-submodules=none --no-ext-diff --no-textconv --no-color";
        for (heading, words, revisions) in [
            (
                "## Commits",
                "rev-list --oneline --no-abbrev-commit".to_owned(),
                commits.collect(),
            ),
            (
                "\n## Files changed",
                format!("{diff} --name-status"),
                pair.clone(),
            ),
            ("\n## Diff", format!("{diff} -p -U3 --full-index"), pair),
        ] {
            git.call(&words)
                .args(revisions)
                .arg("--")
                .stream(|output| {
                    writeln!(out, "{heading}\n")?;
                    io::copy(output, out)
                })?;
        }
        Ok(())
    }

    fn base_tip(&self) -> Option<&ObjectId> {
        match &self.trusted {
            _ if self.is_on_own_branch => self.base.as_ref(),
            ConfigSource::Commit(base) | ConfigSource::CommitOrOwnEdit { base, .. } => Some(base),
            _ => self.base.as_ref(),
        }
    }
}
