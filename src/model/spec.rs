//! Which model the user named.

use std::fmt;
use std::path::Path;

use ureq::http::Uri;

use super::api::Api;
use super::command::SeatCommand;
use super::{Access, Model};
use crate::error::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub enum ModelSpec {
    Api {
        name: String,
        base_url: String,
    },
    /// A shell command line.
    Command(String),
}

impl ModelSpec {
    /// Reads `PROVIDER/NAME`.
    pub fn parse(model: &str, base_url: Option<&str>) -> Result<Self> {
        let example = "`--model openai-chat/NAME --base-url http://localhost:8080/v1`";
        let Some(name) = model.strip_prefix("openai-chat/").filter(|name| !name.is_empty()) else {
            return Err(Error::new(
                format!("`{model}` is not a known PROVIDER/NAME"),
                format!("write {example}"),
            ));
        };
        let is_web =
            |url: Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some();
        match base_url {
            Some(url) if url.parse().is_ok_and(is_web) => {
                Ok(Self::Api { name: name.into(), base_url: url.trim_end_matches('/').into() })
            }
            Some(url) => Err(Error::new(
                format!("`{url}` is not an http or https URL"),
                format!("write {example}"),
            )),
            None => {
                Err(Error::new("`openai-chat` needs the server's URL", format!("write {example}")))
            }
        }
    }

    pub fn access(&self) -> Access {
        match self {
            Self::Api { .. } => Access::Tools,
            Self::Command(_) => Access::Unknown,
        }
    }

    /// How many tokens a prompt and its reply are taken to have room for, unless the user says.
    pub fn window(&self) -> u64 {
        128_000
    }

    /// All that tells this model from another, for the key of a stored reply.
    pub fn identity(&self) -> String {
        match self {
            Self::Api { base_url, .. } => format!("{self} {base_url}"),
            Self::Command(line) => format!("{self} {line}"),
        }
    }

    /// Readies the back end. A seat command will run in `folder`.
    pub fn open(&self, folder: &Path) -> Box<dyn Model> {
        match self {
            Self::Api { name, base_url } => Box::new(Api::new(name, base_url)),
            Self::Command(line) => {
                Box::new(SeatCommand { line: line.clone(), folder: folder.into() })
            }
        }
    }
}

/// The name in reports. A command line is left out, since it may hold a key.
impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Api { name, .. } => write!(out, "openai-chat/{name}"),
            Self::Command(_) => out.write_str("seat-command"),
        }
    }
}
