//! What the server was started with, and what one call may use of it.

use std::path::PathBuf;

use super::bounds::RepositoryBounds;
use crate::app::Session;
use crate::code::error::Result;
use crate::config::{Config, UserSettings};
use crate::forge::ForgeChoice;
use crate::git::{ScopeMode, ScopeRequest};
use crate::process::{Cancel, Progress};

/// Everything about a server that the user decides. No call can change it.
#[derive(Debug)]
pub struct ServerOptions {
    /// The folder that a caller's paths count from.
    pub start: PathBuf,
    pub settings: UserSettings,
    pub forge: ForgeChoice,
    /// Whether a caller may have a command run.
    pub allow_verify: bool,
    /// Whether the client may have findings reproduced.
    pub allow_prove: bool,
    /// Whether that is done with no sandbox.
    pub is_unconfined: bool,
    /// Whether a caller may have a review posted.
    pub allow_post: bool,
}

/// A running server.
pub(super) struct McpServer {
    pub options: ServerOptions,
    pub bounds: RepositoryBounds,
    /// The user's settings, resolved without the repository's.
    pub config: Config,
}

/// One call of a tool.
#[derive(Clone, Copy)]
pub(super) struct McpCall<'a> {
    pub server: &'a McpServer,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl ServerOptions {
    /// Whether the client may have code run. One that may run any command may run probes too.
    pub(super) fn may_run_code(&self) -> bool {
        self.allow_verify || self.allow_prove
    }
}

impl McpServer {
    /// Sets a server up. Fails outside a work tree, or if the user's settings are wrong.
    pub fn new(options: ServerOptions, cancel: &Cancel) -> Result<Self> {
        let bounds = RepositoryBounds::new(&options.start, cancel)?;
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

impl<'a> McpCall<'a> {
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
        let McpServer {
            options, bounds, ..
        } = self.server;
        for word in &words {
            bounds.check_scope_word(word, &options.forge, self.cancel)?;
        }
        for path in &paths {
            bounds.resolve_path(path)?;
        }
        Ok(ScopeRequest {
            base,
            paths,
            mode: ScopeMode::Committed,
            ..self.session().scope(words)
        })
    }
}
