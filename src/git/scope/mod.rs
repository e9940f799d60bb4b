//! Turns the user's words into pinned commits.

mod ancestry;
mod frozen;
mod merged;
mod paths;
mod revisions;
mod whole;

pub use self::frozen::{FrozenScope, ScopeMode};

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::revisions::{Increment, Revisions, Target};
use super::config_source::ConfigSource;
use super::filters::FilteredFiles;
use super::head::Index;
use super::limits::SizeLimits;
use super::pull::PullEnds;
use super::repo::{ObjectId, Repo};
use super::snapshot::{Selection, Snapshot};
use crate::code::change::{Scope, ScopeKind, Version};
use crate::code::error::{Error, Result};
use crate::process::Cancel;

/// What the user asked to have reviewed.
#[derive(Debug, Clone, Default)]
pub struct ScopeRequest {
    /// `-C`: where to start, if not in the current folder.
    pub folder: Option<PathBuf>,
    pub words: Vec<String>,
    pub base: Option<String>,
    /// What follows `--`.
    pub paths: Vec<String>,
    /// Files and folders that this run writes or imports, which are never reviewed.
    pub outputs: Vec<PathBuf>,
    /// The pull request that the words stand for, once it is fetched.
    pub pull: Option<PullEnds>,
    pub footing: ScopeMode,
}

/// A scope whose commits are known, but whose uncommitted work has not been read: how much of
/// that to read is for the trusted configuration to say.
#[derive(Debug)]
pub struct Resolved {
    pub repo: Repo,
    target: Target,
    branch: Option<String>,
    selection: Selection,
    pathspecs: Vec<String>,
}

/// Two trees that can no longer move.
#[derive(Debug)]
pub struct PinnedTrees {
    pub repo: Repo,
    pub scope: Scope,
    pub trusted: ConfigSource,
    pub(super) base: Option<ObjectId>,
    /// What the head is compared with: the base, and with it whatever was merged in from others.
    pub(super) before: Option<ObjectId>,
    /// Where the search of commits for secrets stops. It is `before`, except on a push to a remote
    /// that lacks some of that.
    pub(super) sent: Option<ObjectId>,
    /// The annotated tag that is being pushed.
    pub(super) tag: Option<ObjectId>,
    /// Whether the base is an earlier state of the head's branch, and not where settings come from.
    pub(super) is_on_own_branch: bool,
    /// The head commit, or the snapshot.
    pub(super) tree: ObjectId,
    pub(super) held_back: Vec<Version>,
    pub(super) filtered: FilteredFiles,
    pub(super) pathspecs: Vec<String>,
    pub(super) max_file_bytes: u64,
    /// The head's listing, or why git could not give it.
    pub(super) index: OnceLock<std::result::Result<Index, String>>,
    pub(super) selection: Selection,
    limits: SizeLimits,
    /// What [`Self::whole_work_tree`] pinned, or why it could not.
    whole: OnceLock<std::result::Result<Box<Self>, String>>,
}

impl PinnedTrees {
    /// Whether a snapshot holds nothing but what is committed.
    pub fn is_committed(&self) -> bool {
        let found = self
            .repo
            .git
            .call("rev-parse --verify --quiet HEAD^{tree}")
            .outcome();
        let is_same = found.is_ok_and(|(id, _)| id.trim_ascii() == self.tree.as_str().as_bytes());
        is_same && self.held_back.is_empty()
    }

    /// Where to learn what is generated or vendored. Uncommitted work has no say in that, even
    /// where its settings count, unless there is no base because files are read whole.
    pub fn base_authority(&self) -> ConfigSource {
        match &self.trusted {
            ConfigSource::CommitOrOwnEdit { base, .. } => ConfigSource::Commit(base.clone()),
            ConfigSource::WorkTree if self.scope.kind != ScopeKind::Paths => self
                .base
                .clone()
                .map_or(ConfigSource::Nowhere, ConfigSource::Commit),
            other => other.clone(),
        }
    }

    /// The filtered files that were left out because their size is as it was.
    pub fn presumed_unchanged(&self) -> &[String] {
        &self.filtered.presumed_unchanged
    }
}

