//! The branches of a repository, and which of them is the default.
//!
//! Git does not record a default branch, so it is worked out: from a remote's `HEAD`, from a bare
//! repository's own `HEAD`, from the usual names, and last from the reflog and `init.defaultBranch`.
//! Where that leaves a doubt, the user is asked for `--base`.

use std::collections::BTreeSet;

use super::object_id::ObjectId;
use super::repo::{Repo, SHALLOW_HELP};
use crate::code::error::{Error, Result};
use crate::code::text::some_of;

const LOCAL: &str = "refs/heads/";
const REMOTE: &str = "refs/remotes/";
const TAG: &str = "refs/tags/";
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// A local or a remote-tracking branch.
#[derive(Debug, Clone)]
pub(super) struct Branch {
    full_name: String,
    pub tip: ObjectId,
    /// For a remote's `HEAD`, the ref that it points at. It is empty for any other branch.
    points_at: String,
    is_checked_out: bool,
    /// The full name of the branch that this one follows, or an empty text.
    upstream: String,
}

impl Branch {
    /// Reads one line of the listing that [`Branches::list`] asks for.
    fn parse(line: &str) -> Option<Self> {
        let fields: Vec<&str> = line.split('\0').collect();
        let [name, tip, points_at, head_mark, upstream] = fields[..] else {
            return None;
        };
        Some(Self {
            full_name: name.into(),
            tip: ObjectId::parse(tip)?,
            points_at: points_at.into(),
            is_checked_out: head_mark == "*",
            upstream: upstream.into(),
        })
    }

    /// The short name, such as `main` or `origin/main`.
    pub fn name(&self) -> &str {
        let name = &self.full_name;
        name.strip_prefix(LOCAL)
            .or(name.strip_prefix(REMOTE))
            .unwrap_or(name)
    }

    /// Whether this is a remote-tracking branch.
    pub fn is_remote(&self) -> bool {
        self.full_name.starts_with(REMOTE)
    }

    /// The name without a remote: `main`, for both `main` and `origin/main`.
    pub fn plain_name(&self) -> &str {
        match self.name().split_once('/') {
            Some((_remote, name)) if self.is_remote() => name,
            _ => self.name(),
        }
    }
}

/// All the branches and tags of a repository, as they were when they were listed.
pub(super) struct Branches {
    /// Remote-tracking branches first, `origin`'s before any other remote's; then local ones.
    all: Vec<Branch>,
    /// The full name of each tag. Listing them too is quicker than asking git about each name.
    tags: BTreeSet<String>,
}

impl Branches {
    /// Lists them, with one call of git.
    pub fn list(repo: &Repo) -> Result<Self> {
        let words = "for-each-ref \
            --format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)%00%(upstream) \
            refs/heads refs/remotes refs/tags";
        let mut all = Vec::new();
        let mut tags = BTreeSet::new();
        for reference in repo
            .git
            .call(words)
            .text()?
            .lines()
            .filter_map(Branch::parse)
        {
            if reference.full_name.starts_with(TAG) {
                tags.insert(reference.full_name);
            } else {
                all.push(reference);
            }
        }
        all.sort_by_key(|branch| (!branch.is_remote(), !branch.name().starts_with("origin/")));
        Ok(Self { all, tags })
    }

    /// Whether a tag has this short name.
    pub fn is_tag(&self, name: &str) -> bool {
        self.tags.contains(&format!("{TAG}{name}"))
    }

    /// The branch of this full or short name. A local branch wins, as it does in git.
    pub fn named(&self, name: &str) -> Option<&Branch> {
        ["", "refs/", LOCAL, REMOTE]
            .iter()
            .find_map(|prefix| self.with_full_name(&format!("{prefix}{name}")))
    }

    /// The remote-tracking branch of this plain name or, failing that, the local one.
    pub fn with_plain_name(&self, plain_name: &str) -> Option<&Branch> {
        self.all
            .iter()
            .find(|branch| branch.plain_name() == plain_name)
    }

    /// Every remote's branch of this plain name.
    pub fn on_remotes(&self, plain_name: &str) -> impl Iterator<Item = &Branch> {
        self.remote()
            .filter(move |branch| branch.plain_name() == plain_name)
    }

    /// Whether a branch of this plain name, here or on a remote, ends at `commit`.
    pub fn ends_at(&self, plain_name: &str, commit: &ObjectId) -> bool {
        self.all
            .iter()
            .any(|branch| branch.plain_name() == plain_name && branch.tip == *commit)
    }

    /// The branch that is checked out, if it has a commit.
    pub fn current(&self) -> Option<&Branch> {
        self.all.iter().find(|branch| branch.is_checked_out)
    }

