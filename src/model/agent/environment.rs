//! The variables of an agent: none that leads to the checkout or lets it act on a forge.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::code::text::{identifier_words, is_listed};
use crate::process::platform;

/// How the names of withheld variables start. Whole families go, since CI systems put tokens in
/// URLs and in variables of many names.
const WITHHELD: &[&str] = &[
    "ACTIONS_",
    "AZURE_DEVOPS_",
    "BITBUCKET_",
    "CI_",
    "FORGEJO_",
    "GH_",
    "GITEA_",
    "GITHUB_",
    "GITLAB_",
    "GIT_",
    "GLAB_",
    "GL_",
    "INPUT_",
    "OLDPWD",
    "PROOFMARK_",
    "SSH_AUTH_SOCK",
    "SYSTEM_ACCESSTOKEN",
];

/// These name the server of a model. Without them, opencode would use the public GitLab's.
const KEPT: &str = "GITLAB_AI_GATEWAY_URL GITLAB_INSTANCE_URL";

/// These name an agent's configuration. A relative one would be found among the reviewed files.
const PATHS: &str = "AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE CLAUDE_CONFIG_DIR CODEX_HOME \
    GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_DEFAULTS_PATH GEMINI_CLI_SYSTEM_SETTINGS_PATH \
    GOOGLE_APPLICATION_CREDENTIALS HOME OPENCODE_CONFIG OPENCODE_CONFIG_DIR XDG_CONFIG_HOME \
    XDG_DATA_HOME";

/// Set for an agent, so that a Proofmark which it starts can tell.
pub(super) const IN_SEAT: &str = "PROOFMARK_IN_AGENT_SEAT";

pub(super) fn is_withheld(name: &str) -> bool {
    let name = name.to_uppercase();
    WITHHELD.iter().any(|start| name.starts_with(start)) && !is_listed(KEPT, &name)
}

/// Sets the command to run in `folder`, with an agent's variables.
pub(super) fn apply(command: &mut Command, folder: &Path) {
    for (name, _) in env::vars_os() {
        if is_withheld(&name.to_string_lossy()) {
            command.env_remove(name);
        }
    }
    for name in PATHS.split(' ') {
        if let Some(path) = path_in(name) {
            command.env(name, path);
        }
    }
    command.env(
        "PATH",
        env::join_paths(program_folders()).unwrap_or_default(),
    );
    command
        .current_dir(folder)
        .env("PWD", folder)
        .env(IN_SEAT, "1");
}

/// The path that a variable holds, made absolute.
pub(super) fn path_in(name: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(name)?).ok()
}

pub fn is_on_path(program: &str) -> bool {
    program_folders()
        .iter()
        .any(|folder| platform::is_program(&folder.join(program)))
}

/// The PATH without its relative entries, which would find programs among the reviewed files.
fn program_folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect()
}

/// The credentials among the variables that an agent inherits. They are known by the words in their
/// names, since opencode alone takes the keys of about a hundred providers.
pub(super) fn inherited_keys() -> Vec<String> {
    let mut keys = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if !is_withheld(&name) {
            keys.extend(key_in(&name, &value.to_string_lossy()));
        }
    }
    keys
}

/// Whether a variable, a header or a parameter of this name is for a credential.
pub(super) fn names_a_key(name: &str) -> bool {
    const WORDS: &str = "apikey authorization key password pat secret sig signature token";
    identifier_words(name).any(|word| is_listed(WORDS, word))
}

/// The credential that a variable or a header holds, if any.
pub(super) fn key_in(name: &str, value: &str) -> Option<String> {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    // A short value may be a switch or a number, and a path is no secret itself.
    let is_long_enough = value.len() >= 12 || name.ends_with("API_KEY");
    if names_a_key(name) && is_long_enough && !Path::new(value).exists() {
        Some(value.to_owned())
    } else {
        None
    }
}