/// The state under review.
#[derive(Debug)]
enum Head {
    Commit(ObjectId),
    Index,
    WorkTree,
}

impl ScopeRequest {
    /// The folder that relative paths start from, without symlinks.
    pub fn start(&self) -> Result<PathBuf> {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        let help = "give `-C` a folder that exists";
        match folder.canonicalize() {
            Ok(start) if start.is_dir() => Ok(start),
            Ok(_) => Err(Error::usage(
                format!("{} is not a folder", folder.display()),
                help,
            )),
            Err(error) => Err(Error::usage(
                format!("cannot open {}: {error}", folder.display()),
                help,
            )),
        }
    }

    pub fn resolve(&self, cancel: &Cancel) -> Result<Resolved> {
        let start = self.start()?;
        let mut resolved = match (
            Repo::discover(self.folder.as_deref(), cancel)?,
            &self.footing,
        ) {
            (Some(repo), ScopeMode::Fixed(anchorage)) => {
                let selection = self.selection(&repo);
                return anchorage.resolve(repo, selection);
            }
            (repo, _) => self.read_words(repo, start, cancel)?,
        };
        if matches!(self.footing, ScopeMode::Committed) {
            resolved.distrust_work_tree()?;
        }
        Ok(resolved)
    }

    fn read_words(&self, repo: Option<Repo>, start: PathBuf, cancel: &Cancel) -> Result<Resolved> {
        let named: Vec<PathBuf> = self.words.iter().map(|word| start.join(word)).collect();
        let missing = self
            .words
            .iter()
            .zip(&named)
            .find(|(_, path)| path.symlink_metadata().is_err());

        let Some(repo) = repo else {
            if self.words.is_empty() || missing.is_some() {
                let help =
                    "run inside a repository, or name files that exist, or pass `--diff FILE`";
                return Err(Error::usage(
                    format!("{} is not in a git repository", start.display()),
                    help,
                ));
            }
            let root = paths::common_folder(&start, &named);
            let repo = match Repo::discover(Some(&root), cancel)? {
                Some(repo) => repo,
                None => Repo::around(&root, cancel)?,
            };
            return self.whole_files(repo, &start, &named);
        };
        let revisions = Revisions::new(&repo, self.base.as_deref())?;
        let target = match &self.words[..] {
            _ if let Some(pull) = &self.pull => Some(revisions.pull(pull)?),
            [] => Some(revisions.working()?),
            [word] => revisions.target(word)?,
            [pushed, known @ ..] => revisions.push(pushed, known)?,
        };
        match (target, missing) {
            (Some(mut target), _) => {
                paths::check_known(&repo, &start, &self.paths, &target.commits())?;
                if !self.paths.is_empty() {
                    target.label += &format!(", narrowed to {}", self.paths.join(" "));
                }
                let pathspecs = paths::pathspecs(&repo, &start, &self.paths)?;
                let selection = Selection {
                    within: pathspecs.clone(),
                    ..self.selection(&repo)
                };
                let branch = self
                    .pull
                    .as_ref()
                    .map(|pull| pull.branch.clone())
                    .or_else(|| revisions.branch_of(self.words.first().map(String::as_str)));
                Ok(Resolved {
                    repo,
                    target,
                    branch,
                    selection,
                    pathspecs,
                })
            }
            (None, Some((word, _))) if self.words.len() == 1 => Err(revisions.unknown(word)),
            (None, Some((word, _))) => Err(Error::usage(
                format!("`{word}` is not a file or folder, and only those can be listed together"),
                "compare two revisions with `A..B`; limit a scope to some paths with `SCOPE -- PATH…`",
            )),
            (None, None) => self.whole_files(repo, &start, &named),
        }
    }

    /// For a patch: the repository it is read in, if any, and the commit to trust there.
    pub fn surroundings(&self, cancel: &Cancel) -> Result<Option<(Repo, ConfigSource)>> {
        self.start()?;
        let Some(repo) = Repo::discover(self.folder.as_deref(), cancel)? else {
            return Ok(None);
        };
        let trusted = Revisions::new(&repo, self.base.as_deref())?.trusted_for_patch()?;
        Ok(Some((repo, trusted)))
    }