    /// The remote-tracking branch that the current branch was last pushed to, or else follows.
    pub fn pushed(&self) -> Option<&Branch> {
        let current = self.current()?;
        let same_name = self.on_remotes(current.name()).next();
        same_name.or_else(|| {
            self.remote()
                .find(|branch| branch.full_name == current.upstream)
        })
    }

    /// Looks up the default branch, from the strongest evidence to the weakest. `None` only when
    /// there is no branch at all.
    pub fn default_branch(&self, repo: &Repo) -> Result<Option<&Branch>> {
        if let Some(branch) = self
            .remote()
            .find_map(|head| self.with_full_name(&head.points_at))
        {
            return Ok(Some(branch));
        }
        let is_bare = repo.root.is_none();
        if is_bare && let Some(branch) = self.current() {
            return Ok(Some(branch));
        }

        let names: BTreeSet<&str> = self.all.iter().map(Branch::plain_name).collect();
        let mut candidates = USUAL_DEFAULTS.to_vec();
        candidates.retain(|name| names.contains(name));
        if candidates.is_empty() {
            // A shallow clone's one branch is just what was fetched, and would equal itself.
            if repo.is_shallow {
                let cause = "this clone is shallow, and lacks the default branch";
                return Err(Error::usage(cause, SHALLOW_HELP));
            }
            candidates.extend(names);
        }
        match candidates[..] {
            [] => Ok(None),
            [name] => Ok(self.with_plain_name(name)),
            _ => Ok(self.with_plain_name(self.break_tie(repo, &candidates)?)),
        }
    }

    /// The default branch, unless it is in doubt.
    pub fn known_default(&self, repo: &Repo) -> Option<&Branch> {
        self.default_branch(repo).ok().flatten()
    }

    /// Picks the default among several plain names, by the first test that only one of them passes.
    fn break_tie<'a>(&self, repo: &Repo, candidates: &[&'a str]) -> Result<&'a str> {
        let original = original_branches(repo)?;
        let configured = repo.git.call("config init.defaultBranch").answer()?;
        let chosen = the_only(candidates, |name| original.contains(name))
            .or_else(|| the_only(candidates, |name| configured.as_deref() == Some(name)))
            .or_else(|| the_only(candidates, |name| self.on_remotes(name).next().is_some()));
        match chosen {
            Some(name) => Ok(name),
            None => Err(Error::usage(
                format!(
                    "cannot tell which is the default branch: {}",
                    some_of(candidates)
                ),
                "pass `--base BRANCH`, or record it with `git remote set-head origin --auto`",
            )),
        }
    }

    fn remote(&self) -> impl Iterator<Item = &Branch> {
        self.all.iter().filter(|branch| branch.is_remote())
    }

    fn with_full_name(&self, full_name: &str) -> Option<&Branch> {
        self.all.iter().find(|branch| branch.full_name == full_name)
    }
}

impl Repo {
    /// The branch that is checked out, even with no commit yet. `None` if `HEAD` is detached.
    pub fn current_branch(&self) -> Result<Option<String>> {
        let name = self.git.call("symbolic-ref --quiet HEAD").answer()?;
        Ok(name.map(|name| name.strip_prefix(LOCAL).unwrap_or(&name).to_owned()))
    }

    /// Whether this is the default branch. Where that is in doubt, it is not.
    pub fn is_default_branch(&self, name: &str) -> Result<bool> {
        let branches = Branches::list(self)?;
        let default = branches.known_default(self);
        Ok(default.is_some_and(|branch| branch.plain_name() == name))
    }
}

/// The local branches whose reflog says that the repository began with them.
fn original_branches(repo: &Repo) -> Result<BTreeSet<String>> {
    let words = "log --walk-reflogs --branches --format=%gD -E \
        --grep-reflog=^(commit.\\(initial\\)|clone): --";
    let (output, _) = repo.git.call(words).outcome()?;
    let mut names = BTreeSet::new();
    for entry in String::from_utf8_lossy(&output).lines() {
        if let Some((branch, _position)) = entry.rsplit_once("@{") {
            names.insert(branch.trim_start_matches(LOCAL).to_owned());
        }
    }
    Ok(names)
}

/// The one name that passes the test, or `None` if none or several do.
fn the_only<'a>(names: &[&'a str], test: impl Fn(&str) -> bool) -> Option<&'a str> {
    let passing: Vec<&str> = names.iter().copied().filter(|name| test(name)).collect();
    match passing[..] {
        [only] => Some(only),
        _ => None,
    }
}
