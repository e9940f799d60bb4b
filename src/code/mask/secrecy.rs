//! Recognises by name the files that exist to hold secrets, and the settings that live beside them.

use super::slices::{ends_with_any, starts_with_any};
use crate::code::change::is_source_path;
use crate::code::text::{WordList, file_name, folder_of};

const WITHHELD_NAMES: WordList = WordList(
    ".netrc _netrc .pgpass pgpass.conf .htpasswd .git-credentials \
    .dockercfg .vault-token .dev.vars .secrets kubeconfig credentials credentials.json \
    credentials.toml secrets.json secrets.toml secrets.yaml secrets.yml",
);
const WITHHELD_ENDINGS: &[&str] = &[
    ".env",
    ".tfstate",
    ".tfstate.backup",
    "/.docker/config.json",
    "/.kube/config",
];
const SETTINGS_NAMES: WordList = WordList(".envrc .flaskenv .npmrc .pypirc .s3cfg .boto .my.cnf");
const KEY_EXTENSIONS: WordList = WordList("pem key p8 p12 pfx ppk jks keystore");
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const TEMPLATE_WORDS: WordList =
    WordList("example examples sample template tmpl tpl dist defaults schema md");

/// How much of a file a model may see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    /// All of it, but for the secrets that are recognised.
    Ordinary,
    /// Settings or a script that often hold secrets: all but the values that could be one.
    Settings,
    /// None of it.
    Withheld,
}

impl Secrecy {
    /// Judges a file by its name. A template for a file of secrets is an ordinary file.
    pub fn of_path(path: &str) -> Self {
        let path = format!("/{}", path.to_ascii_lowercase());
        let name = file_name(&path).trim_end_matches('~');
        let name = [".bak", ".old", ".orig"]
            .iter()
            .find_map(|backup| name.strip_suffix(backup))
            .unwrap_or(name);
        if is_key_file(name) {
            return Self::Withheld;
        }
        let mut words = name.split(['.', '-', '_']);
        if words.any(|word| TEMPLATE_WORDS.has_any_case(word)) {
            return Self::Ordinary;
        }
        let is_withheld = is_secrets_name(name) || ends_with_any(&path, WITHHELD_ENDINGS);
        let is_program =
            !name.contains('.') && folder_of(&path).trim_end_matches('/').ends_with("/bin");
        if is_settings_name(name) || (is_withheld && is_program) {
            Self::Settings
        } else if is_withheld {
            Self::Withheld
        } else {
            Self::Ordinary
        }
    }

    /// Judges a file by its name and text. A script that is only named like a file of secrets is
    /// code.
    pub fn of(path: &str, text: &str) -> Self {
        let is_script = text.starts_with("#!/") && !file_name(path).contains('.');
        match Self::of_path(path) {
            Self::Withheld if is_script && !is_key_file(path) => Self::Settings,
            secrecy => secrecy,
        }
    }
}

/// Whether a file's name says that no model may see it.
pub fn is_withheld(path: &str) -> bool {
    Secrecy::of_path(path) == Secrecy::Withheld
}

/// Whether a file's name says that it gives values to secrets, which other files may repeat.
pub fn defines_secrets(path: &str) -> bool {
    Secrecy::of_path(path) != Secrecy::Ordinary && !is_key_file(path)
}

/// Whether a lower-case name is that of a file which exists to hold secrets.
fn is_secrets_name(name: &str) -> bool {
    let is_env = starts_with_any(name, &[".env.", ".env-", ".env_"]) || name.contains(".env.");
    WITHHELD_NAMES.has_any_case(name)
        || ends_with_any(name, WITHHELD_ENDINGS)
        || (is_env && !is_source_path(name))
}

/// Whether a lower-case name is that of settings or a script which often hold secrets.
fn is_settings_name(name: &str) -> bool {
    let is_env_script = name.starts_with(".env") && name.ends_with("sh") && is_source_path(name);
    SETTINGS_NAMES.has_any_case(name)
        || name.starts_with(".envrc.")
        || ends_with_any(name, &[".tfvars", ".tfvars.json"])
        || is_env_script
}

/// Whether a file's name says that it holds a private key or a key store.
pub fn is_key_file(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((_, extension)) => KEY_EXTENSIONS.has_any_case(extension),
        None => starts_with_any(&name, SSH_KEYS),
    }
}
