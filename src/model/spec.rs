//! Which model the user named.

use std::fmt;
use std::path::Path;

use super::agent::{AGENTS, Agent, AgentSeat};
use super::api::{Api, PROVIDERS, Provider};
use super::command::SeatCommand;
use super::{CodeAccess, Model};
use crate::code::error::{Error, Result};
use crate::http::variable;

#[derive(Debug, Clone, PartialEq)]
pub enum ModelSpec {
    Api {
        provider: &'static Provider,
        name: String,
        base_url: String,
    },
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
            return Self::agent(name, base_url);
        }
        let provider = PROVIDERS.iter().find(|provider| provider.name == prefix);
        let Some(provider) = provider.filter(|_| !name.trim().is_empty()) else {
            let known: Vec<_> = PROVIDERS.iter().map(|provider| provider.name).collect();
            return Err(Error::usage(
                format!("`{model}` is not a known PROVIDER/NAME"),
                format!("start it with one of {}/ or agent/", known.join("/, ")),
            ));
        };
        let base_url = provider.server(base_url, &variable)?;
        Ok(Self::Api {
            provider,
            name: name.into(),
            base_url,
        })
    }

    /// Reads `NAME` or `NAME/MODEL`.
    fn agent(named: &str, base_url: Option<&str>) -> Result<Self> {
        let (name, model) = named.split_once('/').unwrap_or((named, ""));
        let Some(agent) = AGENTS.iter().find(|agent| agent.name == name) else {
            let known: Vec<_> = AGENTS.iter().map(|agent| agent.name).collect();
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
        Ok(Self::Agent {
            agent,
            model: (!model.is_empty()).then(|| model.into()),
        })
    }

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
            Self::Agent { .. } | Self::Command(_) => 128_000,
        }
    }

    /// All that tells this model from another, for the key of a stored reply.
    pub fn identity(&self) -> String {
        match self {
            Self::Api { base_url, .. } => format!("{self} {base_url}"),
            Self::Agent { agent, .. } => format!("{self} {}", agent.setup()),
            Self::Command(line) => format!("{self} {line}"),
        }
    }

    /// Readies the back end. A seat command will run in `folder`.
    pub fn open(&self, folder: &Path) -> Box<dyn Model> {
        match self {
            Self::Api {
                provider,
                name,
                base_url,
            } => Box::new(Api::new(provider, name, base_url, &variable)),
            Self::Agent { agent, model } => Box::new(AgentSeat {
                agent,
                model: model.clone(),
                checkout: folder.into(),
            }),
            Self::Command(line) => Box::new(SeatCommand {
                line: line.clone(),
                folder: folder.into(),
            }),
        }
    }
}

/// The name in reports. A command line is left out, since it may hold a key.
impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Api { provider, name, .. } => write!(out, "{}/{name}", provider.name),
            Self::Agent { agent, model: None } => write!(out, "agent/{}", agent.name),
            Self::Agent {
                agent,
                model: Some(model),
            } => {
                write!(out, "agent/{}/{model}", agent.name)
            }
            Self::Command(_) => out.write_str("seat-command"),
        }
    }
}
