//! What the command under `--verify` inherits.

use std::path::Path;
use std::process::Command;

use crate::code::mask::Masker;
use crate::code::text::{identifier_words, is_listed};

/// Whole words of a name.
const SECRET_WORDS: &str = "askpass auth authorization cookie creds dsn jwt key keys netrc pass \
    pat pwd tokens webhook";
/// Also the ends of words, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "ACCESSKEY APIKEY CREDENTIAL CREDENTIALS KUBECONFIG PASSPHRASE PASSWD \
    PASSWORD PRIVATEKEY SECRET SECRETKEY SECRETS TOKEN";
/// These lead back to the user's checkout, or to the later steps of a CI job.
const WAYS_BACK: &str = "CI_PROJECT_DIR GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE \
    GITHUB_STEP_SUMMARY GITHUB_WORKSPACE OLDPWD";

/// Starts the command in `clone`, without credentials. Returns a masker of the removed secrets.
pub(super) fn confine(command: &mut Command, clone: &Path, masker: &Masker) -> Masker {
    let mut removed = Masker::default();
    for (key, value) in std::env::vars_os() {
        let (name, value) = (key.to_string_lossy(), value.to_string_lossy());
        let is_secret = is_secret_name(&name) || masker.mask(&value) != value;
        // A short value may be a switch or a number, and a path is no secret itself.
        if is_secret && value.len() >= 12 && !Path::new(&*value).exists() {
            removed.learn(&value);
        }
        if is_secret || leads_back(&name) {
            command.env_remove(&key);
        }
    }
    command
        .current_dir(clone)
        .env("PWD", clone)
        .env("GIT_TERMINAL_PROMPT", "0");
    // An empty helper makes git forget the user's.
    command
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", "credential.helper");
    command.env("GIT_CONFIG_VALUE_0", "");
    removed
}

fn is_secret_name(name: &str) -> bool {
    identifier_words(name)
        .map(str::to_ascii_uppercase)
        .any(|word| {
            is_listed(SECRET_WORDS, &word)
                || SECRET_ENDINGS.split(' ').any(|end| word.ends_with(end))
        })
}

fn leads_back(name: &str) -> bool {
    let is_gits = name.starts_with("GIT_") && name != "GIT_EXEC_PATH";
    is_gits || name.starts_with("PROOFMARK_") || is_listed(WAYS_BACK, name)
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
