//! Reads a layer of settings from each source.

use std::fmt::Display;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::str::FromStr;
use std::{env, fs};

use tracing::debug;

use super::layer::ConfigLayer;
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::process::platform;

/// The repository's configuration, at its root.
pub const REPOSITORY_FILE: &str = "proofmark.toml";
/// Git's file that marks paths as generated or vendored, in any folder.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

impl ConfigLayer {
    /// Reads the `PROOFMARK_*` variables. An empty one counts as unset, as CI systems leave them.
    pub fn from_environment() -> Result<Self> {
        Ok(Self {
            model: variable("PROOFMARK_MODEL")?,
            base_url: variable("PROOFMARK_BASE_URL")?,
            seat_command: variable("PROOFMARK_SEAT_COMMAND")?,
            seat_timeout: variable("PROOFMARK_SEAT_TIMEOUT")?,
            collect_model: variable("PROOFMARK_COLLECT_MODEL")?,
            refute_model: variable("PROOFMARK_REFUTE_MODEL")?,
            context_window: variable("PROOFMARK_CONTEXT_WINDOW")?,
            jobs: variable("PROOFMARK_JOBS")?,
            max_time: variable("PROOFMARK_MAX_TIME")?,
            max_requests: variable("PROOFMARK_MAX_REQUESTS")?,
            max_tokens: variable("PROOFMARK_MAX_TOKENS")?,
            max_tier: variable("PROOFMARK_MAX_TIER")?,
            no_save: switch("PROOFMARK_NO_SAVE")?,
            contract: variable("PROOFMARK_CONTRACT")?,
            fail_on: variable("PROOFMARK_FAIL_ON")?,
            ..Self::default()
        })
    }

    /// Reads the user's `config.toml`, if there is one.
    pub fn from_user_file() -> Result<Self> {
        let Some(home) = platform::config_home() else {
            return Ok(Self::default());
        };
        let path = home.join("proofmark").join("config.toml");
        let name = path.display().to_string();
        match fs::read(&path).and_then(|bytes| Ok(Text::from_unicode(&bytes)?)) {
            Ok(text) => {
                debug!(path = name, "the user's file of settings applies");
                Self::parse(&name, &text)
            }
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {
                debug!(path = name, "the user has no file of settings");
                Ok(Self::default())
            }
            Err(error) => {
                let cause = format!("cannot read {name}: {error}");
                Err(Error::usage(cause, "check its permissions").with_source(error))
            }
        }
    }

    /// Reads a repository's file, which may not say where code is sent or what is run.
    pub fn from_repository_file(text: &Text) -> Result<Self> {
        let layer = Self::parse(REPOSITORY_FILE, text)?;
        let user_only = [
            ("model", layer.model.is_some()),
            ("collect_model", layer.collect_model.is_some()),
            ("refute_model", layer.refute_model.is_some()),
            ("base_url", layer.base_url.is_some()),
            ("seat_command", layer.seat_command.is_some()),
        ];
        for (key, is_set) in user_only {
            if is_set {
                return Err(Error::usage(
                    format!("{REPOSITORY_FILE} sets `{key}`, which a repository may not"),
                    "set it with a flag, a PROOFMARK_* variable or your own config.toml",
                ));
            }
        }
        Ok(layer)
    }

    /// Reads a TOML file. `name` is what an error calls it.
    fn parse(name: &str, text: &Text) -> Result<Self> {
        toml::from_str(text.as_str()).map_err(|error| {
            let line = error.span().map_or(1, |span| text.line_at(span.start));
            let cause = format!("{name}, line {line}: {}", error.message());
            Error::usage(
                cause,
                "correct that line; docs/reference/configuration.md lists the keys",
            )
        })
    }
}

/// Parses an environment variable. `None` if it is unset or blank.
fn variable<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>> {
    let value = env::var_os(name).unwrap_or_default();
    let value = value.to_string_lossy();
    if value.trim().is_empty() {
        return Ok(None);
    }
    match value.trim().parse() {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) => {
            let cause = format!("{name} is invalid: {error}");
            Err(Error::usage(cause, "correct or unset it"))
        }
    }
}

/// Reads an environment variable that turns something on, with any value but `0` or `false`.
fn switch(name: &str) -> Result<Option<bool>> {
    let word: Option<String> = variable(name)?;
    Ok(word.map(|word| word != "0" && word != "false"))
}
