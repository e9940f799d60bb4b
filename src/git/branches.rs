//! The branches of a repository, and which of them is the default.

use std::collections::BTreeSet;

use super::repo::{ObjectId, Repo, SHALLOW_HELP};
use crate::code::error::{Error, Result};
use crate::code::text::some_of;

const LOCAL: &str = "refs/heads/";
const REMOTE: &str = "refs/remotes/";
const TAG: &str = "refs/tags/";
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

#[derive(Debug, Clone)]
pub(super) struct Branch {
    full_name: String,
    pub tip: ObjectId,
    /// For a remote's `HEAD`, the ref that it points at.
    target: String,
    is_checked_out: bool,
    upstream: String,
}

impl Branch {
    /// `main`, or `origin/main`.
    pub fn name(&self) -> &str {
        let name = &self.full_name;
        name.strip_prefix(LOCAL)
            .or(name.strip_prefix(REMOTE))
            .unwrap_or(name)
    }

    pub fn is_remote(&self) -> bool {
        self.full_name.starts_with(REMOTE)
    }

    /// `main`, for both `main` and `origin/main`.
    pub fn plain_name(&self) -> &str {
        self.name()
            .split_once('/')
            .filter(|_| self.is_remote())
            .map_or(self.name(), |(_, name)| name)
    }
}

pub(super) struct Branches {
    /// Remote-tracking branches first, `origin`'s before any other remote's; then local ones.
    all: Vec<Branch>,
    /// Listed in the same call, which is quicker than asking git about each name.
    tags: BTreeSet<String>,
}

impl Branches {
    pub fn of(repo: &Repo) -> Result<Self> {
        let list = "for-each-ref --format=%(refname)%00%(objectname)%00%(symref)%00%(HEAD)%00%(upstream) \
            refs/heads refs/remotes refs/tags";
        let parse = |line: &str| {
            let [name, tip, target, head, upstream] = line.split('\0').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Branch {
                full_name: name.into(),
                tip: ObjectId::parse(tip)?,
                target: target.into(),
                is_checked_out: head == "*",
                upstream: upstream.into(),
            })
        };
        let refs = repo.git.call(list).line()?;
        let (tags, mut all): (Vec<_>, Vec<_>) = refs
            .lines()
            .filter_map(parse)
            .partition(|it| it.full_name.starts_with(TAG));
        all.sort_by_key(|branch| (!branch.is_remote(), !branch.name().starts_with("origin/")));
        Ok(Self {
            all,
            tags: tags.into_iter().map(|tag| tag.full_name).collect(),
        })
    }

    pub fn is_tag(&self, name: &str) -> bool {
        self.tags.contains(&format!("{TAG}{name}"))
    }

    /// By its full or short name; a local branch wins, as it does in git.
    pub fn named(&self, name: &str) -> Option<&Branch> {
        ["", "refs/", LOCAL, REMOTE]
            .iter()
            .find_map(|prefix| self.exactly(&format!("{prefix}{name}")))
    }

    /// The remote-tracking branch of this plain name or, failing that, the local one.
    pub fn anywhere(&self, plain_name: &str) -> Option<&Branch> {
        self.all
            .iter()
            .find(|branch| branch.plain_name() == plain_name)
    }

    /// Every remote's branch of this plain name.
    pub fn on_remotes(&self, plain_name: &str) -> Vec<&Branch> {
        self.all
            .iter()
            .filter(|it| it.is_remote() && it.plain_name() == plain_name)
            .collect()
    }

    /// Whether a branch of this plain name, here or on a remote, ends at `commit`.
    pub fn ends_at(&self, plain_name: &str, commit: &ObjectId) -> bool {
        self.all
            .iter()
            .any(|it| it.plain_name() == plain_name && it.tip == *commit)
    }

    pub fn current(&self) -> Option<&Branch> {
        self.all.iter().find(|branch| branch.is_checked_out)
    }

    /// What the current branch was last pushed to, or else follows.
    pub fn pushed(&self) -> Option<&Branch> {
        let current = self.current()?;
        let same_name = self
            .anywhere(current.name())
            .filter(|branch| branch.is_remote());
        same_name.or(self
            .exactly(&current.upstream)
            .filter(|branch| branch.is_remote()))
    }

    /// Looks up the default branch, from the strongest evidence to the weakest. `None` only when
    /// there is no branch at all.
    pub fn default(&self, repo: &Repo) -> Result<Option<&Branch>> {
        let mut remote_heads = self.all.iter().filter(|branch| branch.is_remote());
        if let Some(branch) = remote_heads.find_map(|head| self.exactly(&head.target)) {
            return Ok(Some(branch));
        }
        if let Some(branch) = self.current().filter(|_| repo.root.is_none()) {
            return Ok(Some(branch));
        }
        let names: BTreeSet<&str> = self.all.iter().map(Branch::plain_name).collect();
        let usual: Vec<&str> = USUAL_DEFAULTS
            .into_iter()
            .filter(|name| names.contains(name))
            .collect();
        let candidates = match usual[..] {
            [name] => return Ok(self.anywhere(name)),
            // Its one branch is just what was fetched, and would compare equal to itself.
            [] if repo.is_shallow => {
                let cause = "this clone is shallow, and lacks the default branch";
                return Err(Error::usage(cause, SHALLOW_HELP));
            }
            [] => names.into_iter().collect(),
            _ => usual,
        };
        match candidates[..] {
            [] => Ok(None),
            [name] => Ok(self.anywhere(name)),
            _ => self
                .break_tie(repo, &candidates)
                .map(|name| self.anywhere(name)),
        }
    }

    fn break_tie<'a>(&self, repo: &Repo, candidates: &[&'a str]) -> Result<&'a str> {
        let only = |test: &dyn Fn(&str) -> bool| {
            let mut passing = candidates.iter().copied().filter(|name| test(name));
            passing.next().filter(|_| passing.next().is_none())
        };
        // The branch that the repository began with says so in its reflog.
        let origins = "log --walk-reflogs --branches --format=%gD -E \
            --grep-reflog=^(commit.\\(initial\\)|clone): --";
        let (first, _) = repo.git.call(origins).outcome()?;
        let first = String::from_utf8_lossy(&first);
        let began = |name: &str| {
            let mut logs = first.lines().filter_map(|line| line.rsplit_once("@{"));
            logs.any(|(log, _)| log.trim_start_matches(LOCAL) == name)
        };
        let configured = repo.git.call("config init.defaultBranch").answer()?;
        only(&began)
            .or_else(|| only(&|name| configured.as_deref() == Some(name)))
            .or_else(|| only(&|name| self.anywhere(name).is_some_and(Branch::is_remote)))
            .ok_or_else(|| {
                Error::usage(
                    format!(
                        "cannot tell which is the default branch: {}",
                        some_of(candidates)
                    ),
                    "pass `--base BRANCH`, or record it with `git remote set-head origin --auto`",
                )
            })
    }

    fn exactly(&self, full_name: &str) -> Option<&Branch> {
        self.all.iter().find(|branch| branch.full_name == full_name)
    }
}
