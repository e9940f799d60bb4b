//! The scopes that hold only the latest work on a branch: what is staged, unpushed or being pushed.
//!
//! Such a scope starts at an earlier state of its own branch, which the same hand wrote. So its
//! settings come from the default branch, and what was merged in from there is left out of it.

use super::revisions::{NamedCommit, Revisions};
use super::target::{Increment, ScopeHead, ScopeTarget};
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::branches::Branch;
use crate::git::config_source::ConfigSource;
use crate::git::object_id::ObjectId;

impl Revisions<'_> {
    /// The index, without what a merge that it concludes brings in.
    pub fn staged(&self) -> Result<ScopeTarget> {
        let mut target = self.uncommitted_work(ScopeKind::Staged)?;
        if self.base.is_some() {
            return Ok(target);
        }
        let Some(head) = target.base.clone() else {
            return Ok(target);
        };
        let current = self.branches.current().map(Branch::plain_name);
        if let Some(default) = self.known_default()
            && current != Some(default.plain_name())
        {
            target.config_source = ConfigSource::CommitOrOwnEdit {
                base: default.tip.clone(),
                head,
            };
        }
        let merged = self.repo.merge_heads()?;
        if !merged.is_empty() {
            target.label += ", without what is being merged";
        }
        target.increment = Some(Increment {
            merged,
            ..Increment::default()
        });
        Ok(target)
    }

    /// The commits that have not been pushed.
    pub fn unpushed(&self) -> Result<ScopeTarget> {
        let against = match &self.base {
            Some(base) => Some(base.clone()),
            None => self.last_pushed()?.map(NamedCommit::from),
        };
        let Some(head) = self.head()? else {
            return Err(Error::usage(
                "this branch has no commit yet",
                "review `uncommitted` instead",
            ));
        };
        let Some(against) = against else {
            return Err(Error::usage(
                "there is no remote-tracking branch, so nothing counts as pushed",
                "push or fetch once, or pass `--base REV`",
            ));
        };
        if self.base.is_some() {
            self.between(ScopeKind::Unpushed, &against, head)
        } else {
            self.latest_work(ScopeKind::Unpushed, &against, head)
        }
    }

    /// The current branch on a remote, or else a remote's default branch.
    fn last_pushed(&self) -> Result<Option<&Branch>> {
        if let Some(branch) = self.branches.pushed() {
            return Ok(Some(branch));
        }
        let default = self.branches.default_branch(self.repo)?;
        Ok(default.filter(|branch| branch.is_remote()))
    }

    /// The work on a branch since an earlier state of it.
    pub fn latest_work(
        &self,
        kind: ScopeKind,
        since: &NamedCommit,
        head: NamedCommit,
    ) -> Result<ScopeTarget> {
        let tip = head.id.clone();
        let mut target = self.between(kind, since, head)?;
        let (Some(default), Some(base)) = (self.known_default(), target.base.clone()) else {
            return Ok(target);
        };
        // Work that starts at the default branch, or is already on it, needs no other authority.
        if default.tip == since.id || self.repo.reaches(&default.tip, &tip)? {
            return Ok(target);
        }
        target.config_source = ConfigSource::Commit(default.tip.clone());

        let known = self.with_remote_defaults(std::slice::from_ref(&base));
        let mut bases = self.repo.shared_commits(&tip, &known)?;
        // A range that starts further down the default branch asks for those commits too.
        let is_asked_for = self.repo.reaches(&default.tip, &since.id)?
            && self
                .repo
                .own_line_start(&tip, &known)?
                .is_some_and(|start| start != base);
        let has_more_from_default = !bases.is_empty() && bases != [base];
        let mut increment = Increment::default();
        if has_more_from_default && !is_asked_for {
            target.label += &format!(", without what came from {}", default.name());
            target.base = Some(bases.remove(0));
            increment.merged = bases;
        }
        target.increment = Some(increment);
        Ok(target)
    }

    /// The push of `pushed` to a remote that already has each of the commits `on_remote`.
    pub fn push(&self, pushed: &str, on_remote: &[&str]) -> Result<ScopeTarget> {
        if self.base.is_some() {
            return Err(
                Error::usage("a scope with `^` already has a base", "drop `--base`")
                    .with_tool_help("drop `base`"),
            );
        }
        let head = self.require(pushed)?;
        let sent = self
            .repo
            .shared_commits(&head.id, &self.ids_of(on_remote)?)?;

        // The default branch's code is not the pusher's, even if this remote lacks it.
        let known = self.with_remote_defaults(&sent);
        let mut bases = self.repo.shared_commits(&head.id, &known)?.into_iter();
        let base = bases.next();
        let config_source = self.config_source_for_push(&head.id, base.as_ref())?;
        let increment = Increment {
            merged: bases.collect(),
            sent: Some(sent),
            tag: self.repo.annotated_tag(pushed)?,
        };
        Ok(ScopeTarget {
            kind: ScopeKind::Unpushed,
            label: format!("the push of {}", head.name),
            base,
            head: ScopeHead::Commit(head.id),
            config_source,
            increment: Some(increment),
        })
    }

    /// Where a push's settings come from: the default branch, unless that holds the push itself.
    fn config_source_for_push(
        &self,
        head: &ObjectId,
        base: Option<&ObjectId>,
    ) -> Result<ConfigSource> {
        let Some(default) = self.known_default() else {
            return Ok(ConfigSource::from_commit(base.cloned()));
        };
        if let Some(base) = base
            && self.repo.reaches(&default.tip, head)?
        {
            return Ok(ConfigSource::Commit(base.clone()));
        }
        Ok(ConfigSource::Commit(default.tip.clone()))
    }

    /// The ids of the commits that a hook says the remote has.
    fn ids_of(&self, names: &[&str]) -> Result<Vec<ObjectId>> {
        let mut ids = Vec::new();
        for name in names.iter().filter(|name| !is_null_id(name)) {
            // There may be thousands, and git checks each id when it lists the commits.
            match ObjectId::parse(name) {
                Some(id) => ids.push(id),
                None => ids.push(self.require(name)?.id),
            }
        }
        Ok(ids)
    }

    /// `commits`, and the tip of the default branch on each remote.
    fn with_remote_defaults(&self, commits: &[ObjectId]) -> Vec<ObjectId> {
        let mut commits = commits.to_vec();
        if let Some(default) = self.known_default() {
            let branches = self.branches.on_remotes(default.plain_name());
            commits.extend(branches.map(|branch| branch.tip.clone()));
        }
        commits
    }
}

/// Whether this is the id of zeros that git gives a hook for a ref that does not exist.
fn is_null_id(name: &str) -> bool {
    ObjectId::parse(name).is_some() && name.bytes().all(|byte| byte == b'0')
}
