//! The part of a user's Codex configuration that says which server to use, and how to log in.
//!
//! A seat ignores `config.toml`, which can add tools and lift the sandbox. This part is passed back
//! as `-c` arguments. Other users can see those, so credentials travel in variables.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::environment::{key_in, names_a_key, path_in};
use super::user_files;
use crate::code::mask::Masker;
use crate::http::variable;
use crate::model::ModelError;

/// Settings that are passed on unchanged.
const PLAIN: &[&str] = &[
    "model",
    "model_provider",
    "model_reasoning_effort",
    "model_context_window",
    "openai_base_url",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "allow_symlinked_codex_home",
    "features.secret_auth_storage",
    "features.respect_system_proxy",
    "windows.sandbox",
];

#[derive(Default)]
pub(super) struct Config {
    /// Each is `KEY=VALUE`, for `-c`.
    pub settings: Vec<String>,
    /// The variables that the settings refer to.
    pub variables: Vec<(String, String)>,
    /// The provider's credentials.
    pub keys: Vec<String>,
}

impl Config {
    pub fn read() -> Result<Self, ModelError> {
        let Some(home) = user_files::folder("CODEX_HOME", ".codex") else {
            return Err(ModelError::Setup(
                "there is no home folder; set CODEX_HOME".into(),
            ));
        };
        let user = read_with_profile(&home)?;
        // Codex loads this one whatever its flags say.
        let system = read_table(&system_folder().join("config.toml"))?.unwrap_or_default();
        let in_force = |name: &str| user.get(name).or(system.get(name));

        let mut config = Self::default();
        for name in PLAIN {
            if let Some(value) = get(&user, name) {
                config.set(name, value)?;
            }
        }
        if let Some(path) = user.get("model_catalog_json") {
            config.set("model_catalog_json", &resolved(path, &home))?;
        }

        let id = in_force("model_provider")
            .and_then(Value::as_str)
            .unwrap_or("openai");
        if let Some(Value::Table(provider)) =
            get(&user, "model_providers").and_then(|it| it.get(id))
        {
            let mut provider = provider.clone();
            resolve_paths(&mut provider, &home);
            config.move_credentials_to_variables(&mut provider);
            config.set("model_providers", &table_of(id, provider.into()))?;
        } else if id == "openai" && in_force("openai_base_url").is_none() {
            let is_chosen = in_force("model_provider").is_some();
            if !is_chosen && let Some(url) = url_from_environment()? {
                config.set("openai_base_url", &url.into())?;
            }
        }

        let servers = system.get("mcp_servers").and_then(Value::as_table);
        let mut disabled = Table::new();
        for name in servers.into_iter().flat_map(Table::keys) {
            disabled.insert(name.clone(), table_of("enabled", false.into()));
        }
        if !disabled.is_empty() {
            config.set("mcp_servers", &disabled.into())?;
        }
        Ok(config)
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), ModelError> {
        if let Some(field) = field_with_secret(name, value) {
            return Err(ModelError::Setup(format!(
                "Codex's `{field}` holds a credential, which other users would see on the seat's \
                 command line; give it through the provider's `env_key` or `env_http_headers`"
            )));
        }
        self.settings.push(format!("{name}={value}"));
        Ok(())
    }

    /// Rewrites a provider's token and headers to the forms that name a variable.
    fn move_credentials_to_variables(&mut self, provider: &mut Table) {
        let token = provider.remove("experimental_bearer_token");
        if let Some(name) = provider.get("env_key").and_then(Value::as_str) {
            self.keys.extend(variable(name));
        } else if let Some(Value::String(token)) = token {
            provider.insert("env_key".into(), self.add_variable(&token));
            self.keys.push(token);
        }

        let mut by_variable = take_table(provider, "env_http_headers");
        for (header, value) in take_table(provider, "http_headers") {
            let value = value.as_str().unwrap_or_default();
            // As in Codex, a variable that is set beats the fixed value.
            let name = by_variable.get(&header).and_then(Value::as_str);
            if name.and_then(variable).is_none() {
                self.keys.extend(key_in(&header, value));
                by_variable.insert(header, self.add_variable(value));
            }
        }
        for (header, name) in &by_variable {
            if let Some(value) = name.as_str().and_then(variable) {
                self.keys.extend(key_in(header, &value));
            }
        }
        if !by_variable.is_empty() {
            provider.insert("env_http_headers".into(), by_variable.into());
        }
    }

    /// Returns the name of a new variable that holds `value`.
    fn add_variable(&mut self, value: &str) -> Value {
        let name = format!("PROOFMARK_CODEX_SECRET_{}", self.variables.len());
        self.variables.push((name.clone(), value.into()));
        name.into()
    }
}

fn system_folder() -> PathBuf {
    match path_in("ProgramData") {
        Some(folder) if cfg!(windows) => folder.join("OpenAI").join("Codex"),
        _ => "/etc/codex".into(),
    }
}

