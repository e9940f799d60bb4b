//! A change that can no longer move, with the settings that govern it.

use std::path::PathBuf;
use std::sync::Arc;

use super::unshown::UnshownFile;
use crate::checks::Rules;
use crate::code::change::{Change, Repository, Scope};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::config::Config;
use crate::git::{ConfigSource, PinnedTrees, Repo};
use crate::history::Tracer;
use crate::process::{Cancel, Progress};
use crate::record::Note;
use crate::seats::{Background, SeatContext, Toolbox, gather_guidance};
use crate::store::{Saving, Store};

/// The bytes under review, read once, and the settings and rules that they are held to.
pub struct PinnedChange {
    pub change: Change,
    pub scope: Scope,
    pub origin: ChangeOrigin,
    pub config: Config,
    pub rules: Rules,
    /// Which settings shaped the review, and which work it leaves out.
    pub notes: Vec<Note>,
    /// What a patch holds beyond the change.
    pub unshown: Vec<UnshownFile>,
}

/// Where a change was read.
pub enum ChangeOrigin {
    /// From two trees in a repository.
    Git(Arc<PinnedTrees>),
    /// From a patch. It holds the repository around the working folder, if there is one.
    Patch(Option<Box<(Repo, ConfigSource)>>),
}

impl PinnedChange {
    /// The two ends of the change in git. A patch has none.
    pub fn trees(&self) -> Option<&PinnedTrees> {
        match &self.origin {
            ChangeOrigin::Git(trees) => Some(trees),
            ChangeOrigin::Patch(_) => None,
        }
    }

    /// The whole head. A patch has none.
    pub fn repository(&self) -> Option<&dyn Repository> {
        let trees = self.trees()?;
        Some(trees)
    }

    /// The work tree, if there is one.
    pub fn root(&self) -> Option<PathBuf> {
        let (repo, _) = self.origin.source()?;
        Some(repo.work_tree().ok()?.to_owned())
    }

    /// The repository's store, if there is a repository.
    pub fn store(&self) -> Option<Store> {
        let (repo, _) = self.origin.source()?;
        Some(Store::new(
            repo.common_dir.as_deref()?,
            Saving::when(self.config.save),
        ))
    }

    /// The branch that is checked out, whatever the scope is.
    pub fn current_branch(&self) -> Result<Option<String>> {
        match self.origin.source() {
            Some((repo, _)) => repo.current_branch(),
            None => Ok(None),
        }
    }

    /// Names both ends of the change, for the keys of stored replies.
    pub fn tree_key(&self) -> String {
        let Scope {
            base,
            head,
            snapshot,
            ..
        } = &self.scope;
        [base, head, snapshot]
            .map(|id| id.as_deref().unwrap_or_default())
            .join(" ")
    }

    /// The head as a model may see it.
    pub fn toolbox<'a>(&'a self, masker: &'a Masker) -> Option<Toolbox<'a>> {
        Some(Toolbox::new(self.repository()?, &self.change, masker))
    }

    /// What the seats of this change work with.
    pub fn seat_context<'a>(
        &'a self,
        masker: &'a Masker,
        progress: &'a dyn Progress,
        cancel: &'a Cancel,
    ) -> SeatContext<'a> {
        SeatContext {
            masker,
            toolbox: self.toolbox(masker),
            tree: self.tree_key(),
            progress,
            cancel,
        }
    }

    /// A reader of this change's code, from which findings are quoted and in which they are traced.
    pub fn tracer<'a>(&'a self, masker: &'a Masker) -> Tracer<'a> {
        Tracer {
            change: &self.change,
            repository: self.repository(),
            masker,
        }
    }

    /// The messages of the change's commits. A patch has none.
    pub fn commit_messages(&self) -> Result<Vec<String>> {
        match self.trees() {
            Some(trees) => trees.commit_messages(),
            None => Ok(Vec::new()),
        }
    }

    /// The commit messages and the guidance, which only a model needs.
    pub fn background(&self) -> Result<Background> {
        let Some((repo, source)) = self.origin.source() else {
            return Ok(Background::default());
        };
        let commit_messages = self.commit_messages()?;
        let changed: Vec<&str> = paths_of(&self.change).collect();
        let read = |paths: &[String]| source.read(repo, paths);
        Ok(Background {
            commit_messages,
            guidance: gather_guidance(&source.paths(repo)?, &changed, &read)?,
        })
    }
}

impl ChangeOrigin {
    /// The repository, and the part of it that may configure the review.
    pub fn source(&self) -> Option<(&Repo, &ConfigSource)> {
        match self {
            Self::Git(trees) => Some((&trees.repo, &trees.config_source)),
            Self::Patch(found) => found.as_deref().map(|(repo, source)| (repo, source)),
        }
    }
}

/// Each file's path, and the one that it had before a rename.
pub(super) fn paths_of(change: &Change) -> impl Iterator<Item = &str> {
    change
        .files
        .iter()
        .flat_map(|file| file.old_path().into_iter().chain([file.path.as_str()]))
}
