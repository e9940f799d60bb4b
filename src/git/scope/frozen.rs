//! A scope held still while its work tree is edited, and committed to, again and again.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::resolved::ResolvedScope;
use super::target::{ScopeHead, ScopeTarget};
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::text::path_from_bytes;
use crate::git::config_source::ConfigSource;
use crate::git::object_id::ObjectId;
use crate::git::repo::Repo;
use crate::git::snapshot::WorkSelection;
use crate::git::work_tree::os_path;

/// A scope whose base and settings are fixed commits, and whose head is the work tree. The editor
/// loop stores one, so that an editor cannot move the bar by committing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrozenScope {
    kind: ScopeKind,
    label: String,
    base: Option<String>,
    /// The commit that settings, rules and guidance are read from.
    #[serde(rename = "trusted")]
    config_source: Option<String>,
    pathspecs: Vec<String>,
    /// Files that stay in the scope, even once git is told to ignore them.
    pub kept: BTreeSet<String>,
}

impl ResolvedScope {
    /// Fixes this scope's base and settings as they are now.
    pub fn freeze(mut self) -> Result<FrozenScope> {
        self.distrust_work_tree()?;
        let target = self.target;
        if let ScopeHead::Commit(head) = &target.head
            && self.repo.commit("HEAD")?.as_ref() != Some(head)
        {
            let cause = format!(
                "{} is not checked out, so no edit could change it",
                target.label
            );
            return Err(Error::usage(
                cause,
                "check its head out, and run this again",
            ));
        }
        let kind = match target.kind {
            ScopeKind::Paths => ScopeKind::Paths,
            _ => ScopeKind::Working,
        };
        let as_text = |path: &PathBuf| path_from_bytes(path.as_os_str().as_encoded_bytes());
        Ok(FrozenScope {
            kind,
            label: target.label,
            base: target.base.as_ref().map(ObjectId::to_string),
            config_source: target.config_source.commit().map(ObjectId::to_string),
            pathspecs: self.selection.pathspecs,
            kept: self.selection.named.iter().map(as_text).collect(),
        })
    }
}

impl FrozenScope {
    /// The work tree as it is now, against the fixed commits.
    pub(super) fn resolve(&self, repo: Repo, own_outputs: Vec<PathBuf>) -> Result<ResolvedScope> {
        let target = ScopeTarget {
            kind: self.kind,
            label: self.label.clone(),
            base: stored_commit(&repo, self.base.as_deref())?,
            head: ScopeHead::WorkTree,
            config_source: ConfigSource::from_commit(stored_commit(
                &repo,
                self.config_source.as_deref(),
            )?),
            increment: None,
        };
        let selection = WorkSelection {
            pathspecs: self.pathspecs.clone(),
            named: self.kept.iter().map(|path| os_path(path)).collect(),
            own_outputs,
        };
        Ok(ResolvedScope {
            repo,
            target,
            branch: None,
            selection,
        })
    }
}

/// The commit of a stored id, if one was stored. Fails if the repository no longer has it.
fn stored_commit(repo: &Repo, id: Option<&str>) -> Result<Option<ObjectId>> {
    let Some(id) = id else { return Ok(None) };
    match repo.commit(id)? {
        Some(commit) => Ok(Some(commit)),
        None => Err(Error::usage(
            format!("the commit {id:.12}, which this loop started from, is gone"),
            "fetch it, or start anew under another `--task`",
        )
        .with_tool_help("fetch it, or start anew under another `task`")),
    }
}
