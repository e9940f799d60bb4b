//! The scopes that git's history defines.

use super::Head;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::branches::{Branch, Branches};
use crate::git::config_source::ConfigSource;
use crate::git::pull::PullEnds;
use crate::git::repo::{ObjectId, Repo, SHALLOW_HELP};

/// The two ends of a scope.
#[derive(Debug)]
pub(super) struct Target {
    pub kind: ScopeKind,
    pub label: String,
    /// `None` where nothing came before.
    pub base: Option<ObjectId>,
    pub head: Head,
    pub trusted: ConfigSource,
    /// Set where the scope is only the latest work on a branch.
    pub increment: Option<Increment>,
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

impl Target {
    pub fn commits(&self) -> Vec<&ObjectId> {
        let head = if let Head::Commit(id) = &self.head {
            Some(id)
        } else {
            None
        };
        self.base.iter().chain(head).collect()
    }
}

/// A commit, and what the user calls it.
#[derive(Clone)]
struct Named {
    name: String,
    id: ObjectId,
}

impl From<&Branch> for Named {
    fn from(branch: &Branch) -> Self {
        Self {
            name: branch.name().to_owned(),
            id: branch.tip.clone(),
        }
    }
}

pub(super) struct Revisions<'a> {
    repo: &'a Repo,
    branches: Branches,
    /// `--base`.
    base: Option<Named>,
}

impl<'a> Revisions<'a> {
    pub fn new(repo: &'a Repo, base: Option<&str>) -> Result<Self> {
        let mut revisions = Self {
            repo,
            branches: Branches::of(repo)?,
            base: None,
        };
        revisions.base = base.map(|name| revisions.required(name)).transpose()?;
        Ok(revisions)
    }

    /// The commits above the merge base, and everything not yet committed.
    pub fn working(&self) -> Result<Target> {
        self.repo.work_tree()?;
        let Some(head) = self.head()? else {
            return self.own_work(ScopeKind::Working);
        };
        let Some(against) = self.base_or_default()? else {
            return self.own_work(ScopeKind::Working);
        };
        self.own_work_above(ScopeKind::Working, &against, head)
    }

    /// What one word means, or `None` if it is no revision, and may be a path.
    pub fn target(&self, word: &str) -> Result<Option<Target>> {
        match word {
            "uncommitted" => return self.own_work(ScopeKind::Uncommitted).map(Some),
            "staged" => return self.staged().map(Some),
            "unpushed" => return self.unpushed().map(Some),
            _ => {}
        }
        if let Some([from, to]) = range_ends(word) {
            let (Some(from), Some(to)) = (self.find(from)?, self.find(to)?) else {
                return Ok(None);
            };
            if self.base.is_some() {
                return Err(Error::usage(
                    format!("`{word}` already has a base"),
                    "drop `--base`",
                ));
            }
            if self.is_another_branch(&from, &to) {
                return self.between(ScopeKind::Range, &from, to).map(Some);
            }
            return self.latest_work(ScopeKind::Range, &from, to).map(Some);
        }
        let Some(head) = self.find(word)? else {
            return Ok(None);
        };
        let is_branch = self.branches.named(&head.name).is_some();
        let against = if is_branch {
            self.base_or_default()?
        } else {
            self.base.clone()
        };
        match against {
            Some(against) if is_branch => self.between(ScopeKind::Branch, &against, head),
            Some(against) => self.between(ScopeKind::Range, &against, head),
            None => self.one_commit(head),
        }
        .map(Some)
    }

    /// `B ^A…`: a push of B to a remote that has each A. `None` if the words are something else.
    pub fn push(&self, pushed: &str, known: &[String]) -> Result<Option<Target>> {
        let names: Option<Vec<&str>> = known.iter().map(|word| word.strip_prefix('^')).collect();
        let Some(names) = names else { return Ok(None) };
        if self.base.is_some() {
            return Err(Error::usage(
                "a scope with `^` already has a base",
                "drop `--base`",
            ));
        }
        let head = self.required(pushed)?;
        let mut known = Vec::new();
        for name in names.into_iter().filter(|name| !is_null_id(name)) {
            // There may be thousands, and git checks each id when it lists the commits.
            known.push(match ObjectId::parse(name) {
                Some(id) => id,
                None => self.required(name)?.id,
            });
        }
        let sent = self.repo.shared_commits(&head.id, &known)?;

        // The default branch's code is not the pusher's, even if this remote lacks it.
        let mut bases = self
            .repo
            .shared_commits(&head.id, &self.with_remote_defaults(&sent))?;
        let base = if bases.is_empty() {
            None
        } else {
            Some(bases.remove(0))
        };
        let trusted = match (self.known_default(), &base) {
            (Some(default), Some(base)) if self.repo.reaches(&default.tip, &head.id)? => {
                ConfigSource::Commit(base.clone())
            }
            (Some(default), _) => ConfigSource::Commit(default.tip.clone()),
            (None, _) => base
                .clone()
                .map_or(ConfigSource::Nowhere, ConfigSource::Commit),
        };
        let tag = self.repo.annotated_tag(pushed)?;
        Ok(Some(Target {
            kind: ScopeKind::Unpushed,
            label: format!("the push of {}", head.name),
            base,
            head: Head::Commit(head.id),
            trusted,
            increment: Some(Increment {
                merged: bases,
                sent: Some(sent),
                tag,
            }),
        }))
    }

