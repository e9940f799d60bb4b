//! The models that this machine seems ready for. No key is kept or shown, and nothing is run.

use super::agent::{AGENTS, is_on_path};
use super::api::{PROVIDERS, Provider};

pub struct AvailableModel {
    /// As `--model` takes it.
    pub name: String,
    pub sign: String,
}

pub fn available_models() -> Vec<AvailableModel> {
    let api = |provider: &Provider| {
        let variable = provider.base_url.and(provider.key_variable_set())?;
        Some(AvailableModel {
            name: format!("{}/NAME", provider.name),
            sign: format!("{variable} is set"),
        })
    };
    let mut models: Vec<AvailableModel> = PROVIDERS.iter().filter_map(api).collect();
    for agent in AGENTS.iter().filter(|agent| is_on_path(agent.name)) {
        let sign = format!("{} is on the PATH", agent.name);
        models.push(AvailableModel {
            name: agent.example.into(),
            sign,
        });
    }
    models
}
