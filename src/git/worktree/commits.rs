//! The ends of a tree's change, and the pinned diff between them.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::command::GitCall;
use crate::git::object_id::ObjectId;
use crate::git::pinned::PinnedTrees;
use crate::git::scratch::scratch_folder;

/// The commit ids of a tree's change. They are stored and printed under the contract's names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeCommits {
    /// The tip of what the change is compared with. `None` where nothing came before.
    pub base: Option<String>,
    pub merge_base: Option<String>,
    /// The head commit, or `None` for uncommitted work.
    pub head: Option<String>,
    /// The git command that shows the change.
    pub diff_cmd: String,
}

impl WorktreeCommits {
    /// The head as an id that is safe to pass to git, since a stored record may have been edited.
    pub(super) fn head(&self) -> Result<ObjectId> {
        let damaged = || Error::system("the worktree's record has no valid head", "repair it");
        self.head
            .as_deref()
            .and_then(ObjectId::parse)
            .ok_or_else(damaged)
    }
}

impl PinnedTrees {
    /// The commits at the two ends of the change.
    pub fn worktree_commits(&self) -> WorktreeCommits {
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

    /// Whether the two ends are the same.
    pub fn is_empty(&self) -> Result<bool> {
        let compare = self
            .repo
            .git
            .call("diff-tree -r --quiet --ignore-submodules=none");
        let no_difference = compare
            .args([self.diff_base().as_str(), self.head.as_str(), "--"])
            .answer()?;
        Ok(no_difference.is_some() && self.held_back.is_empty())
    }

    /// Writes the commits that the base lacks, then the files and the diff since the merge base.
    pub fn write_diff(&self, out: &mut dyn Write) -> Result<()> {
        // With no file and no index in sight, no `.gitattributes` can hide a file's lines.
        let empty = scratch_folder()?;
        let git = self
            .repo
            .git
            .clone()
            .in_folder(empty.path())
            .with("GIT_WORK_TREE", empty.path())
            .with("GIT_INDEX_FILE", empty.path().join("index"))
            .with_settings([
                ("core.quotePath", "true"),
                ("core.bigFileThreshold", "512m"),
                ("diff.suppressBlankEmpty", "false"),
            ]);

        let commits = git
            .call("rev-list --oneline --no-abbrev-commit")
            .arg(self.head.as_str())
            .args(self.base_tip().map(ObjectId::excluded));
        write_section(out, "## Commits", commits)?;

        let diff =
            "diff-tree -r -M --ignore-submodules=none --no-ext-diff --no-textconv --no-color";
        let ends = [self.diff_base().as_str(), self.head.as_str()];
        let files = git.call(diff).arg("--name-status").args(ends);
        write_section(out, "\n## Files changed", files)?;
        let patch = git
            .call(diff)
            .args(["-p", "-U3", "--full-index"])
            .args(ends);
        write_section(out, "\n## Diff", patch)
    }

    /// The tip of what the change is compared with, which may have moved on from the merge base.
    fn base_tip(&self) -> Option<&ObjectId> {
        if self.is_on_own_branch {
            return self.base.as_ref();
        }
        self.config_source.commit().or(self.base.as_ref())
    }
}

/// Writes a heading, and under it the output of a call whose arguments end in revisions.
fn write_section(out: &mut dyn Write, heading: &str, call: GitCall) -> Result<()> {
    call.arg("--").stream(|output| {
        writeln!(out, "{heading}\n")?;
        io::copy(output, out)
    })?;
    Ok(())
}
