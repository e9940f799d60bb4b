//! The two ends of a change, once neither can move. Other files of this folder read from them.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::config_source::ConfigSource;
use super::filters::FilteredFiles;
use super::limits::SizeLimits;
use super::object_id::ObjectId;
use super::repo::Repo;
use super::snapshot::WorkSelection;
use crate::code::change::{Scope, ScopeKind, TreeIndex, Version};

/// Two trees that can no longer move.
#[derive(Debug)]
pub struct PinnedTrees {
    pub repo: Repo,
    pub scope: Scope,
    /// Where the review's settings are read from.
    pub config_source: ConfigSource,
    /// The commit that the change starts from, or `None` where nothing came before.
    pub(super) base: Option<ObjectId>,
    /// What the head is compared with: the base, and with it whatever was merged in from others.
    pub(super) merged_base: Option<ObjectId>,
    /// Where the search of commits for secrets stops. It is `merged_base`, except on a push to a
    /// remote that lacks some of that.
    pub(super) already_sent: Option<ObjectId>,
    /// The annotated tag that is being pushed.
    pub(super) tag: Option<ObjectId>,
    /// Whether the base is an earlier state of the head's branch, and not where settings come from.
    pub(super) is_on_own_branch: bool,
    /// The head commit, or the tree of the snapshot.
    pub(super) head: ObjectId,
    /// The changed paths that the snapshot lacks, each with the reason as its content.
    pub(super) held_back: Vec<Version>,
    pub(super) filtered: FilteredFiles,
    /// What was asked for from the work tree. Its pathspecs narrow a scope of commits too.
    pub(super) selection: WorkSelection,
    pub(super) limits: SizeLimits,
    /// The head's listing once it has been asked for, or why git could not give it.
    pub(super) head_listing: OnceLock<Result<HeadListing, String>>,
    /// What [`Self::whole_work_tree`] pinned, or why it could not.
    pub(super) whole: OnceLock<Result<Box<Self>, String>>,
}

/// Every path of the head.
#[derive(Debug)]
pub(super) struct HeadListing {
    pub paths: TreeIndex,
    /// The id of the object behind each path.
    pub ids: HashMap<String, String>,
}

impl PinnedTrees {
    /// Whether the scope is limited to some paths.
    pub fn is_narrowed(&self) -> bool {
        !self.pathspecs().is_empty()
    }

    /// Whether a snapshot holds nothing but what is committed.
    pub fn is_committed(&self) -> bool {
        let call = self.repo.git.call("rev-parse --verify --quiet HEAD^{tree}");
        let Ok((committed_tree, _)) = call.outcome() else {
            return false;
        };
        committed_tree.trim_ascii() == self.head.as_str().as_bytes() && self.held_back.is_empty()
    }

    /// Where to learn what is generated or vendored. Uncommitted work has no say in that, even
    /// where its settings count, unless there is no base because files are read whole.
    pub fn attributes_source(&self) -> ConfigSource {
        match &self.config_source {
            ConfigSource::CommitOrOwnEdit { base, .. } => ConfigSource::Commit(base.clone()),
            ConfigSource::WorkTree if self.scope.kind != ScopeKind::Paths => {
                ConfigSource::from_commit(self.base.clone())
            }
            other => other.clone(),
        }
    }

    /// The filtered files that were left out because their size is as it was.
    pub fn presumed_unchanged(&self) -> &[String] {
        &self.filtered.presumed_unchanged
    }

    /// The changed paths that a clone of the head lacks, being too large or unreadable.
    pub fn unpinned_paths(&self) -> Vec<&str> {
        self.held_back
            .iter()
            .map(|version| version.path.as_str())
            .collect()
    }

    /// The pathspecs that the scope is limited to. There are none if it takes in every path.
    pub(super) fn pathspecs(&self) -> &[String] {
        &self.selection.pathspecs
    }

    /// Whether the head is a commit, and not a snapshot of uncommitted work.
    pub(super) fn head_is_commit(&self) -> bool {
        self.scope.head.is_some()
    }

    /// What the head is compared with. Where nothing came before, it is the empty tree.
    pub(super) fn diff_base(&self) -> &ObjectId {
        self.merged_base.as_ref().unwrap_or(&self.repo.empty_tree)
    }

    /// The head commit, or the one that uncommitted work lies on.
    pub(super) fn latest_commit(&self) -> Option<&ObjectId> {
        if self.head_is_commit() {
            return Some(&self.head);
        }
        match &self.config_source {
            ConfigSource::CommitOrOwnEdit { head, .. } => Some(head),
            _ => self.base.as_ref(),
        }
    }
}
