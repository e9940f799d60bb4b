//! Reads a layer of settings from each source.

use std::fmt::Display;
use std::str::FromStr;
use std::{env, fs, io};

use super::layer::ConfigLayer;
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::process::platform;

/// The repository's configuration, at its root.
pub const REPOSITORY_FILE: &str = "proofmark.toml";
/// Git's file that marks paths as generated or vendored, in any folder.
pub const ATTRIBUTES_FILE: &str = ".gitattributes";

impl ConfigLayer {
    /// The `PROOFMARK_*` variables. An empty one counts as unset, as CI systems leave them.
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
            no_save: variable::<String>("PROOFMARK_NO_SAVE")?
                .map(|word| !["0", "false"].contains(&&*word)),
            contract: variable("PROOFMARK_CONTRACT")?,
            fail_on: variable("PROOFMARK_FAIL_ON")?,
            ..Self::default()
        })
    }

    /// The user's `config.toml`, if there is one.
    pub fn from_user_file() -> Result<Self> {
        let Some(home) = platform::config_home() else {
            return Ok(Self::default());
        };
        let path = home.join("proofmark").join("config.toml");
        match fs::read(&path).and_then(|bytes| Ok(Text::from_unicode(&bytes)?)) {
            Ok(text) => Self::parse(&path.display().to_string(), &text),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(Self::default())
            }
            Err(error) => Err(Error::usage(
                format!("cannot read {}: {error}", path.display()),
                "check its permissions",
            )),
        }
    }

    /// A repository's file, which may not say where code is sent or what is run.
    pub fn from_repository_file(text: &Text) -> Result<Self> {
        let layer = Self::parse(REPOSITORY_FILE, text)?;
        let private = [
            ("model", layer.model.is_some()),
            ("collect_model", layer.collect_model.is_some()),
            ("refute_model", layer.refute_model.is_some()),
            ("base_url", layer.base_url.is_some()),
            ("seat_command", layer.seat_command.is_some()),
        ];
        match private.into_iter().find(|&(_, is_set)| is_set) {
            None => Ok(layer),
            Some((key, _)) => Err(Error::usage(
                format!("{REPOSITORY_FILE} sets `{key}`, which a repository may not"),
                "set it with a flag, a PROOFMARK_* variable or your own config.toml",
            )),
        }
    }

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

fn variable<T: FromStr<Err: Display>>(name: &str) -> Result<Option<T>> {
    let value = env::var_os(name).map(|value| value.to_string_lossy().trim().to_owned());
    let parsed = value
        .filter(|value| !value.is_empty())
        .map(|value| value.parse())
        .transpose();
    parsed
        .map_err(|error| Error::usage(format!("{name} is invalid: {error}"), "correct or unset it"))
}
