//! The models that this machine seems ready for. No key is kept or shown, and nothing is run.

use super::agent::{AGENTS, is_on_path};
use super::api::{PROVIDERS, Provider};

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
    let mut models: Vec<AtHand> = PROVIDERS.iter().filter_map(api).collect();
    for agent in AGENTS.iter().filter(|agent| is_on_path(agent.name)) {
        let sign = format!("{} is on the PATH", agent.name);
        models.push(AtHand { name: agent.example.into(), sign });
    }
    models
}
