//! The part of a user's Claude Code settings that says which server to use, and how to log in.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};

use super::{environment, user_files};
use crate::http::variable;
use crate::model::ModelError;

/// Settings that are passed on unchanged.
const PLAIN: [&str; 6] = [
    "model",
    "modelOverrides",
    "effortLevel",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "forceLoginGatewayUrl",
];

/// Settings that hold a shell command which prints or renews a credential.
const HELPERS: [&str; 5] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "proxyAuthHelper",
];

#[derive(Default)]
pub(super) struct Settings {
    fields: Map<String, Value>,
    /// The `env` setting, without the variables that are withheld from agents.
    variables: BTreeMap<String, String>,
}

impl Settings {
    pub fn of_user() -> Result<Self, ModelError> {
        match user_files::folder("CLAUDE_CONFIG_DIR", ".claude") {
            Some(folder) => Self::read(&folder.join("settings.json")),
            None => Ok(Self::default()),
        }
    }

    fn read(path: &Path) -> Result<Self, ModelError> {
        let text = user_files::read(path)?.unwrap_or_default();
        let mut settings = Self::default();
        if text.trim().is_empty() {
            return Ok(settings);
        }
        let all: Map<String, Value> = serde_json::from_str(&text).map_err(|error| {
            user_files::unreadable(path, format!("line {} is not valid JSON", error.line()))
        })?;
        for name in PLAIN {
            if let Some(value) = all.get(name) {
                settings.fields.insert(name.into(), value.clone());
            }
        }
        for name in HELPERS {
            if let Some(command) = all.get(name).and_then(Value::as_str) {
                settings
                    .fields
                    .insert(name.into(), run_at_home(command).into());
            }
        }
        for (name, value) in all
            .get("env")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            // The seat's PATH is kept free of relative entries.
            if name != "PATH" && !value.is_null() && !environment::is_withheld(name) {
                let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
                settings.variables.insert(name.clone(), text);
            }
        }
        Ok(settings)
    }

    /// Fails if the project's settings choose another server than the user's. They cannot be obeyed,
    /// since the change may have written them, but they may be what the user relies on.
    pub fn check_against_project(&self, checkout: &Path) -> Result<(), ModelError> {
        let root = checkout
            .ancestors()
            .find(|it| it.join(".git").exists())
            .unwrap_or(checkout);
        for file in [".claude/settings.json", ".claude/settings.local.json"] {
            // Claude Code passes over a broken file too.
            let project = Self::read(&root.join(file)).unwrap_or_default();
            for (name, value) in &project.variables {
                let own = self.variables.get(name).cloned().or_else(|| variable(name));
                if chooses_server(name) && own.unwrap_or_default() != *value {
                    return Err(ModelError::Setup(format!(
                        "{file} sets {name}, but a project may not choose where its review is \
                         sent; if that server is the right one, set the same value in your \
                         environment or your own settings.json"
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.variables.is_empty()
    }

    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    pub fn keys(&self) -> Vec<String> {
        self.variables
            .iter()
            .filter_map(|(name, value)| environment::key_in(name, value))
            .collect()
    }

    pub fn to_json(&self) -> String {
        let mut fields = self.fields.clone();
        fields.insert("env".into(), self.variables.clone().into_iter().collect());
        Value::Object(fields).to_string()
    }
}

fn chooses_server(name: &str) -> bool {
    let is_url = name.starts_with("ANTHROPIC_") && name.ends_with("_BASE_URL");
    let cloud = name.strip_prefix("CLAUDE_CODE_USE_").unwrap_or_default();
    is_url || ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS"].contains(&cloud)
}

/// Started in the export, a helper such as `python3 -m login` would run the reviewed code.
fn run_at_home(command: &str) -> String {
    if cfg!(windows) {
        format!("cd /d \"%USERPROFILE%\" && {command}")
    } else {
        format!("cd || exit; {command}")
    }
}
