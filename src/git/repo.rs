//! Finds the repository and answers questions about its commits.
//!
//! Once a repository is found, every call names its folders outright. So git cannot be led to
//! another one by the environment, or by a `.git` that the change holds.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempDir;

use super::command::{Git, failure};
use super::object_id::ObjectId;
use crate::code::error::{Error, Result};
use crate::process::{Cancel, platform};

/// The next step for a user whose clone lacks the history that a scope needs.
pub(super) const SHALLOW_HELP: &str = "fetch the history with `git fetch --unshallow origin \
    '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with `fetch-depth: 0`";

/// A git repository, opened for reading.
#[derive(Debug)]
pub struct Repo {
    pub(super) git: Git,
    /// The top of the work tree, or `None` for a bare repository.
    pub(super) root: Option<PathBuf>,
    /// The git directory that linked work trees share, or `None` for a repository of our own making.
    pub common_dir: Option<PathBuf>,
    /// The git directory of this work tree alone.
    git_dir: PathBuf,
    /// The user's index file, which is only ever read.
    pub(super) index: PathBuf,
    /// The folder that new objects would be written to.
    pub(super) objects: PathBuf,
    pub(super) is_shallow: bool,
    pub(super) empty_tree: ObjectId,
    /// The temporary folders that `git` points into. They are removed with the `Repo`.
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

    /// The same repository, for another snapshot. It must not outlive this one.
    pub(super) fn reopened(&self) -> Result<Self> {
        Self::open(self.git_with_index())?
            .ok_or_else(|| failure("rev-parse", "the repository is gone"))
    }

    /// Opens the repository that `git` finds, or returns `None` if it is in none.
    pub(super) fn open(git: Git) -> Result<Option<Self>> {
        let questions = "rev-parse --path-format=absolute --git-dir --git-common-dir \
            --git-path index --git-path objects --is-shallow-repository --show-object-format \
            --show-toplevel";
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
            if exit.stderr.contains("not a git repository (or any") {
                return Ok(None);
            }
            return Err(failure("rev-parse", &exit.stderr));
        };
        let git_dir = platform::path_of(git_dir);
        // An older git does not know `--path-format`, and prints it back.
        if !git_dir.is_absolute() {
            return Err(Error::system(
                "this git is too old",
                "install git 2.31 or later",
            ));
        }
        let objects = platform::path_of(objects);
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
        Ok(Some(Self {
            git,
            root,
            common_dir: Some(platform::path_of(common_dir)),
            git_dir,
            index: platform::path_of(index),
            objects,
            is_shallow: shallow == b"true",
            empty_tree: ObjectId::empty_tree(format),
            scratch: Vec::new(),
            filter_keys: OnceLock::new(),
        }))
    }

    /// The git directory of this work tree, which other linked work trees do not share.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The top of the work tree. Fails in a bare repository.
    pub fn work_tree(&self) -> Result<&Path> {
        let help = "name a branch, a range or a commit";
        let root = self.root.as_deref();
        root.ok_or_else(|| Error::usage("this repository has no work tree", help))
    }

    /// A git that reads the index in force, which in a hook may not be the usual one.
    pub(super) fn git_with_index(&self) -> Git {
        self.git.clone().with("GIT_INDEX_FILE", &self.index)
    }

    /// The commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<Option<ObjectId>> {
        // `:/text` would take a suffix as part of its text, and always names a commit.
        if revision.starts_with(":/") {
            self.object(revision)
        } else {
            self.object(&format!("{revision}^{{commit}}"))
        }
    }

    /// The annotated tag that a revision names, if it names one.
    pub(super) fn annotated_tag(&self, revision: &str) -> Result<Option<ObjectId>> {
        self.object(&format!("{revision}^{{tag}}"))
    }

    /// Turns a name from outside into an id.
    fn object(&self, revision: &str) -> Result<Option<ObjectId>> {
        let call = self.git.call("rev-parse --verify --quiet --end-of-options");
        let (output, _) = call.arg(revision).outcome()?;
        Ok(ObjectId::parse(String::from_utf8_lossy(&output).trim()))
    }

    /// A commit's first parent. It is read from the commit itself, since at the edge of a shallow
    /// clone git pretends that there is none.
    pub(super) fn first_parent(&self, commit: &ObjectId) -> Result<Option<ObjectId>> {
        let text = self
            .git
            .call("cat-file commit")
            .arg(commit.as_str())
            .text()?;
        // The first line names the tree, and the parents follow.
        let second_line = text.lines().nth(1).unwrap_or_default();
        let Some(parent) = second_line
            .strip_prefix("parent ")
            .and_then(ObjectId::parse)
        else {
            return Ok(None);
        };
        if self.is_shallow && self.commit(parent.as_str())?.is_none() {
            let cause = format!("this clone is shallow, and lacks the parent of {commit}");
            return Err(Error::usage(cause, SHALLOW_HELP));
        }
        Ok(Some(parent))
    }

    /// The best common ancestor of two commits, if they have one.
    pub(super) fn merge_base(&self, one: &ObjectId, other: &ObjectId) -> Result<Option<ObjectId>> {
        if one == other {
            return Ok(Some(one.clone()));
        }
        let call = self.git.call("merge-base");
        let answer = call.args([one.as_str(), other.as_str()]).answer()?;
        Ok(answer.as_deref().and_then(ObjectId::parse))
    }
}

/// Fails if a bare repository is committed inside another. A change can carry one in a subfolder,
/// and with it a configuration of its own.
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