    pub fn pull(&self, pull: &PullEnds) -> Result<Target> {
        let base = self.base.clone().unwrap_or(Named {
            name: pull.base_branch.clone(),
            id: pull.base.clone(),
        });
        self.between(
            ScopeKind::PullRequest,
            &base,
            Named {
                name: format!("pull request {}", pull.number),
                id: pull.head.clone(),
            },
        )
    }

    /// The branch that a scope's word is about.
    pub fn branch_of(&self, word: Option<&str>) -> Option<String> {
        let branch = match word.map(|word| range_ends(word).map_or(word, |[_, to]| to)) {
            None | Some("HEAD" | "uncommitted" | "staged" | "unpushed") => self.branches.current(),
            Some(name) => self
                .branches
                .named(name)
                .or_else(|| self.branches.anywhere(name)),
        };
        branch.map(|branch| branch.plain_name().to_owned())
    }

    /// A patch may already be applied here, so the default branch is safer than `HEAD`.
    pub fn trusted_for_patch(&self) -> Result<ConfigSource> {
        let commit = match self.base_or_default() {
            Ok(Some(base)) => Some(base),
            Ok(None) | Err(_) => self.head()?,
        };
        Ok(commit.map_or(ConfigSource::Nowhere, |commit| {
            ConfigSource::Commit(commit.id)
        }))
    }

    /// The error for a word that names nothing.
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

