//! Finds the repository and answers questions about its commits.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;

use super::command::{Git, failure};
use crate::code::error::{Error, Result};
use crate::process::{Cancel, platform};

pub(super) const SHALLOW_HELP: &str = "fetch the history with `git fetch --unshallow origin \
    '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with `fetch-depth: 0`";

/// A full object id. Only these are passed to git as revisions, so no name can act as an option.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObjectId(String);

impl ObjectId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_id =
            matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of its hash function, as `git init` takes it.
    pub(super) fn object_format(&self) -> &'static str {
        if self.0.len() == 64 { "sha256" } else { "sha1" }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A git repository, opened for reading.
#[derive(Debug)]
pub struct Repo {
    pub(super) git: Git,
    /// `None` for a bare repository.
    pub(super) root: Option<PathBuf>,
    /// Shared by linked work trees. `None` for a repository of our own making.
    pub common_dir: Option<PathBuf>,
    /// This work tree's own.
    git_dir: PathBuf,
    pub(super) index: PathBuf,
    pub(super) objects: PathBuf,
    pub(super) is_shallow: bool,
    pub(super) empty_tree: ObjectId,
    /// Folders that `git` points into, removed with the `Repo`.
    pub(super) scratch: Vec<TempDir>,
    /// The keys of the configuration that define filters, once they have been asked for.
    pub(super) filter_keys: OnceLock<Vec<String>>,
}

impl Repo {
    /// Finds the repository around `folder`, or the one that the environment names, as in a hook.
    pub fn discover(folder: Option<&Path>, cancel: &Cancel) -> Result<Option<Self>> {
        let git = match folder {
            Some(folder) => Git::new(folder, cancel).without_locators(),
            None => Git::new(Path::new("."), cancel),
        };
        Self::open(git)
    }

    /// An empty, temporary repository around a plain folder, so that it can be read like any other.
    pub(super) fn around(folder: &Path, cancel: &Cancel) -> Result<Self> {
        let scratch = scratch_folder()?;
        let git = Git::new(folder, cancel).without_locators();
        git.call("init --quiet --bare --template=")
            .arg(scratch.path())
            .bytes()?;
        let git = git
            .with("GIT_DIR", scratch.path())
            .with("GIT_WORK_TREE", folder);
        let mut repo = Self::open(git)?.ok_or_else(|| failure("init", "it made no repository"))?;
        repo.scratch.push(scratch);
        repo.common_dir = None;
        Ok(repo)
    }

    /// The same repository, for another snapshot. It must not outlive this one.
    pub(super) fn reopened(&self) -> Result<Self> {
        let git = self.git.clone().with("GIT_INDEX_FILE", &self.index);
        Self::open(git)?.ok_or_else(|| failure("rev-parse", "the repository is gone"))
    }

    fn open(git: Git) -> Result<Option<Self>> {
        let questions = "rev-parse --path-format=absolute --git-dir --git-common-dir --git-path index --git-path \
            objects --is-shallow-repository --show-object-format --show-toplevel";
        // Without a work tree git fails on the last question, having answered the others.
        let (output, exit) = git.call(questions).outcome()?;
        let answers: Vec<&[u8]> = output
            .trim_ascii_end()
            .split(|&byte| byte == b'\n')
            .collect();
        let [
            git_dir,
            common_dir,
            index,
            objects,
            shallow,
            format,
            ref root @ ..,
        ] = answers[..]
        else {
            let outside = exit.stderr.contains("not a git repository (or any");
            return if outside {
                Ok(None)
            } else {
                Err(failure("rev-parse", &exit.stderr))
            };
        };
        let git_dir = platform::path_of(git_dir);
        if !git_dir.is_absolute() {
            return Err(Error::usage(
                "this git is too old",
                "install git 2.31 or later",
            ));
        }
        let (index, objects) = (platform::path_of(index), platform::path_of(objects));
        let root = root.first().map(|root| platform::path_of(root));
        if root.is_none() {
            refuse_embedded(&git, &git_dir)?;
        }
        let git = git
            .without_locators()
            .with("GIT_DIR", &git_dir)
            .with("GIT_OBJECT_DIRECTORY", &objects);
        let git = match &root {
            Some(root) => git.with("GIT_WORK_TREE", root).in_folder(root),
            None => git.in_folder(&git_dir),
        };
        let empty_tree = ObjectId(match format {
            b"sha256" => "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321".into(),
            _ => "4b825dc642cb6eb9a060e54bf8d69288fbee4904".into(),
        });
        let is_shallow = shallow == b"true";
        Ok(Some(Self {
            git,
            root,
            common_dir: Some(platform::path_of(common_dir)),
            git_dir,
            index,
            objects,
            is_shallow,
            empty_tree,
            scratch: Vec::new(),
            filter_keys: OnceLock::new(),
        }))
    }

    pub fn own_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<Option<ObjectId>> {
        let call = self.git.call("rev-parse --verify --quiet --end-of-options");
        // `:/text` would take the suffix as part of its text, and always names a commit.
        let suffix = if revision.starts_with(":/") {
            ""
        } else {
            "^{commit}"
        };
        let (output, _) = call.arg(format!("{revision}{suffix}")).outcome()?;
        Ok(ObjectId::parse(String::from_utf8_lossy(&output).trim()))
    }

    /// Read from the commit itself: at the edge of a shallow clone, git pretends there is none.
    pub(super) fn first_parent(&self, commit: &ObjectId) -> Result<Option<ObjectId>> {
        let text = self
            .git
            .call("cat-file commit")
            .arg(commit.as_str())
            .line()?;
        let parent = text
            .lines()
            .nth(1)
            .and_then(|line| ObjectId::parse(line.strip_prefix("parent ")?));
        match parent {
            Some(parent) if self.is_shallow && self.commit(parent.as_str())?.is_none() => {
                let cause = format!("this clone is shallow, and lacks the parent of {commit}");
                Err(Error::usage(cause, SHALLOW_HELP))
            }
            parent => Ok(parent),
        }
    }

    pub(super) fn merge_base(&self, one: &ObjectId, other: &ObjectId) -> Result<Option<ObjectId>> {
        if one == other {
            return Ok(Some(one.clone()));
        }
        let answer = self
            .git
            .call("merge-base")
            .args([one.as_str(), other.as_str()])
            .answer()?;
        Ok(answer.as_deref().and_then(ObjectId::parse))
    }

    pub fn work_tree(&self) -> Result<&Path> {
        self.root.as_deref().ok_or_else(|| {
            Error::usage(
                "this repository has no work tree",
                "name a branch, a range or a commit",
            )
        })
    }
}

/// A change can carry a bare repository in a subfolder, and with it a configuration of its own.
fn refuse_embedded(git: &Git, git_dir: &Path) -> Result<()> {
    let Some(parent) = git_dir.parent() else {
        return Ok(());
    };
    let outer = git.clone().without_locators().in_folder(parent);
    let (tracked, _) = outer
        .call("--literal-pathspecs ls-files --")
        .arg(git_dir.join("HEAD"))
        .outcome()?;
    if tracked.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "{} is a bare repository committed inside another",
        git_dir.display()
    );
    Err(Error::usage(cause, "run from the outer repository"))
}

pub(super) fn scratch_folder() -> Result<TempDir> {
    crate::process::platform::private_folder().map_err(scratch_error)
}

pub(super) fn scratch_error(error: std::io::Error) -> Error {
    Error::usage(
        format!("cannot use a temporary folder: {error}"),
        "set TMPDIR to a writable folder",
    )
}
