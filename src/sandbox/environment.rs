//! The variables that the code under review inherits.
//!
//! In a clone, under `--verify` alone, it gets all but credentials and the ways back to the checkout. A
//! credential is known by the words in its variable's name, or by a value that the masker recognises.
//! One with an unremarkable name and an unknown format is passed on.
//!
//! In the sandbox, whose output goes to a model, it gets only the variables that are listed here.

use super::toolchains::search_path;
use super::view::{CERTIFICATE_VARIABLES, Network};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::code::mask::Masker;
use crate::code::text::{WordList, words_and_numbers};
use crate::process::{EnvironmentPolicy, MIN_SECRET_BYTES, VariableNames};

/// The words that mark a name as a credential's. Those with a `*` may also end a longer word, as in
/// `PGPASSWORD`.
const SECRET_WORDS: WordList = WordList(
    "askpass auth authorization cookie creds dsn jwt key keys netrc pass pat pwd tokens webhook \
     *accesskey *apikey *credential *credentials *kubeconfig *passphrase *passwd *password \
     *privatekey *secret *secretkey *secrets *token",
);

/// The variables that lead back to the user's checkout, or to the later steps of a CI job.
const PATHS_OUT_OF_THE_CLONE: WordList = WordList(
    "CI_PROJECT_DIR GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY \
     GITHUB_WORKSPACE OLDPWD",
);

/// The variables that choose a locale or a toolchain, and those that Windows needs.
const FOR_EVERY_RUN: WordList = WordList(
    "LANG LANGUAGE LC_* TZ USER LOGNAME CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH \
     LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS \
     PYENV_ROOT PYENV_VERSION CONDA_PREFIX NVM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR RBENV_ROOT GEM_PATH \
     GOROOT GOFLAGS JAVA_HOME DOTNET_ROOT SYSTEMROOT COMSPEC PATHEXT",
);
/// The variables that lead a package manager to its registry.
const FOR_SETUP: WordList = WordList(
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST \
     UV_INDEX_URL UV_DEFAULT_INDEX UV_NATIVE_TLS NPM_CONFIG_REGISTRY COREPACK_NPM_REGISTRY \
     YARN_REGISTRY GOPROXY GOSUMDB",
);
/// Settings with which package managers use what they have, and do not wait for a network.
const OFFLINE: [(&str, &str); 6] = [
    ("CARGO_NET_OFFLINE", "true"),
    ("GOPROXY", "off"),
    ("npm_config_offline", "true"),
    ("PIP_RETRIES", "0"),
    ("UV_OFFLINE", "1"),
    ("UV_NO_SYNC", "1"),
];
/// The folders of a tree whose programs come first on `PATH`.
const PROGRAMS_IN_TREE: [&str; 3] = [".venv/bin", "venv/bin", "node_modules/.bin"];

/// Where a run in the sandbox finds its folders.
pub(super) struct RunPlaces<'a> {
    /// The user's checkout.
    pub checkout: &'a Path,
    pub tree: PathBuf,
    pub home: PathBuf,
    pub temporary: PathBuf,
}

/// Gives a run in the sandbox its variables, and no others.
pub(super) fn set_allowed_variables(command: &mut Command, places: &RunPlaces, network: Network) {
    command.env_clear();
    let masker = Masker::default();
    for (name, value) in env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        let is_for_setup = FOR_SETUP.has(&upper) || CERTIFICATE_VARIABLES.has(&upper);
        let is_allowed = FOR_EVERY_RUN.has(&upper) || (is_for_setup && network == Network::Shared);
        let text = value.to_string_lossy();
        if is_allowed && !is_secret_name(&upper) && masker.mask(&text) == text {
            command.env(&name, &value);
        }
    }
    if network == Network::None {
        command.envs(OFFLINE);
    }

    let mut path: Vec<PathBuf> = PROGRAMS_IN_TREE.map(|it| places.tree.join(it)).into();
    for folder in search_path() {
        match folder.strip_prefix(places.checkout) {
            Ok(in_checkout) => path.push(places.tree.join(in_checkout)),
            Err(_) => path.push(folder),
        }
    }
    // With no environment to install into, pip puts its programs here.
    path.push(places.home.join(".local/bin"));
    // A folder whose name holds the separator cannot be listed.
    path.retain(|folder| env::join_paths([folder]).is_ok());
    command.env("PATH", env::join_paths(path).unwrap_or_default());
    // An editable install would import from the user's checkout, so the tree must come before it.
    if places.tree != places.checkout {
        let roots = [places.tree.clone(), places.tree.join("src")];
        command.env("PYTHONPATH", env::join_paths(roots).unwrap_or_default());
    }
    command
        .env("HOME", &places.home)
        .env("PWD", &places.tree)
        .env("TMPDIR", &places.temporary)
        .envs([("TERM", "dumb"), ("NO_COLOR", "1"), ("CI", "true")]);
}

/// Sets the command up to start in `clone`, without credentials. Gives a masker that knows the
/// withheld secrets, since the command may still find and print one.
pub(super) fn confine(command: &mut Command, clone: &Path, masker: &Masker) -> Masker {
    let policy = EnvironmentPolicy::default()
        .withhold(VariableNames::Exact(WordList("GIT_* PROOFMARK_*")))
        .withhold(VariableNames::AnyCase(PATHS_OUT_OF_THE_CLONE))
        .except(VariableNames::Exact(WordList("GIT_EXEC_PATH")));
    let is_secret = |name: &str, value: &str| is_secret_name(name) || masker.mask(value) != value;
    let secrets = policy.apply_with_secrets(command, is_secret);

    command
        .current_dir(clone)
        .env("PWD", clone)
        .env("GIT_TERMINAL_PROMPT", "0");
    // An empty helper makes git forget the user's.
    command
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", "credential.helper")
        .env("GIT_CONFIG_VALUE_0", "");

    masker_of(secrets)
}

/// A masker that knows the value of each of this process's variables whose name marks a credential.
pub fn masker_of_environment() -> Masker {
    let variables = env::vars_os().filter(|(name, _)| is_secret_name(&name.to_string_lossy()));
    masker_of(
        variables
            .map(|(_, value)| value.to_string_lossy().into_owned())
            .collect(),
    )
}

fn masker_of(values: Vec<String>) -> Masker {
    let mut masker = Masker::default();
    for value in values {
        // A path is no secret itself.
        if value.len() >= MIN_SECRET_BYTES && !Path::new(&value).exists() {
            masker.learn(&value);
        }
    }
    masker
}

fn is_secret_name(name: &str) -> bool {
    words_and_numbers(name).any(|word| SECRET_WORDS.has_any_case(word))
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_name_is_judged_by_its_words() {
        let secret = "GH_TOKEN OPENAI_API_KEY PGPASSWORD npm_config__authToken SSH_AUTH_SOCK \
            SYSTEM_ACCESSTOKEN MYSQL_PWD";
        for name in secret.split(' ') {
            assert!(is_secret_name(name), "{name}");
        }
        for name in "PATH HOME KEYBOARD AUTHOR TOKENIZERS_PARALLELISM CARGO_HOME".split(' ') {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
