//! What the command under `--verify` inherits: no credential, and no way back to the checkout.
//!
//! A credential is known by the words in its variable's name, or by a value that the masker
//! recognises. One with an unremarkable name and an unknown format is passed on.

use std::path::Path;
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
    let variables = std::env::vars_os().filter(|(name, _)| is_secret_name(&name.to_string_lossy()));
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
