//! The variables of an agent: none that leads to the checkout or lets it act on a forge.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::code::text::{WordList, words_and_numbers};
use crate::process::{EnvironmentPolicy, MIN_SECRET_BYTES, VariableNames, platform};

/// The variables that no agent inherits. Whole families go, since CI systems put tokens in URLs and
/// in variables of many names.
const WITHHELD: WordList = WordList(
    "ACTIONS_* AZURE_DEVOPS_* BITBUCKET_* CI_* FORGEJO_* GH_* GITEA_* GITHUB_* GITLAB_* GIT_* \
     GLAB_* GL_* INPUT_* OLDPWD* PROOFMARK_* SSH_AUTH_SOCK* SYSTEM_ACCESSTOKEN*",
);

/// The variables that name the server of a model. Without them, opencode would use the public
/// GitLab's.
const MODEL_SERVERS: WordList = WordList("GITLAB_AI_GATEWAY_URL GITLAB_INSTANCE_URL");

/// The variables that hold the path of an agent's configuration. A relative one would be found
/// among the reviewed files, so each is made absolute.
const CONFIG_PATHS: WordList = WordList(
    "AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME \
     GEMINI_CLI_SYSTEM_DEFAULTS_PATH GEMINI_CLI_SYSTEM_SETTINGS_PATH \
     GOOGLE_APPLICATION_CREDENTIALS HOME OPENCODE_CONFIG OPENCODE_CONFIG_DIR XDG_CONFIG_HOME \
     XDG_DATA_HOME",
);

/// The words that mark a name as a credential's.
const KEY_WORDS: WordList =
    WordList("apikey authorization key password pat secret sig signature token");

/// The variable that is set for an agent, so that a Proofmark which it starts can tell.
pub(super) const IN_SEAT: &str = "PROOFMARK_IN_AGENT_SEAT";

/// What every agent inherits.
pub(super) fn policy() -> EnvironmentPolicy {
    EnvironmentPolicy::default()
        .withhold(VariableNames::AnyCase(WITHHELD))
        .except(VariableNames::AnyCase(MODEL_SERVERS))
}

/// Sets the command to run in `folder`, with an agent's variables.
pub(super) fn apply(command: &mut Command, folder: &Path) {
    policy().apply(command);
    for name in CONFIG_PATHS.iter() {
        if let Some(path) = path_in(name) {
            command.env(name, path);
        }
    }
    let search_path = env::join_paths(program_folders()).unwrap_or_default();
    command
        .current_dir(folder)
        .env("PATH", search_path)
        .env("PWD", folder)
        .env(IN_SEAT, "1");
}

/// The path that a variable holds, made absolute.
pub(super) fn path_in(name: &str) -> Option<PathBuf> {
    path::absolute(env::var_os(name)?).ok()
}

/// Whether an agent would find a program of this name.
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
    let policy = policy();
    let mut keys = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if !policy.withholds(&name)
            && let Some(key) = key_in(&name, &value.to_string_lossy())
        {
            keys.push(key);
        }
    }
    keys
}

/// Whether a variable, a header or a parameter of this name is for a credential.
pub(super) fn names_a_key(name: &str) -> bool {
    words_and_numbers(name).any(|word| KEY_WORDS.has_any_case(word))
}

/// The credential that a variable or a header holds, if any.
pub(super) fn key_in(name: &str, value: &str) -> Option<String> {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let is_long_enough = value.len() >= MIN_SECRET_BYTES || name.ends_with("API_KEY");
    // A path is no secret itself.
    if names_a_key(name) && is_long_enough && !Path::new(value).exists() {
        Some(value.to_owned())
    } else {
        None
    }
}
