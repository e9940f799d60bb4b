//! Looks up the commits that the user names.

use crate::code::error::{Error, Result};
use crate::git::branches::{Branch, Branches};
use crate::git::config_source::ConfigSource;
use crate::git::object_id::ObjectId;
use crate::git::repo::{Repo, SHALLOW_HELP};

/// A commit, and what the user calls it.
#[derive(Clone)]
pub(super) struct NamedCommit {
    pub name: String,
    pub id: ObjectId,
}

impl From<&Branch> for NamedCommit {
    fn from(branch: &Branch) -> Self {
        Self {
            name: branch.name().to_owned(),
            id: branch.tip.clone(),
        }
    }
}

/// A repository's branches and the user's `--base`, from which every scope is worked out.
pub(super) struct Revisions<'a> {
    pub repo: &'a Repo,
    pub branches: Branches,
    /// The commit that `--base` names.
    pub base: Option<NamedCommit>,
}

impl<'a> Revisions<'a> {
    /// Lists the branches. Fails if `base` names no commit.
    pub fn new(repo: &'a Repo, base: Option<&str>) -> Result<Self> {
        let mut revisions = Self {
            repo,
            branches: Branches::list(repo)?,
            base: None,
        };
        if let Some(name) = base {
            revisions.base = Some(revisions.require(name)?);
        }
        Ok(revisions)
    }

    /// The commit that a branch's name or any other revision stands for.
    pub fn find(&self, name: &str) -> Result<Option<NamedCommit>> {
        // Among the branches, `HEAD` would find a remote's.
        if name == "HEAD" {
            return self.ask_git(name);
        }
        if let Some(branch) = self.branches.named(name) {
            self.check_not_a_tag(name, branch)?;
            return Ok(Some(branch.into()));
        }
        // A fresh clone has most branches only as `origin/NAME`.
        let on_a_remote = || self.branches.with_plain_name(name).map(NamedCommit::from);
        Ok(self.ask_git(name)?.or_else(on_a_remote))
    }

    /// Like [`Self::find`], but fails if there is no such commit.
    pub fn require(&self, name: &str) -> Result<NamedCommit> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    fn ask_git(&self, revision: &str) -> Result<Option<NamedCommit>> {
        let id = self.repo.commit(revision)?;
        let name = revision.to_owned();
        Ok(id.map(|id| NamedCommit { name, id }))
    }

    /// Fails if a branch's short name is a tag's too. Git would silently take the tag, which anyone
    /// who can push may have planted.
    fn check_not_a_tag(&self, name: &str, branch: &Branch) -> Result<()> {
        if !self.branches.is_tag(name) || name.starts_with("refs/") {
            return Ok(());
        }
        let folder = if branch.is_remote() {
            "remotes"
        } else {
            "heads"
        };
        Err(Error::usage(
            format!("`{name}` is both a branch and a tag"),
            format!("say which: `refs/{folder}/{name}` or `refs/tags/{name}`"),
        ))
    }

    /// The error for a word that names nothing. For a range, it names the end that is missing.
    pub fn unknown(&self, word: &str) -> Error {
        let is_missing = |end: &&str| matches!(self.find(end), Ok(None));
        let word = range_ends(word)
            .and_then(|ends| ends.into_iter().find(is_missing))
            .unwrap_or(word);
        let cause = format!("`{word}` is not a branch, a revision or a path");
        if self.repo.is_shallow {
            return Error::usage(format!("{cause} in this shallow clone"), SHALLOW_HELP);
        }
        Error::usage(
            cause,
            "check the spelling, or `git fetch`; `proofmark review --help` lists the scopes",
        )
    }

    /// The commit that is checked out, or `None` before the first one.
    pub fn head(&self) -> Result<Option<NamedCommit>> {
        match self.branches.current() {
            Some(branch) => Ok(Some(branch.into())),
            None => self.find("HEAD"),
        }
    }

    /// The commit of `--base`, or else the default branch.
    pub fn base_or_default(&self) -> Result<Option<NamedCommit>> {
        match &self.base {
            Some(base) => Ok(Some(base.clone())),
            None => Ok(self
                .branches
                .default_branch(self.repo)?
                .map(NamedCommit::from)),
        }
    }

    /// The default branch, unless it is in doubt.
    pub fn known_default(&self) -> Option<&Branch> {
        self.branches.known_default(self.repo)
    }

    /// The best common ancestor of two commits. Fails if they have none.
    pub fn merge_base(&self, against: &NamedCommit, head: &NamedCommit) -> Result<ObjectId> {
        if let Some(base) = self.repo.merge_base(&against.id, &head.id)? {
            return Ok(base);
        }
        let cause = format!("{} and {} have no merge base", against.name, head.name);
        if self.repo.is_shallow {
            let cause = format!("{cause}, because this clone is shallow");
            return Err(Error::usage(cause, SHALLOW_HELP));
        }
        Err(
            Error::usage(cause, "pass `--base` a revision from the same history")
                .with_tool_help("pass `base` a revision from the same history"),
        )
    }

    /// Where the settings for the review of a patch come from. The patch may already be applied
    /// here, so the default branch is safer than `HEAD`.
    pub fn config_source_for_patch(&self) -> Result<ConfigSource> {
        let commit = match self.base_or_default() {
            Ok(Some(base)) => Some(base),
            Ok(None) | Err(_) => self.head()?,
        };
        Ok(ConfigSource::from_commit(commit.map(|commit| commit.id)))
    }
}

/// The two ends of `A..B` or `A...B`. An end that is left out is `HEAD`.
pub(super) fn range_ends(word: &str) -> Option<[&str; 2]> {
    // This alone is the parent folder.
    if word == ".." {
        return None;
    }
    let (from, to) = word.split_once("...").or(word.split_once(".."))?;
    Some([from, to].map(|end| if end.is_empty() { "HEAD" } else { end }))
}
