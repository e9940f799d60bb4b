//! The models that this machine seems ready for. No key is kept or shown, and nothing is run.

use super::agent::{AGENTS, is_on_path};
use super::api::PROVIDERS;

/// A model that could be named without further setup.
pub struct AvailableModel {
    /// The name as `--model` takes it, with placeholders for what the user must add.
    pub name: String,
    /// Why the model seems ready, such as "claude is on the PATH".
    pub reason: String,
}

/// Each provider whose key is set, and each agent that is installed.
pub fn available_models() -> Vec<AvailableModel> {
    let mut models = Vec::new();
    for provider in &PROVIDERS {
        if provider.base_url.is_some()
            && let Some(variable) = provider.key_variable_set()
        {
            models.push(AvailableModel {
                name: format!("{}/NAME", provider.name),
                reason: format!("{variable} is set"),
            });
        }
    }
    for agent in AGENTS.iter().filter(|agent| is_on_path(agent.name())) {
        models.push(AvailableModel {
            name: agent.example.into(),
            reason: format!("{} is on the PATH", agent.name()),
        });
    }
    models
}
