//! The settings that the user gives, which the repository's own fit in between.

use super::layer::ConfigLayer;
use super::resolved::Config;
use crate::code::error::Result;

/// Every source of settings but the repository.
#[derive(Debug, Clone, Default)]
pub struct UserSettings {
    /// Flags and variables, strongest first. They beat the repository's settings.
    pub overrides: Vec<ConfigLayer>,
    /// The user's `config.toml`. The repository's settings beat it.
    pub user_defaults: ConfigLayer,
}

impl UserSettings {
    /// Reads the settings: these flags, then the `PROOFMARK_*` variables, then the user's `config.toml`.
    pub fn load(flags: ConfigLayer) -> Result<Self> {
        Ok(Self {
            overrides: vec![flags, ConfigLayer::from_environment()?],
            user_defaults: ConfigLayer::from_user_file()?,
        })
    }

    /// The final value of every setting.
    pub fn resolve(&self, repository: Option<&ConfigLayer>) -> Result<Config> {
        let mut layers: Vec<&ConfigLayer> = self.overrides.iter().collect();
        if let Some(repository) = repository {
            layers.push(repository);
        }
        layers.push(&self.user_defaults);
        Config::from_layers(&layers)
    }

    /// The same settings under a layer that beats them all.
    #[must_use]
    pub fn with_override(mut self, layer: ConfigLayer) -> Self {
        self.overrides.insert(0, layer);
        self
    }

    /// The same settings, with nobody to ask.
    #[must_use]
    pub fn without_models(self) -> Self {
        Self {
            overrides: self
                .overrides
                .into_iter()
                .map(ConfigLayer::without_models)
                .collect(),
            user_defaults: self.user_defaults.without_models(),
        }
    }

    /// Whether any source names a model or a seat command.
    pub fn names_a_model(&self) -> bool {
        self.user_defaults.names_a_model() || self.overrides.iter().any(ConfigLayer::names_a_model)
    }
}
