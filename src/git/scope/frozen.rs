//! A scope held still while its work tree is edited, and committed to, again and again.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::revisions::Target;
use super::{Head, Resolved};
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::text::{path_from_bytes, path_to_bytes};
use crate::git::config_source::ConfigSource;
use crate::git::repo::{ObjectId, Repo};
use crate::git::snapshot::Selection;
use crate::process::platform;

/// Where a review takes its settings from, and whether its scope may move.
#[derive(Debug, Clone, Default)]
pub enum ScopeMode {
    /// The user's own uncommitted edits to the settings count.
    #[default]
    Own,
    /// Only committed settings count, as an agent may have written the rest.
    Committed,
    /// The work tree against fixed commits. The scope's words are not read again.
    Fixed(FrozenScope),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrozenScope {
    kind: ScopeKind,
    label: String,
    base: Option<String>,
    /// The commit that settings, rules and guidance are read from.
    trusted: Option<String>,
    pathspecs: Vec<String>,
    /// Files that stay in the scope, even once git is told to ignore them.
    pub kept: BTreeSet<String>,
}

impl Resolved {
    pub(super) fn distrust_work_tree(&mut self) -> Result<()> {
        self.target.trusted = match &self.target.trusted {
            ConfigSource::WorkTree => self
                .repo
                .commit("HEAD")?
                .map_or(ConfigSource::Nowhere, ConfigSource::Commit),
            ConfigSource::CommitOrOwnEdit { base, .. } => ConfigSource::Commit(base.clone()),
            committed => committed.clone(),
        };
        Ok(())
    }

    /// Fixes this scope's base and settings as they are now.
    pub fn anchorage(mut self) -> Result<FrozenScope> {
        self.distrust_work_tree()?;
        let Target {
            kind,
            label,
            base,
            head,
            trusted,
            ..
        } = self.target;
        if let Head::Commit(head) = &head
            && self.repo.commit("HEAD")?.as_ref() != Some(head)
        {
            let cause = format!("{label} is not checked out, so no edit could change it");
            return Err(Error::usage(
                cause,
                "check its head out, and run this again",
            ));
        }
        Ok(FrozenScope {
            kind: if kind == ScopeKind::Paths {
                kind
            } else {
                ScopeKind::Working
            },
            label,
            base: base.as_ref().map(ObjectId::to_string),
            trusted: if let ConfigSource::Commit(id) = trusted {
                Some(id.to_string())
            } else {
                None
            },
            pathspecs: self.pathspecs,
            kept: self
                .selection
                .named
                .iter()
                .map(|it| path_from_bytes(it.as_os_str().as_encoded_bytes()))
                .collect(),
        })
    }
}

impl FrozenScope {
    pub(super) fn resolve(&self, repo: Repo, selection: Selection) -> Result<Resolved> {
        let commit = |id: &String| {
            let cause = format!("the commit {id:.12}, which this loop started from, is gone");
            repo.commit(id)?.ok_or_else(|| {
                Error::usage(cause, "fetch it, or start anew under another `--task`")
            })
        };
        let target = Target {
            kind: self.kind,
            label: self.label.clone(),
            base: self.base.as_ref().map(commit).transpose()?,
            head: Head::WorkTree,
            trusted: self
                .trusted
                .as_ref()
                .map(commit)
                .transpose()?
                .map_or(ConfigSource::Nowhere, ConfigSource::Commit),
            increment: None,
        };
        let named = self
            .kept
            .iter()
            .map(|path| platform::path_of(&path_to_bytes(path)))
            .collect();
        let selection = Selection {
            within: self.pathspecs.clone(),
            named,
            ..selection
        };
        Ok(Resolved {
            repo,
            target,
            branch: None,
            selection,
            pathspecs: self.pathspecs.clone(),
        })
    }
}
