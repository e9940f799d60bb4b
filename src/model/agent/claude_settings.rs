//! The part of a user's Claude Code settings that says which server to use, and how to log in.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value};

use super::{environment, user_files};
use crate::http::variable;
use crate::model::error::ModelError;

/// Settings that are passed on unchanged.
const PASSED_ON: [&str; 6] = [
    "model",
    "modelOverrides",
    "effortLevel",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "forceLoginGatewayUrl",
];

/// Settings that hold a shell command which prints or renews a credential.
const CREDENTIAL_HELPERS: [&str; 5] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "proxyAuthHelper",
];

/// The settings that a seat keeps from one settings file.
#[derive(Default)]
pub(super) struct ClaudeSettings {
    /// The kept settings other than `env`.
    fields: Map<String, Value>,
    /// The `env` setting, without the variables that are withheld from agents.
    variables: BTreeMap<String, String>,
}

impl ClaudeSettings {
    /// Reads the user's own settings file. A missing file gives no settings.
    pub fn read_from_home() -> Result<Self, ModelError> {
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
        for name in PASSED_ON {
            if let Some(value) = all.get(name) {
                settings.fields.insert(name.into(), value.clone());
            }
        }
        for name in CREDENTIAL_HELPERS {
            if let Some(command) = all.get(name).and_then(Value::as_str) {
                settings
                    .fields
                    .insert(name.into(), run_at_home(command).into());
            }
        }
        if let Some(Value::Object(variables)) = all.get("env") {
            settings.variables = inheritable_variables(variables);
        }
        Ok(settings)
    }

    /// Fails if the project's settings choose another server than the user's. They cannot be obeyed,
    /// since the change may have written them, but they may be what the user relies on.
    pub fn check_against_project(&self, checkout: &Path) -> Result<(), ModelError> {
        let root = checkout
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(checkout);
        for file in [".claude/settings.json", ".claude/settings.local.json"] {
            // Claude Code passes over a broken file too.
            let project = Self::read(&root.join(file)).unwrap_or_default();
            for (name, value) in &project.variables {
                let users_value = self.variables.get(name).cloned().or_else(|| variable(name));
                if chooses_server(name) && users_value.unwrap_or_default() != *value {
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

    /// Whether there is nothing to pass on.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.variables.is_empty()
    }

    /// The variables that the settings set.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// The credentials among those variables.
    pub fn keys(&self) -> Vec<String> {
        self.variables
            .iter()
            .filter_map(|(name, value)| environment::key_in(name, value))
            .collect()
    }

    /// The text of a settings file that holds only these settings.
    pub fn to_json(&self) -> String {
        let mut fields = self.fields.clone();
        fields.insert("env".into(), self.variables.clone().into_iter().collect());
        Value::Object(fields).to_string()
    }
}

/// The variables of an `env` setting that an agent may have, each as text.
fn inheritable_variables(variables: &Map<String, Value>) -> BTreeMap<String, String> {
    let policy = environment::policy();
    let mut inheritable = BTreeMap::new();
    for (name, value) in variables {
        // The seat's PATH is kept free of relative entries.
        if name == "PATH" || policy.withholds(name) {
            continue;
        }
        let text = match value {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        inheritable.insert(name.clone(), text);
    }
    inheritable
}

/// Whether a variable of this name decides which server Claude Code talks to.
fn chooses_server(name: &str) -> bool {
    let is_url = name.starts_with("ANTHROPIC_") && name.ends_with("_BASE_URL");
    let cloud = name.strip_prefix("CLAUDE_CODE_USE_").unwrap_or_default();
    is_url || ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS"].contains(&cloud)
}

/// Makes a helper's command start in the home folder. Started in the export, one such as `python3
/// -m login` would run the reviewed code.
fn run_at_home(command: &str) -> String {
    if cfg!(windows) {
        format!("cd /d \"%USERPROFILE%\" && {command}")
    } else {
        format!("cd || exit; {command}")
    }
}
