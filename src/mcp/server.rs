//! What the server was started with, and what one call may use of it.

use std::path::PathBuf;

use super::bounds::Bounds;
use crate::app::Session;
use crate::code::error::Result;
use crate::config::{Config, UserSettings};
use crate::forge::ForgeChoice;
use crate::git::{ScopeMode, ScopeRequest};
use crate::process::{Cancel, Progress};

/// All that the user decides. No call can change it.
#[derive(Debug)]
pub struct ServerOptions {
    pub start: PathBuf,
    pub settings: UserSettings,
    pub forge: ForgeChoice,
    pub allow_verify: bool,
    pub allow_post: bool,
}

/// A running server.
pub(super) struct Server {
    pub options: ServerOptions,
    pub bounds: Bounds,
    /// Of the user's settings alone.
    pub config: Config,
}

/// One call of a tool.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub server: &'a Server,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Server {
    /// Fails outside a work tree, or if the user's settings are wrong.
    pub fn new(options: ServerOptions, cancel: &Cancel) -> Result<Self> {
        let bounds = Bounds::around(&options.start, cancel)?;
        let config = options.settings.resolve(None)?;
        Ok(Self {
            options,
            bounds,
            config,
        })
    }

    /// Whether it asks a model itself. If not, its caller answers the seats.
    pub fn has_model(&self) -> bool {
        self.config.models.is_some()
    }
}

impl<'a> Call<'a> {
    /// The session in which this call runs.
    pub fn session(self) -> Session<'a> {
        let ServerOptions {
            start, settings, ..
        } = &self.server.options;
        Session {
            folder: Some(start.clone()),
            start: start.clone(),
            settings: settings.clone(),
            progress: self.progress,
            cancel: self.cancel,
        }
    }

    /// A scope inside the server's repository. The caller can edit the work tree, so the settings come
    /// from commits.
    pub fn scope(
        self,
        words: Vec<String>,
        base: Option<String>,
        paths: Vec<String>,
    ) -> Result<ScopeRequest> {
        let Server {
            options, bounds, ..
        } = self.server;
        for word in &words {
            bounds.word(word, &options.forge, self.cancel)?;
        }
        for path in &paths {
            bounds.path(path)?;
        }
        Ok(ScopeRequest {
            base,
            paths,
            mode: ScopeMode::Committed,
            ..self.session().scope(words)
        })
    }
}
