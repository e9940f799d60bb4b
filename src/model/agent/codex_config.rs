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
use crate::model::error::ModelError;

/// Settings that are passed on unchanged.
const PASSED_ON: &[&str] = &[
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

/// What a seat passes back to Codex of the user's configuration.
#[derive(Default)]
pub(super) struct CodexConfig {
    /// The settings as `KEY=VALUE`, each for `-c`.
    pub settings: Vec<String>,
    /// The variables that the settings refer to.
    pub variables: Vec<(String, String)>,
    /// The provider's credentials.
    pub keys: Vec<String>,
}

impl CodexConfig {
    /// Reads the user's configuration, and the system's.
    pub fn read() -> Result<Self, ModelError> {
        let Some(home) = user_files::folder("CODEX_HOME", ".codex") else {
            return Err(ModelError::Setup(
                "there is no home folder; set CODEX_HOME".into(),
            ));
        };
        let user = read_with_profile(&home)?;
        // Codex loads this one whatever its flags say.
        let system = read_table(&system_folder().join("config.toml"))?.unwrap_or_default();

        let mut config = Self::default();
        for name in PASSED_ON {
            if let Some(value) = value_at(&user, name) {
                config.set(name, value)?;
            }
        }
        if let Some(path) = user.get("model_catalog_json") {
            config.set("model_catalog_json", &resolved(path, &home))?;
        }
        config.set_provider(&user, &system, &home)?;
        config.disable_mcp_servers(&system)?;
        Ok(config)
    }

    /// Passes on the definition of the provider in force. If none is chosen, `OPENAI_BASE_URL` may
    /// name the server.
    fn set_provider(
        &mut self,
        user: &Table,
        system: &Table,
        home: &Path,
    ) -> Result<(), ModelError> {
        let in_force = |name: &str| user.get(name).or(system.get(name));
        let chosen = in_force("model_provider");
        let id = chosen.and_then(Value::as_str).unwrap_or("openai");
        let definition = user
            .get("model_providers")
            .and_then(|providers| providers.get(id));
        if let Some(Value::Table(provider)) = definition {
            let mut provider = provider.clone();
            resolve_paths(&mut provider, home);
            self.move_token_to_variable(&mut provider);
            self.move_headers_to_variables(&mut provider);
            return self.set("model_providers", &table_of(id, provider.into()));
        }
        if chosen.is_none()
            && in_force("openai_base_url").is_none()
            && let Some(url) = url_from_environment()?
        {
            self.set("openai_base_url", &url.into())?;
        }
        Ok(())
    }

    /// Turns off the MCP servers of the system's configuration, which would give the seat tools.
    fn disable_mcp_servers(&mut self, system: &Table) -> Result<(), ModelError> {
        let Some(Value::Table(servers)) = system.get("mcp_servers") else {
            return Ok(());
        };
        if servers.is_empty() {
            return Ok(());
        }
        let mut disabled = Table::new();
        for name in servers.keys() {
            disabled.insert(name.clone(), table_of("enabled", false.into()));
        }
        self.set("mcp_servers", &disabled.into())
    }

    /// Adds a setting. Fails if it would put a credential on the command line.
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

    /// Rewrites a provider's token to the form that names a variable.
    fn move_token_to_variable(&mut self, provider: &mut Table) {
        let token = provider.remove("experimental_bearer_token");
        if let Some(name) = provider.get("env_key").and_then(Value::as_str) {
            if let Some(key) = variable(name) {
                self.keys.push(key);
            }
        } else if let Some(Value::String(token)) = token {
            provider.insert("env_key".into(), self.add_variable(&token));
            self.keys.push(token);
        }
    }

    /// Rewrites a provider's headers to the form that names a variable for each.
    fn move_headers_to_variables(&mut self, provider: &mut Table) {
        let mut by_variable = take_table(provider, "env_http_headers");
        for (header, value) in take_table(provider, "http_headers") {
            let value = value.as_str().unwrap_or_default();
            // As in Codex, a variable that is set beats the fixed value.
            let name = by_variable.get(&header).and_then(Value::as_str);
            if name.and_then(variable).is_none() {
                self.remember_key(&header, value);
                by_variable.insert(header, self.add_variable(value));
            }
        }
        for (header, name) in &by_variable {
            if let Some(value) = name.as_str().and_then(variable) {
                self.remember_key(header, &value);
            }
        }
        if !by_variable.is_empty() {
            provider.insert("env_http_headers".into(), by_variable.into());
        }
    }

    /// Keeps a header's value for masking, if it is a credential.
    fn remember_key(&mut self, header: &str, value: &str) {
        if let Some(key) = key_in(header, value) {
            self.keys.push(key);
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

/// Reads a TOML file, if it exists.
fn read_table(path: &Path) -> Result<Option<Table>, ModelError> {
    let Some(text) = user_files::read(path)? else {
        return Ok(None);
    };
    match text.parse::<Table>() {
        Ok(table) => Ok(Some(table)),
        Err(error) => {
            let offset = error.span().unwrap_or_default().start;
            let line = 1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count();
            Err(user_files::unreadable(
                path,
                format!("line {line} is not valid TOML"),
            ))
        }
    }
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

/// Lays a profile's settings over the configuration's, table by table.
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

/// A path relative to Codex's folder, made absolute. Codex itself expands a `~`.
fn resolved(path: &Value, home: &Path) -> Value {
    match path.as_str() {
        Some(path) if !path.starts_with('~') => home.join(path).to_string_lossy().as_ref().into(),
        _ => path.clone(),
    }
}

/// The name of a field, at or under this one, that holds a credential.
fn field_with_secret<'a>(name: &'a str, value: &'a Value) -> Option<&'a str> {
    let has_secret = match value {
        Value::Table(fields) if name == "query_params" => {
            fields.keys().any(|name| is_key_parameter(name)) || has_known_secret(&value.to_string())
        }
        Value::Table(fields) => {
            return fields
                .iter()
                .find_map(|(name, value)| field_with_secret(name, value));
        }
        Value::String(url) if name.ends_with("_url") => url_has_secret(url),
        Value::String(text) => has_known_secret(text),
        // A helper's arguments, such as `--token VALUE`.
        Value::Array(words) => {
            let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
            has_known_secret(&words.join(" "))
        }
        _ => false,
    };
    if has_secret { Some(name) } else { None }
}

fn url_has_secret(url: &str) -> bool {
    let authority = url.split('/').nth(2).unwrap_or_default();
    let has_key_parameter = url
        .split(['?', '&'])
        .skip(1)
        .filter_map(|parameter| parameter.split_once('='))
        .any(|(name, _)| is_key_parameter(name));
    authority.contains('@') || has_key_parameter || has_known_secret(url)
}

fn is_key_parameter(name: &str) -> bool {
    // Azure Functions call their key `code`.
    names_a_key(name) || name == "code"
}

/// Whether the masker recognises a secret in the text.
fn has_known_secret(text: &str) -> bool {
    Masker::default().mask(text) != text
}

/// The value at a dotted path.
fn value_at<'a>(table: &'a Table, path: &str) -> Option<&'a Value> {
    match path.split_once('.') {
        Some((first, rest)) => value_at(table.get(first)?.as_table()?, rest),
        None => table.get(path),
    }
}

/// Removes a table from another. One that is missing is empty.
fn take_table(table: &mut Table, name: &str) -> Table {
    match table.remove(name) {
        Some(Value::Table(inner)) => inner,
        _ => Table::new(),
    }
}

/// A table with one entry.
fn table_of(name: &str, value: Value) -> Value {
    Table::from_iter([(name.to_owned(), value)]).into()
}