fn read_table(path: &Path) -> Result<Option<Table>, ModelError> {
    let Some(text) = user_files::read(path)? else {
        return Ok(None);
    };
    text.parse().map(Some).map_err(|error: toml::de::Error| {
        let start = error.span().unwrap_or_default().start;
        let line = text
            .bytes()
            .take(start)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        user_files::unreadable(path, format!("line {line} is not valid TOML"))
    })
}

/// `config.toml`, overlaid with the profile that it selects: a table in it, or a file beside it.
fn read_with_profile(home: &Path) -> Result<Table, ModelError> {
    let path = home.join("config.toml");
    let mut config = read_table(&path)?.unwrap_or_default();
    let Some(Value::String(name)) = config.remove("profile") else {
        return Ok(config);
    };
    let profile = match take_table(&mut config, "profiles").remove(&name) {
        Some(Value::Table(profile)) => profile,
        _ => read_table(&home.join(format!("{name}.config.toml")))?.ok_or_else(|| {
            user_files::unreadable(&path, format!("its profile `{name}` does not exist"))
        })?,
    };
    overlay(&mut config, profile);
    Ok(config)
}

fn overlay(config: &mut Table, profile: Table) {
    for (name, value) in profile {
        match (config.get_mut(&name), value) {
            (Some(Value::Table(inner)), Value::Table(value)) => overlay(inner, value),
            (_, value) => {
                config.insert(name, value);
            }
        }
    }
}

/// The server in `OPENAI_BASE_URL`, which Codex itself ignores. A key from the environment goes
/// there. A stored login may be meant for OpenAI alone, so then the user has to decide.
fn url_from_environment() -> Result<Option<String>, ModelError> {
    let Some(url) = variable("OPENAI_BASE_URL") else {
        return Ok(None);
    };
    if url.trim_end_matches('/') == "https://api.openai.com/v1" {
        return Ok(None);
    }
    if variable("CODEX_API_KEY").is_none() {
        return Err(ModelError::Setup(
            "OPENAI_BASE_URL names a server, but `codex` is set up for OpenAI's own; set \
             `openai_base_url` in Codex's config.toml to use that server, or unset the variable"
                .into(),
        ));
    }
    Ok(Some(url))
}

/// Makes a provider's paths relative to Codex's folder, as they are in the file. On the command
/// line they would be relative to the reviewed code.
fn resolve_paths(provider: &mut Table, home: &Path) {
    if let Some(path) = provider.get_mut("credential_file") {
        *path = resolved(path, home);
    }
    if let Some(Value::Table(helper)) = provider.get_mut("auth") {
        let folder = helper.entry("cwd").or_insert(".".into());
        *folder = resolved(folder, home);
    }
}

fn resolved(path: &Value, home: &Path) -> Value {
    match path.as_str() {
        Some(path) if !path.starts_with('~') => home.join(path).to_string_lossy().as_ref().into(),
        _ => path.clone(),
    }
}

/// The name of a field, at or under this one, that holds a credential.
fn field_with_secret<'a>(name: &'a str, value: &'a Value) -> Option<&'a str> {
    // Azure Functions call their key `code`.
    let is_key_parameter = |name: &str| names_a_key(name) || name == "code";
    let is_masked = |text: &str| Masker::default().mask(text) != text;
    let has_secret = match value {
        Value::Table(fields) if name == "query_params" => {
            fields.keys().any(|name| is_key_parameter(name)) || is_masked(&value.to_string())
        }
        Value::Table(fields) => {
            return fields
                .iter()
                .find_map(|(name, value)| field_with_secret(name, value));
        }
        Value::String(url) if name.ends_with("_url") => {
            let authority = url.split('/').nth(2).unwrap_or_default();
            let mut parameters = url
                .split(['?', '&'])
                .skip(1)
                .filter_map(|it| it.split_once('='));
            authority.contains('@')
                || parameters.any(|(name, _)| is_key_parameter(name))
                || is_masked(url)
        }
        Value::String(text) => is_masked(text),
        // A helper's arguments, such as `--token VALUE`.
        Value::Array(words) => is_masked(
            &words
                .iter()
                .filter_map(Value::as_str)
                .collect::<Vec<_>>()
                .join(" "),
        ),
        _ => false,
    };
    if has_secret { Some(name) } else { None }
}

/// The value at a dotted path.
fn get<'a>(table: &'a Table, path: &str) -> Option<&'a Value> {
    match path.split_once('.') {
        Some((first, rest)) => get(table.get(first)?.as_table()?, rest),
        None => table.get(path),
    }
}

fn take_table(table: &mut Table, name: &str) -> Table {
    match table.remove(name) {
        Some(Value::Table(inner)) => inner,
        _ => Table::new(),
    }
}

fn table_of(name: &str, value: Value) -> Value {
    Table::from_iter([(name.to_owned(), value)]).into()
}
