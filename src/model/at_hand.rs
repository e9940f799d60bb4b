//! The models that this machine seems ready for. No key is kept or shown, and nothing is run.

use std::env;

use super::agent::{AGENTS, Agent};
use super::api::{PROVIDERS, Provider};
use crate::process::platform;

pub struct AtHand {
    /// As `--model` takes it.
    pub name: String,
    pub sign: String,
}

pub fn at_hand() -> Vec<AtHand> {
    let api = |provider: &Provider| {
        let variable = provider.base_url.and(provider.key_variable_set())?;
        Some(AtHand { name: format!("{}/NAME", provider.name), sign: format!("{variable} is set") })
    };
    let path = env::var_os("PATH").unwrap_or_default();
    let agent = |&Agent { name, .. }: &Agent| {
        // Agents are never started from a relative entry.
        env::split_paths(&path)
            .any(|folder| folder.is_absolute() && platform::is_program(&folder.join(name)))
            .then(|| AtHand {
                name: format!("agent/{name}"),
                sign: format!("{name} is on the PATH"),
            })
    };
    PROVIDERS.iter().filter_map(api).chain(AGENTS.iter().filter_map(agent)).collect()
}
