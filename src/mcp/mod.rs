//! The MCP server. Like the command line it parses and presents, and holds no review logic.

mod bounds;
mod schema;
mod seats;
mod tools;
mod transport;

use std::path::PathBuf;

use self::bounds::Bounds;
use crate::code::error::Result;
use crate::config::{Config, ConfigLayer};
use crate::forge::ForgeChoice;
use crate::git::{ScopeMode, ScopeRequest};
use crate::process::{Cancel, Progress};

/// All that the user decides. No call can change it.
#[derive(Debug)]
pub struct ServerOptions {
    pub start: PathBuf,
    /// Settings that beat the repository's, strongest first.
    pub above: Vec<ConfigLayer>,
    /// Settings that the repository's beat.
    pub below: ConfigLayer,
    pub forge: ForgeChoice,
    pub allow_verify: bool,
    pub allow_post: bool,
}

struct Server {
    options: ServerOptions,
    bounds: Bounds,
    /// Of the user's settings alone.
    config: Config,
}

/// One call of a tool.
#[derive(Clone, Copy)]
struct Call<'a> {
    server: &'a Server,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
}

/// Serves on standard input and output, until the input closes or `stop` is cancelled.
pub fn serve(options: ServerOptions, stop: &Cancel) -> Result<()> {
    let bounds = Bounds::around(&options.start, stop)?;
    let config = Config::of(&Vec::from_iter(
        options.above.iter().chain([&options.below]),
    ))?;
    transport::serve(
        Server {
            options,
            bounds,
            config,
        },
        stop,
    )
}

impl Server {
    fn has_model(&self) -> bool {
        self.config.models.is_some()
    }

    /// The settings above the repository's and below them.
    fn layers(&self, checks_only: bool) -> (Vec<ConfigLayer>, ConfigLayer) {
        let own = |it: &ConfigLayer| {
            if checks_only {
                it.clone().without_models()
            } else {
                it.clone()
            }
        };
        (
            self.options.above.iter().map(own).collect(),
            own(&self.options.below),
        )
    }
}

impl Call<'_> {
    /// The caller can edit the work tree, so the settings come from commits.
    fn scope(
        self,
        words: Vec<String>,
        base: Option<String>,
        paths: Vec<String>,
    ) -> Result<ScopeRequest> {
        let Server {
            options, bounds, ..
        } = self.server;
        words
            .iter()
            .try_for_each(|word| bounds.word(word, &options.forge, self.cancel))?;
        paths
            .iter()
            .try_for_each(|path| bounds.path(path).map(drop))?;
        Ok(ScopeRequest {
            folder: Some(options.start.clone()),
            words,
            base,
            paths,
            footing: ScopeMode::Committed,
            ..ScopeRequest::default()
        })
    }
}
