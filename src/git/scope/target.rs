//! The two ends of a scope, and the plain ways to find them.

use super::revisions::{NamedCommit, Revisions};
use crate::code::change::ScopeKind;
use crate::code::error::Result;
use crate::git::config_source::ConfigSource;
use crate::git::object_id::ObjectId;
use crate::git::pull::PullEnds;

/// The two ends of a scope.
#[derive(Debug)]
pub(super) struct ScopeTarget {
    pub kind: ScopeKind,
    /// The scope in words, for the report.
    pub label: String,
    /// The commit that the change starts from, or `None` where nothing came before.
    pub base: Option<ObjectId>,
    pub head: ScopeHead,
    /// Where the review's settings are read from.
    pub config_source: ConfigSource,
    /// What else is known, where the scope is only the latest work on a branch.
    pub increment: Option<Increment>,
}

/// The state under review.
#[derive(Debug)]
pub(super) enum ScopeHead {
    Commit(ObjectId),
    Index,
    WorkTree,
}

/// What else is known of a scope that starts on its own branch, as a commit or a push does.
#[derive(Debug, Default)]
pub(super) struct Increment {
    /// Commits that were merged in above the base. Their work is no part of the change.
    pub merged: Vec<ObjectId>,
    /// For a push, the latest commits of its history that the remote has.
    pub sent: Option<Vec<ObjectId>>,
    /// For a push of an annotated tag, that tag.
    pub tag: Option<ObjectId>,
}

impl ScopeTarget {
    /// The ends that are commits.
    pub fn commits(&self) -> Vec<&ObjectId> {
        let mut commits = Vec::from_iter(&self.base);
        if let ScopeHead::Commit(head) = &self.head {
            commits.push(head);
        }
        commits
    }
}

impl Revisions<'_> {
    /// The commits above the merge base, and everything not yet committed.
    pub fn working(&self) -> Result<ScopeTarget> {
        // A bare repository has no uncommitted work.
        self.repo.work_tree()?;
        if let Some(head) = self.head()?
            && let Some(against) = self.base_or_default()?
        {
            return self.uncommitted_work_against(ScopeKind::Working, &against, head);
        }
        self.uncommitted_work(ScopeKind::Working)
    }

    /// Staged or uncommitted work, against `--base` or else `HEAD`.
    pub fn uncommitted_work(&self, kind: ScopeKind) -> Result<ScopeTarget> {
        match (&self.base, self.head()?) {
            (Some(against), Some(head)) => self.uncommitted_work_against(kind, against, head),
            (_, head) => Ok(work_on_top_of(head.map(|head| head.id), kind)),
        }
    }

    /// Staged or uncommitted work, with the commits that `head` has and `against` lacks.
    fn uncommitted_work_against(
        &self,
        kind: ScopeKind,
        against: &NamedCommit,
        head: NamedCommit,
    ) -> Result<ScopeTarget> {
        let base = self.merge_base(against, &head)?;
        let has_commits = base != head.id;
        let mut target = work_on_top_of(Some(base), kind);
        if has_commits {
            target.label = format!(
                "{} and {} against {}",
                head.name, target.label, against.name
            );
            target.config_source = ConfigSource::CommitOrOwnEdit {
                base: against.id.clone(),
                head: head.id,
            };
        }
        Ok(target)
    }

    /// A pull request, against `--base` or else its own base.
    pub fn pull(&self, pull: &PullEnds) -> Result<ScopeTarget> {
        let own_base = NamedCommit {
            name: pull.base_branch.clone(),
            id: pull.base.clone(),
        };
        let head = NamedCommit {
            name: format!("pull request {}", pull.number),
            id: pull.head.clone(),
        };
        self.between(
            ScopeKind::PullRequest,
            self.base.as_ref().unwrap_or(&own_base),
            head,
        )
    }

    /// The commits that `head` has and `against` lacks. Settings come from `against`.
    pub fn between(
        &self,
        kind: ScopeKind,
        against: &NamedCommit,
        head: NamedCommit,
    ) -> Result<ScopeTarget> {
        Ok(ScopeTarget {
            kind,
            label: format!("{} against {}", head.name, against.name),
            base: Some(self.merge_base(against, &head)?),
            head: ScopeHead::Commit(head.id),
            config_source: ConfigSource::Commit(against.id.clone()),
            increment: None,
        })
    }

    /// One commit, against its first parent.
    pub fn one_commit(&self, commit: NamedCommit) -> Result<ScopeTarget> {
        let base = self.repo.first_parent(&commit.id)?;
        Ok(ScopeTarget {
            kind: ScopeKind::Commit,
            label: format!("commit {}", commit.name),
            config_source: ConfigSource::from_commit(base.clone()),
            base,
            head: ScopeHead::Commit(commit.id),
            increment: None,
        })
    }
}

/// Staged or uncommitted work alone. It is the user's own, so the work tree's settings count.
fn work_on_top_of(base: Option<ObjectId>, kind: ScopeKind) -> ScopeTarget {
    let (label, head) = match kind {
        ScopeKind::Staged => ("staged work", ScopeHead::Index),
        _ => ("uncommitted work", ScopeHead::WorkTree),
    };
    ScopeTarget {
        kind,
        label: label.into(),
        base,
        head,
        config_source: ConfigSource::WorkTree,
        increment: None,
    }
}
