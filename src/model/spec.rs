//! Which model the user named.

use std::fmt;
use std::path::Path;

use super::agent::{AGENTS, Agent, AgentSeat};
use super::api::{ApiModel, PROVIDERS, Provider};
use super::backend::{CodeAccess, Model};
use super::command::SeatCommand;
use crate::code::error::{Error, Result};
use crate::http::variable;
use crate::process::EnvironmentPolicy;

/// The window, in tokens, that is assumed for an agent or a seat command.
const DEFAULT_WINDOW: u64 = 128_000;

/// A model as the user named it. Nothing is started until it is opened.
#[derive(Debug, Clone, PartialEq)]
pub enum ModelSpec {
    /// A model behind a provider's HTTP API.
    Api {
        provider: &'static Provider,
        name: String,
        base_url: String,
    },
    /// A coding agent, with the model that it is to use if the user named one.
    Agent {
        agent: &'static Agent,
        model: Option<String>,
    },
    /// A shell command line.
    Command(String),
}

impl ModelSpec {
    /// Reads `PROVIDER/NAME`. `base_url` overrides the provider's variable and its own URL.
    pub fn parse(model: &str, base_url: Option<&str>) -> Result<Self> {
        let (prefix, name) = model.split_once('/').unwrap_or((model, ""));
        if prefix == "agent" {
            return Self::parse_agent(name, base_url);
        }
        let provider = match PROVIDERS.iter().find(|provider| provider.name == prefix) {
            Some(provider) if !name.trim().is_empty() => provider,
            _ => return Err(unknown_model(model)),
        };
        let base_url = provider.server(base_url, &variable)?;
        Ok(Self::Api {
            provider,
            name: name.into(),
            base_url,
        })
    }

    /// Reads `NAME` or `NAME/MODEL`.
    fn parse_agent(named: &str, base_url: Option<&str>) -> Result<Self> {
        let (name, model) = named.split_once('/').unwrap_or((named, ""));
        let Some(agent) = AGENTS.iter().find(|agent| agent.name() == name) else {
            let known: Vec<_> = AGENTS.iter().map(|agent| agent.name()).collect();
            return Err(Error::usage(
                format!("`agent/{name}` is not a known agent"),
                format!("write one of agent/{}", known.join(", agent/")),
            ));
        };
        // Ignoring it would send the code to another place than the user meant.
        if base_url.is_some() {
            return Err(Error::usage(
                format!("`agent/{name}` chooses its own server"),
                "leave out `--base-url`",
            ));
        }
        let model = if model.is_empty() {
            None
        } else {
            Some(model.to_owned())
        };
        Ok(Self::Agent { agent, model })
    }

    /// How the model can look at code beyond its prompt.
    pub fn access(&self) -> CodeAccess {
        match self {
            Self::Api { .. } => CodeAccess::Tools,
            Self::Agent { .. } => CodeAccess::Export,
            Self::Command(_) => CodeAccess::Unknown,
        }
    }

    /// How many tokens a prompt and its reply are taken to have room for, unless the user says.
    pub fn window(&self) -> u64 {
        match self {
            Self::Api { provider, .. } => provider.window,
            Self::Agent { .. } | Self::Command(_) => DEFAULT_WINDOW,
        }
    }

    /// All that tells this model from another, for the key of a stored reply.
    pub fn identity(&self) -> String {
        match self {
            Self::Api { base_url, .. } => format!("{self} {base_url}"),
            Self::Agent { agent, .. } => format!("{self} {}", agent.settings_fingerprint()),
            Self::Command(line) => format!("{self} {line}"),
        }
    }

    /// Readies the back end. A seat command will run in `folder`. No program that answers a seat
    /// gets the variables that `policy` withholds: the change may steer it, and with a forge's
    /// token it could post a review in our name.
    pub fn open(&self, folder: &Path, policy: EnvironmentPolicy) -> Box<dyn Model> {
        match self {
            Self::Api {
                provider,
                name,
                base_url,
            } => Box::new(ApiModel::new(provider, name, base_url, &variable)),
            Self::Agent { agent, model } => Box::new(AgentSeat {
                agent,
                model: model.clone(),
                checkout: folder.into(),
                policy,
            }),
            Self::Command(line) => Box::new(SeatCommand {
                line: line.clone(),
                folder: folder.into(),
                policy,
            }),
        }
    }
}

fn unknown_model(model: &str) -> Error {
    let known: Vec<_> = PROVIDERS.iter().map(|provider| provider.name).collect();
    Error::usage(
        format!("`{model}` is not a known PROVIDER/NAME"),
        format!("start it with one of {}/ or agent/", known.join("/, ")),
    )
}

/// Writes the model's name for reports. A command line is left out, since it may hold a key.
impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Api { provider, name, .. } => write!(out, "{}/{name}", provider.name),
            Self::Agent { agent, model: None } => write!(out, "agent/{}", agent.name()),
            Self::Agent {
                agent,
                model: Some(model),
            } => {
                write!(out, "agent/{}/{model}", agent.name())
            }
            Self::Command(_) => out.write_str("seat-command"),
        }
    }
}
