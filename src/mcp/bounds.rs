//! Keeps every call inside the repository that the server was started for.

use std::path::{Component, Path, PathBuf};

use crate::code::error::{Error, Result};
use crate::forge::{ForgeChoice, PullAddress, PullReference};
use crate::git::Repo;
use crate::http::variable;
use crate::process::Cancel;
use crate::pull_request::repository;
use crate::store::{Saving, Store};

pub(super) struct Bounds {
    start: PathBuf,
    root: PathBuf,
    /// A linked work tree has one of its own.
    git_dir: PathBuf,
}

impl Bounds {
    pub fn around(start: &Path, cancel: &Cancel) -> Result<Self> {
        let outside = || {
            Error::usage(
                format!(
                    "{} is not in the work tree of a git repository",
                    start.display()
                ),
                "start the server in one, or name one with `-C DIR`",
            )
        };
        let repo = Repo::discover(Some(start), cancel)?.ok_or_else(outside)?;
        let root = repo.work_tree().map_err(|_| outside())?;
        Ok(Self {
            start: start.to_owned(),
            root: located(root),
            git_dir: located(repo.git_dir()),
        })
    }

    pub fn store(&self) -> Store {
        Store::new(&self.git_dir, Saving::On)
    }

    /// Where a path leads, with every `..` and symlink resolved. It need not exist, and a refusal
    /// does not tell whether it does.
    pub fn path(&self, typed: &str) -> Result<PathBuf> {
        let place = located(&self.start.join(typed));
        let is_gits = |below: &Path| {
            below.iter().any(|name| name.eq_ignore_ascii_case(".git"))
                || place.starts_with(&self.git_dir)
        };
        let cause = match place.strip_prefix(&self.root) {
            _ if typed.is_empty() => "an empty string names nothing".to_owned(),
            Err(_) => format!("`{typed}` is outside the repository that this server serves"),
            Ok(below) if is_gits(below) => {
                format!("`{typed}` is outside the work tree: it is git's")
            }
            Ok(_) => return Ok(place),
        };
        Err(Error::usage(
            cause,
            format!("name something under {}", self.root.display()),
        ))
    }

    /// A word of a scope. No revision's name leads out as a path, so each is checked as one.
    pub fn word(&self, word: &str, forge: &ForgeChoice, cancel: &Cancel) -> Result<()> {
        self.path(word)?;
        match PullReference::parse(word) {
            Some(url) if url != PullReference::number(url.number) => self.pull(&url, forge, cancel),
            _ => Ok(()),
        }
    }

    /// A URL may lead only where its number alone could have led.
    fn pull(&self, url: &PullReference, forge: &ForgeChoice, cancel: &Cancel) -> Result<()> {
        let remotes = repository(Some(&self.start), cancel)?.remotes()?;
        let find = |reference: &PullReference, choice: &ForgeChoice| {
            PullAddress::candidates(reference, choice, &remotes, &variable).unwrap_or_default()
        };
        let is_ours = |named: &PullAddress| {
            let choice = ForgeChoice {
                kind: Some(named.kind),
                ..forge.clone()
            };
            named.remote.is_some()
                && find(&PullReference::number(url.number), &choice)
                    .iter()
                    .any(|own| {
                        own.api_url == named.api_url
                            && own.project.eq_ignore_ascii_case(&named.project)
                    })
        };
        match find(url, forge).first() {
            Some(named) if is_ours(named) => Ok(()),
            _ => Err(Error::usage(
                "that pull request is outside the repository that this server serves",
                "name one that belongs to a remote of this repository",
            )),
        }
    }
}

/// Resolves an absolute path step by step, as the system would, as far as it exists.
fn located(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
            place = place.canonicalize().unwrap_or(place);
        }
    }
    place
}
