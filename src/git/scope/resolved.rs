//! A scope whose commits are known, and the step that pins it.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::target::{ScopeHead, ScopeTarget};
use crate::code::change::Scope;
use crate::code::error::Result;
use crate::git::config_source::ConfigSource;
use crate::git::limits::SizeLimits;
use crate::git::object_id::ObjectId;
use crate::git::pinned::PinnedTrees;
use crate::git::repo::Repo;
use crate::git::snapshot::{Snapshot, WorkSelection};

/// A scope whose commits are known, but whose uncommitted work has not been read: how much of
/// that to read is for the trusted configuration to say.
#[derive(Debug)]
pub struct ResolvedScope {
    pub repo: Repo,
    pub(super) target: ScopeTarget,
    /// The plain name of the branch that the scope is about.
    pub(super) branch: Option<String>,
    pub(super) selection: WorkSelection,
}

impl ResolvedScope {
    /// Leaves more of our own files out of the snapshot. Paths are from the root.
    pub fn leave_out(&mut self, paths: &[String]) {
        self.selection
            .own_outputs
            .extend(paths.iter().map(PathBuf::from));
    }

    /// Where the review's settings are read from.
    pub fn config_source(&self) -> &ConfigSource {
        &self.target.config_source
    }

    /// Makes only committed settings count.
    pub(super) fn distrust_work_tree(&mut self) -> Result<()> {
        self.target.config_source = match &self.target.config_source {
            ConfigSource::WorkTree => ConfigSource::from_commit(self.repo.commit("HEAD")?),
            other => ConfigSource::from_commit(other.commit().cloned()),
        };
        Ok(())
    }

    /// Takes the snapshot, if the scope needs one.
    pub fn pin(self, limits: SizeLimits) -> Result<PinnedTrees> {
        let mut repo = self.repo;
        let target = self.target;
        let is_on_own_branch = target.increment.is_some();
        let increment = target.increment.unwrap_or_default();

        // Fold what was merged in from others into the base.
        let mut bases = Vec::from_iter(target.base.clone());
        bases.extend(increment.merged);
        let merged_base = repo.merge_all(&bases, limits.file_bytes)?;
        let already_sent = match increment.sent {
            Some(sent) if sent != bases => repo.merge_all(&sent, limits.file_bytes)?,
            _ => merged_base.clone(),
        };

        let snapshot = match &target.head {
            ScopeHead::Commit(commit) => Snapshot::from_tree(commit.clone()),
            ScopeHead::Index => repo.snapshot_index()?,
            ScopeHead::WorkTree => {
                repo.snapshot_work_tree(&self.selection, target.base.as_ref(), limits)?
            }
        };
        let mut scope = Scope {
            kind: target.kind,
            label: target.label,
            branch: self.branch,
            base: target.base.as_ref().map(ObjectId::to_string),
            head: None,
            snapshot: None,
        };
        match target.head {
            ScopeHead::Commit(commit) => scope.head = Some(commit.to_string()),
            ScopeHead::Index | ScopeHead::WorkTree => {
                scope.snapshot = Some(snapshot.tree.to_string())
            }
        }
        Ok(PinnedTrees {
            repo,
            scope,
            config_source: target.config_source,
            base: target.base,
            merged_base,
            already_sent,
            tag: increment.tag,
            is_on_own_branch,
            head: snapshot.tree,
            held_back: snapshot.held_back,
            filtered: snapshot.filtered,
            selection: self.selection,
            limits,
            head_listing: OnceLock::new(),
            whole: OnceLock::new(),
        })
    }
}
