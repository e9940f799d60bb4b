//! What the user asked to have reviewed, and the step that resolves it to commits.
//!
//! Words are read as revisions first. Only if they are none are they taken as files and folders,
//! which are read whole.

use std::path::{Path, PathBuf};

use super::frozen::FrozenScope;
use super::paths;
use super::resolved::ResolvedScope;
use super::revisions::Revisions;
use super::target::{ScopeHead, ScopeTarget};
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::git::config_source::ConfigSource;
use crate::git::pull::PullEnds;
use crate::git::repo::Repo;
use crate::git::snapshot::WorkSelection;
use crate::process::Cancel;

/// What the user asked to have reviewed.
#[derive(Debug, Clone, Default)]
pub struct ScopeRequest {
    /// The folder of `-C`, to start in instead of the current one.
    pub folder: Option<PathBuf>,
    /// The scope as it was typed: a keyword, revisions or paths.
    pub words: Vec<String>,
    /// The revision of `--base`.
    pub base: Option<String>,
    /// The paths after `--`, which narrow the scope.
    pub paths: Vec<String>,
    /// Files and folders that this run writes or imports, which are never reviewed.
    pub outputs: Vec<PathBuf>,
    /// The pull request that the words stand for, once it is fetched.
    pub pull: Option<PullEnds>,
    /// Which settings count, and whether the scope may move.
    pub mode: ScopeMode,
}

/// Where a review takes its settings from, and whether its scope may move.
#[derive(Debug, Clone, Default)]
pub enum ScopeMode {
    /// The user's own uncommitted edits to the settings count.
    #[default]
    Own,
    /// Only committed settings count, as an agent may have written the rest.
    Committed,
    /// The work tree against fixed commits. The scope's words are not read again.
    Fixed(FrozenScope),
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

    /// Finds the repository and the commits that the request means.
    pub fn resolve(&self, cancel: &Cancel) -> Result<ResolvedScope> {
        let start = self.start()?;
        let mut resolved = match Repo::discover(self.folder.as_deref(), cancel)? {
            Some(repo) => self.resolve_in(repo, &start)?,
            None => self.resolve_outside_repository(&start, cancel)?,
        };
        if matches!(self.mode, ScopeMode::Committed) {
            resolved.distrust_work_tree()?;
        }
        Ok(resolved)
    }

    /// For a patch: the repository it is read in, if any, and the commit to trust there.
    pub fn patch_repository(&self, cancel: &Cancel) -> Result<Option<(Repo, ConfigSource)>> {
        self.start()?;
        let Some(repo) = Repo::discover(self.folder.as_deref(), cancel)? else {
            return Ok(None);
        };
        let config_source =
            Revisions::new(&repo, self.base.as_deref())?.config_source_for_patch()?;
        Ok(Some((repo, config_source)))
    }

    fn resolve_in(&self, repo: Repo, start: &Path) -> Result<ResolvedScope> {
        if let ScopeMode::Fixed(frozen) = &self.mode {
            let own_outputs = self.outputs_in(&repo);
            return frozen.resolve(repo, own_outputs);
        }
        let revisions = Revisions::new(&repo, self.base.as_deref())?;
        if let Some(pull) = &self.pull {
            let target = revisions.pull(pull)?;
            return self.narrowed(repo, start, target, Some(pull.branch.clone()));
        }
        if let Some(target) = revisions.read_words(&self.words)? {
            let branch = revisions.branch_of(&self.words);
            return self.narrowed(repo, start, target, branch);
        }
        match self.first_missing_path(start) {
            None => self.whole_files(repo, start),
            Some(word) if self.words.len() == 1 => Err(revisions.unknown(word)),
            Some(word) => Err(Error::usage(
                format!("`{word}` is not a file or folder, and only those can be listed together"),
                "compare two revisions with `A..B`; limit a scope to some paths with `SCOPE -- PATH…`",
            ).with_tool_help("compare two revisions with `A..B`; limit a scope to some paths with `paths`")),
        }
    }

    /// Outside a repository the words must be paths. They may lie in a repository, or in none.
    fn resolve_outside_repository(&self, start: &Path, cancel: &Cancel) -> Result<ResolvedScope> {
        if self.words.is_empty() || self.first_missing_path(start).is_some() {
            return Err(Error::usage(
                format!("{} is not in a git repository", start.display()),
                "run inside a repository, or name files that exist, or pass `--diff FILE`",
            ));
        }
        let named: Vec<PathBuf> = self.words.iter().map(|word| start.join(word)).collect();
        let root = paths::common_folder(start, &named);
        let repo = match Repo::discover(Some(&root), cancel)? {
            Some(repo) => repo,
            None => Repo::around(&root, cancel)?,
        };
        self.whole_files(repo, start)
    }

    /// The first word that names no file or folder.
    fn first_missing_path(&self, start: &Path) -> Option<&String> {
        self.words
            .iter()
            .find(|word| start.join(word).symlink_metadata().is_err())
    }

    /// The scope of `target`, limited to the paths after `--`.
    fn narrowed(
        &self,
        repo: Repo,
        start: &Path,
        mut target: ScopeTarget,
        branch: Option<String>,
    ) -> Result<ResolvedScope> {
        paths::check_known(&repo, start, &self.paths, &target.commits())?;
        if !self.paths.is_empty() {
            target.label += &format!(", narrowed to {}", self.paths.join(" "));
        }
        let selection = WorkSelection {
            pathspecs: paths::pathspecs(&repo, start, &self.paths)?,
            named: Vec::new(),
            own_outputs: self.outputs_in(&repo),
        };
        Ok(ResolvedScope {
            repo,
            target,
            branch,
            selection,
        })
    }

    /// The scope in which the words are files and folders, each compared with nothing.
    fn whole_files(&self, repo: Repo, start: &Path) -> Result<ResolvedScope> {
        if self.base.is_some() || !self.paths.is_empty() {
            return Err(Error::usage(
                "named files are read whole, so `--base` and `--` do not apply",
                "to review what changed in some files, write `--base REV -- PATH…`",
            )
            .with_tool_cause("named files are read whole, so `base` and `paths` do not apply")
            .with_tool_help("to review what changed in some files, give `base` and `paths`"));
        }
        let root = repo.work_tree()?;
        let mut selection = WorkSelection {
            own_outputs: self.outputs_in(&repo),
            ..WorkSelection::default()
        };
        for word in &self.words {
            let path = paths::from_root(root, start, &start.join(word))?;
            selection.pathspecs.push(paths::literal_pathspec(&path));
            let found = root.join(&path).symlink_metadata();
            if found.is_ok_and(|found| !found.is_dir()) {
                selection.named.push(path);
            }
        }
        let target = ScopeTarget {
            kind: ScopeKind::Paths,
            label: format!("{}, read whole", self.words.join(", ")),
            base: None,
            head: ScopeHead::WorkTree,
            config_source: ConfigSource::WorkTree,
            increment: None,
        };
        Ok(ResolvedScope {
            repo,
            target,
            branch: None,
            selection,
        })
    }

    /// The outputs that lie inside the work tree, as paths from its root.
    fn outputs_in(&self, repo: &Repo) -> Vec<PathBuf> {
        let Some(root) = &repo.root else {
            return Vec::new();
        };
        let mut inside = Vec::new();
        for output in &self.outputs {
            // The root itself does not count, or nothing would be left to review.
            if let Ok(absolute) = std::path::absolute(output)
                && let Ok(path) = paths::from_root(root, root, &absolute)
                && !path.as_os_str().is_empty()
            {
                inside.push(path);
            }
        }
        inside
    }
}