    fn whole_files(&self, repo: Repo, start: &Path, named: &[PathBuf]) -> Result<Resolved> {
        if self.base.is_some() || !self.paths.is_empty() {
            let help = "to review what changed in some files, write `--base REV -- PATH…`";
            return Err(Error::usage(
                "named files are read whole, so `--base` and `--` do not apply",
                help,
            ));
        }
        let root = repo.work_tree()?;
        let inside = named
            .iter()
            .map(|path| paths::inside(root, start, path))
            .collect::<Result<Vec<_>>>()?;
        let pathspecs: Vec<String> = inside.iter().map(|path| paths::literal(path)).collect();
        let is_file = |path: &PathBuf| {
            root.join(path)
                .symlink_metadata()
                .is_ok_and(|found| !found.is_dir())
        };
        let named = inside.into_iter().filter(is_file).collect();
        let selection = Selection {
            within: pathspecs.clone(),
            named,
            ..self.selection(&repo)
        };
        let target = Target {
            kind: ScopeKind::Paths,
            label: format!("{}, read whole", self.words.join(", ")),
            base: None,
            head: Head::WorkTree,
            trusted: ConfigSource::WorkTree,
            increment: None,
        };
        Ok(Resolved {
            repo,
            target,
            branch: None,
            selection,
            pathspecs,
        })
    }

    fn selection(&self, repo: &Repo) -> Selection {
        let inside = |path: &PathBuf| {
            let (root, path) = (repo.root.as_deref()?, std::path::absolute(path).ok()?);
            paths::inside(root, root, &path)
                .ok()
                .filter(|path| !path.as_os_str().is_empty())
        };
        Selection {
            left_out: self.outputs.iter().filter_map(inside).collect(),
            ..Selection::default()
        }
    }
}

impl Resolved {
    /// Leaves more of our own files out of the snapshot. Paths are from the root.
    pub fn leave_out(&mut self, paths: &[String]) {
        self.selection
            .left_out
            .extend(paths.iter().map(PathBuf::from));
    }

    pub fn trusted(&self) -> &ConfigSource {
        &self.target.trusted
    }

    /// Takes the snapshot, if the scope needs one.
    pub fn pin(self, limits: SizeLimits) -> Result<PinnedTrees> {
        let Self {
            mut repo,
            branch,
            target:
                Target {
                    kind,
                    label,
                    base,
                    head,
                    trusted,
                    increment,
                },
            selection,
            pathspecs,
        } = self;
        let is_on_own_branch = increment.is_some();
        let Increment { merged, sent, tag } = increment.unwrap_or_default();
        let bases: Vec<ObjectId> = base.iter().cloned().chain(merged).collect();
        let before = repo.merge_all(&bases, limits.file_bytes)?;
        let sent = match sent {
            Some(sent) if sent != bases => repo.merge_all(&sent, limits.file_bytes)?,
            _ => before.clone(),
        };
        let Snapshot {
            tree,
            held_back,
            filtered,
        } = match &head {
            Head::Commit(commit) => Snapshot::of_tree(commit.clone()),
            Head::Index => repo.snapshot_index()?,
            Head::WorkTree => repo.snapshot_work_tree(&selection, base.as_ref(), limits)?,
        };
        let (head, snapshot) = match head {
            Head::Commit(commit) => (Some(commit.to_string()), None),
            Head::Index | Head::WorkTree => (None, Some(tree.to_string())),
        };
        let scope = Scope {
            kind,
            label,
            branch,
            base: base.as_ref().map(ObjectId::to_string),
            head,
            snapshot,
        };
        Ok(PinnedTrees {
            repo,
            scope,
            trusted,
            base,
            before,
            sent,
            tag,
            is_on_own_branch,
            tree,
            held_back,
            filtered,
            pathspecs,
            max_file_bytes: limits.file_bytes,
            index: OnceLock::new(),
            selection,
            limits,
            whole: OnceLock::new(),
        })
    }
}
