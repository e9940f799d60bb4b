//! Keeps every call inside the repository that the server was started for.
//!
//! A path is resolved as the system would resolve it, and must then lie in the work tree and outside
//! git's own folder. A pull request's URL must belong to one of the repository's remotes. Paths are
//! checked before they are read, so a link that is changed in between is not noticed.

use std::path::{Component, Path, PathBuf};

use crate::code::error::{Error, Result};
use crate::forge::{ForgeChoice, PullAddress, PullReference};
use crate::git::Repo;
use crate::http::variable;
use crate::process::Cancel;
use crate::pull_request::require_clone;
use crate::store::{Saving, Store};

/// The repository that a server serves.
pub(super) struct RepositoryBounds {
    /// The folder that a caller's paths count from.
    start: PathBuf,
    /// The top of the work tree.
    root: PathBuf,
    /// Git's folder for this work tree. A linked work tree has one of its own.
    git_dir: PathBuf,
}

impl RepositoryBounds {
    /// The bounds of the work tree that holds `start`. Fails if there is none.
    pub fn new(start: &Path, cancel: &Cancel) -> Result<Self> {
        if let Some(repo) = Repo::discover(Some(start), cancel)?
            && let Ok(root) = repo.work_tree()
        {
            return Ok(Self {
                start: start.to_owned(),
                root: resolve_links(root),
                git_dir: resolve_links(repo.git_dir()),
            });
        }
        let start = start.display();
        Err(Error::usage(
            format!("{start} is not in the work tree of a git repository"),
            "start the server in one, or name one with `-C DIR`",
        ))
    }

    /// The store that holds this work tree's jobs.
    pub fn store(&self) -> Store {
        Store::new(&self.git_dir, Saving::On)
    }

    /// Where a caller's path leads, or an error if that is out of bounds. It need not exist, and a
    /// refusal does not tell whether it does.
    pub fn resolve_path(&self, typed: &str) -> Result<PathBuf> {
        if typed.is_empty() {
            return Err(self.refusal("an empty string names nothing".into()));
        }
        let path = resolve_links(&self.start.join(typed));
        let Ok(below_root) = path.strip_prefix(&self.root) else {
            let cause = format!("`{typed}` is outside the repository that this server serves");
            return Err(self.refusal(cause));
        };
        let has_dot_git = below_root
            .iter()
            .any(|name| name.eq_ignore_ascii_case(".git"));
        if has_dot_git || path.starts_with(&self.git_dir) {
            return Err(self.refusal(format!("`{typed}` is outside the work tree: it is git's")));
        }
        Ok(path)
    }

    /// Checks one word of a scope. No revision's name leads out as a path, so each is checked as one.
    pub fn check_scope_word(&self, word: &str, forge: &ForgeChoice, cancel: &Cancel) -> Result<()> {
        self.resolve_path(word)?;
        let Some(pull) = PullReference::parse(word) else {
            return Ok(());
        };
        let is_only_a_number = pull == PullReference::number(pull.number);
        if is_only_a_number || self.is_own_pull(&pull, forge, cancel)? {
            return Ok(());
        }
        Err(Error::usage(
            "that pull request is outside the repository that this server serves",
            "name one that belongs to a remote of this repository",
        ))
    }

    /// Whether a pull request's URL leads only where its number alone could have led.
    fn is_own_pull(
        &self,
        url: &PullReference,
        forge: &ForgeChoice,
        cancel: &Cancel,
    ) -> Result<bool> {
        let remotes = require_clone(Some(&self.start), cancel)?.remotes()?;
        let addresses = |reference: &PullReference, choice: &ForgeChoice| {
            PullAddress::candidates(reference, choice, &remotes, &variable).unwrap_or_default()
        };
        let Some(named) = addresses(url, forge).into_iter().next() else {
            return Ok(false);
        };
        if named.remote.is_none() {
            return Ok(false);
        }
        let same_kind = ForgeChoice {
            kind: Some(named.kind),
            ..forge.clone()
        };
        let by_number = addresses(&PullReference::number(url.number), &same_kind);
        Ok(by_number.iter().any(|own| is_same_project(own, &named)))
    }

    fn refusal(&self, cause: String) -> Error {
        let help = format!("name something under {}", self.root.display());
        Error::usage(cause, help)
    }
}

fn is_same_project(one: &PullAddress, other: &PullAddress) -> bool {
    one.api_url == other.api_url && one.project.eq_ignore_ascii_case(&other.project)
}

/// Resolves every `..` and link in an absolute path, step by step, as far as the path exists.
fn resolve_links(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
