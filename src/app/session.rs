//! What every command starts from.

use std::path::PathBuf;

use crate::code::error::{Error, Result};
use crate::config::UserSettings;
use crate::git::{Repo, ScopeRequest};
use crate::process::{Cancel, NoProgress, Progress};
use crate::review::ReviewRequest;
use crate::skill_review::SkillRequest;
use crate::store::{Saving, Store};

/// Where a command runs, under whose settings, and whom it reports to.
#[derive(Clone)]
pub struct Session<'a> {
    /// The folder that the user named, if any.
    pub folder: Option<PathBuf>,
    /// That folder or else the working one, as an absolute path. The user's paths count from here.
    pub start: PathBuf,
    pub settings: UserSettings,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl<'a> Session<'a> {
    /// A session with no settings of the user's, which shows no progress.
    pub fn new(folder: Option<PathBuf>, cancel: &'a Cancel) -> Result<Self> {
        let start = ScopeRequest {
            folder: folder.clone(),
            ..ScopeRequest::default()
        }
        .start()?;
        Ok(Self {
            folder,
            start,
            settings: UserSettings::default(),
            progress: &NoProgress,
            cancel,
        })
    }

    /// The same session under these settings.
    #[must_use]
    pub fn with_settings(&self, settings: UserSettings) -> Self {
        Self {
            settings,
            ..self.clone()
        }
    }

    /// The same session, telling `progress` what goes on.
    #[must_use]
    pub fn with_progress(&self, progress: &'a dyn Progress) -> Self {
        Self {
            progress,
            ..self.clone()
        }
    }

    /// The scope that these words name in this session's folder.
    pub fn scope(&self, words: Vec<String>) -> ScopeRequest {
        ScopeRequest {
            folder: self.folder.clone(),
            words,
            ..ScopeRequest::default()
        }
    }

    /// A plain review of a scope under this session's settings, for the caller to add to.
    pub fn review_request(&self, scope: ScopeRequest) -> ReviewRequest {
        ReviewRequest {
            scope,
            settings: self.settings.clone(),
            ..ReviewRequest::default()
        }
    }

    /// A plain review of the skills at these paths, for the caller to add to.
    pub fn skill_request(&self, paths: Vec<PathBuf>) -> SkillRequest {
        SkillRequest {
            start: self.start.clone(),
            paths,
            settings: self.settings.clone(),
            ..SkillRequest::default()
        }
    }

    /// The repository around the folder, if there is one.
    pub fn repo(&self) -> Result<Option<Repo>> {
        Repo::discover(self.folder.as_deref(), self.cancel)
    }

    /// The repository around the folder, and its store.
    pub fn repo_and_store(&self) -> Result<(Repo, Store)> {
        if let Some(repo) = self.repo()?
            && let Some(git_dir) = &repo.common_dir
        {
            let store = Store::new(git_dir, Saving::On);
            return Ok((repo, store));
        }
        Err(Error::usage(
            format!(
                "{} is not in a git repository, so nothing is stored",
                self.start.display()
            ),
            "run inside the repository, or name a file that `--format json` wrote",
        ))
    }

    /// The store of the repository around the folder.
    pub fn store(&self) -> Result<Store> {
        let (_, store) = self.repo_and_store()?;
        Ok(store)
    }
}