    /// The index, without what a merge that it concludes brings in.
    fn staged(&self) -> Result<Target> {
        let mut target = self.own_work(ScopeKind::Staged)?;
        let (None, Some(head)) = (&self.base, target.base.clone()) else {
            return Ok(target);
        };
        let current = self.branches.current().map(Branch::plain_name);
        if let Some(default) = self.known_default()
            && current != Some(default.plain_name())
        {
            target.trusted = ConfigSource::CommitOrOwnEdit {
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

    /// The work on a branch since an earlier state of it. That state was written by the same hand,
    /// so the default branch has the say, and what came from the default branch is left out.
    fn latest_work(&self, kind: ScopeKind, since: &Named, head: Named) -> Result<Target> {
        let tip = head.id.clone();
        let mut target = self.between(kind, since, head)?;
        let (Some(default), Some(base)) = (self.known_default(), target.base.clone()) else {
            return Ok(target);
        };
        if default.tip == since.id || self.repo.reaches(&default.tip, &tip)? {
            return Ok(target);
        }
        target.trusted = ConfigSource::Commit(default.tip.clone());

        let known = self.with_remote_defaults(std::slice::from_ref(&base));
        let mut bases = self.repo.shared_commits(&tip, &known)?;
        // A range that starts further down the default branch asks for those commits too.
        let is_asked_for = self.repo.reaches(&default.tip, &since.id)?
            && self
                .repo
                .own_line_start(&tip, &known)?
                .is_some_and(|start| start != base);
        let mut increment = Increment::default();
        if !is_asked_for && !bases.is_empty() && bases != [base] {
            target.label += &format!(", without what came from {}", default.name());
            target.base = Some(bases.remove(0));
            increment.merged = bases;
        }
        target.increment = Some(increment);
        Ok(target)
    }

    /// Whether `from` was named as a branch, and not as the head's own branch on a remote.
    fn is_another_branch(&self, from: &Named, head: &Named) -> bool {
        let branch = self.branches.named(&from.name);
        branch.is_some_and(|branch| !self.branches.ends_at(branch.plain_name(), &head.id))
    }

    /// The default branch, unless it is in doubt.
    fn known_default(&self) -> Option<&Branch> {
        self.branches.default(self.repo).ok().flatten()
    }

    /// `commits`, and the tip of the default branch on each remote.
    fn with_remote_defaults(&self, commits: &[ObjectId]) -> Vec<ObjectId> {
        let mut commits = commits.to_vec();
        if let Some(default) = self.known_default() {
            let branches = self.branches.on_remotes(default.plain_name());
            commits.extend(branches.into_iter().map(|branch| branch.tip.clone()));
        }
        commits
    }

    fn own_work(&self, kind: ScopeKind) -> Result<Target> {
        match (&self.base, self.head()?) {
            (Some(against), Some(head)) => self.own_work_above(kind, against, head),
            (_, head) => Ok(Target {
                kind,
                label: own_work_label(kind).into(),
                base: head.map(|head| head.id),
                head: own_work_head(kind),
                trusted: ConfigSource::WorkTree,
                increment: None,
            }),
        }
    }

    fn own_work_above(&self, kind: ScopeKind, against: &Named, head: Named) -> Result<Target> {
        let base = self.merge_base(against, &head)?;
        let work = own_work_label(kind);
        let (label, trusted) = if base == head.id {
            (work.to_owned(), ConfigSource::WorkTree)
        } else {
            let trusted = ConfigSource::CommitOrOwnEdit {
                base: against.id.clone(),
                head: head.id,
            };
            (
                format!("{} and {work} against {}", head.name, against.name),
                trusted,
            )
        };
        Ok(Target {
            kind,
            label,
            base: Some(base),
            head: own_work_head(kind),
            trusted,
            increment: None,
        })
    }

    fn unpushed(&self) -> Result<Target> {
        let against = match self
            .base
            .clone()
            .or(self.branches.pushed().map(Named::from))
        {
            Some(against) => Some(against),
            None => self
                .branches
                .default(self.repo)?
                .filter(|branch| branch.is_remote())
                .map(Named::from),
        };
        match (against, self.head()?) {
            (Some(against), Some(head)) if self.base.is_some() => {
                self.between(ScopeKind::Unpushed, &against, head)
            }
            (Some(against), Some(head)) => self.latest_work(ScopeKind::Unpushed, &against, head),
            (_, None) => Err(Error::usage(
                "this branch has no commit yet",
                "review `uncommitted` instead",
            )),
            (None, _) => Err(Error::usage(
                "there is no remote-tracking branch, so nothing counts as pushed",
                "push or fetch once, or pass `--base REV`",
            )),
        }
    }

    fn between(&self, kind: ScopeKind, against: &Named, head: Named) -> Result<Target> {
        Ok(Target {
            kind,
            label: format!("{} against {}", head.name, against.name),
            base: Some(self.merge_base(against, &head)?),
            head: Head::Commit(head.id),
            trusted: ConfigSource::Commit(against.id.clone()),
            increment: None,
        })
    }

    fn one_commit(&self, commit: Named) -> Result<Target> {
        let base = self.repo.first_parent(&commit.id)?;
        Ok(Target {
            kind: ScopeKind::Commit,
            label: format!("commit {}", commit.name),
            trusted: base
                .clone()
                .map_or(ConfigSource::Nowhere, ConfigSource::Commit),
            base,
            head: Head::Commit(commit.id),
            increment: None,
        })
    }

    fn merge_base(&self, against: &Named, head: &Named) -> Result<ObjectId> {
        self.repo.merge_base(&against.id, &head.id)?.ok_or_else(|| {
            let cause = format!("{} and {} have no merge base", against.name, head.name);
            if self.repo.is_shallow {
                return Error::usage(
                    format!("{cause}, because this clone is shallow"),
                    SHALLOW_HELP,
                );
            }
            Error::usage(cause, "pass `--base` a revision from the same history")
        })
    }

    fn base_or_default(&self) -> Result<Option<Named>> {
        match &self.base {
            Some(base) => Ok(Some(base.clone())),
            None => Ok(self.branches.default(self.repo)?.map(Named::from)),
        }
    }

    fn head(&self) -> Result<Option<Named>> {
        match self.branches.current() {
            Some(branch) => Ok(Some(branch.into())),
            None => self.find("HEAD"),
        }
    }

    fn required(&self, name: &str) -> Result<Named> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    fn find(&self, name: &str) -> Result<Option<Named>> {
        let Some(branch) = self.branches.named(name).filter(|_| name != "HEAD") else {
            let commit = self.repo.commit(name)?.map(|id| Named {
                name: name.to_owned(),
                id,
            });
            // A fresh clone has most branches only as `origin/NAME`.
            let tracked = || {
                self.branches
                    .anywhere(name)
                    .filter(|_| name != "HEAD")
                    .map(Named::from)
            };
            return Ok(commit.or_else(tracked));
        };
        // Git would silently take the tag, which anyone who can push may have planted.
        if self.branches.is_tag(name) && !name.starts_with("refs/") {
            let kind = if branch.is_remote() {
                "remotes"
            } else {
                "heads"
            };
            let help = format!("say which: `refs/{kind}/{name}` or `refs/tags/{name}`");
            return Err(Error::usage(
                format!("`{name}` is both a branch and a tag"),
                help,
            ));
        }
        Ok(Some(branch.into()))
    }
}

fn range_ends(word: &str) -> Option<[&str; 2]> {
    let (from, to) = word
        .split_once("...")
        .or(word.split_once(".."))
        .filter(|_| word != "..")?;
    Some([from, to].map(|end| if end.is_empty() { "HEAD" } else { end }))
}

/// The id of zeros that git gives a hook for a ref that does not exist.
fn is_null_id(name: &str) -> bool {
    ObjectId::parse(name).is_some() && name.bytes().all(|byte| byte == b'0')
}

fn own_work_label(kind: ScopeKind) -> &'static str {
    if kind == ScopeKind::Staged {
        "staged work"
    } else {
        "uncommitted work"
    }
}

fn own_work_head(kind: ScopeKind) -> Head {
    if kind == ScopeKind::Staged {
        Head::Index
    } else {
        Head::WorkTree
    }
}
