//! Files that exist to hold secrets, and settings that live beside them.

use super::input::prefix_while;
use super::name::Name;
use super::{MASK_OPENING, value};
use crate::code::change::is_source_path;
use crate::code::text::{file_name, folder_of, identifier_words, is_listed};

const WITHHELD_NAMES: &str = ".netrc _netrc .pgpass pgpass.conf .htpasswd .git-credentials \
    .dockercfg .vault-token .dev.vars .secrets kubeconfig credentials credentials.json \
    credentials.toml secrets.json secrets.toml secrets.yaml secrets.yml";
const WITHHELD_ENDINGS: &str = ".env .tfstate .tfstate.backup /.docker/config.json /.kube/config";
const SETTINGS_NAMES: &str = ".envrc .flaskenv .npmrc .pypirc .s3cfg .boto .my.cnf";
const KEY_EXTENSIONS: &str = "pem key p8 p12 pfx ppk jks keystore";
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const TEMPLATE_WORDS: &str = "example examples sample template tmpl tpl dist defaults schema md";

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
    /// What a file's name says. A template for a file of secrets is an ordinary file.
    pub fn of_path(path: &str) -> Self {
        let path = format!("/{}", path.to_ascii_lowercase());
        let name = file_name(&path).trim_end_matches('~');
        let name = [".bak", ".old", ".orig"]
            .iter()
            .find_map(|it| name.strip_suffix(it))
            .unwrap_or(name);
        if is_key_file(name) {
            return Self::Withheld;
        }
        if name
            .split(['.', '-', '_'])
            .any(|word| is_listed(TEMPLATE_WORDS, word))
        {
            return Self::Ordinary;
        }
        let is_env = [".env.", ".env-", ".env_"]
            .iter()
            .any(|it| name.starts_with(it))
            || name.contains(".env.");
        let is_settings = is_listed(SETTINGS_NAMES, name)
            || name.starts_with(".envrc.")
            || name.ends_with(".tfvars")
            || name.ends_with(".tfvars.json")
            || (name.starts_with(".env") && name.ends_with("sh") && is_source_path(name));
        let is_withheld = is_listed(WITHHELD_NAMES, name)
            || WITHHELD_ENDINGS
                .split(' ')
                .any(|it| name.ends_with(it) || path.ends_with(it))
            || (is_env && !is_source_path(name));
        let is_program =
            !name.contains('.') && folder_of(&path).trim_end_matches('/').ends_with("/bin");
        if is_settings || (is_withheld && is_program) {
            Self::Settings
        } else if is_withheld {
            Self::Withheld
        } else {
            Self::Ordinary
        }
    }

    /// The same, knowing the text: a script that is only named like a file of secrets is code.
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

/// The text with every value and comment hidden, line for line.
pub fn hidden(path: &str, text: &str) -> String {
    let mut shown = String::new();
    for line in lines(path, text) {
        shown.push_str(line.shown);
        if !line.hidden.is_empty() {
            let kind = if line.shown.ends_with('#') {
                "comment"
            } else {
                "value"
            };
            shown.extend([MASK_OPENING, kind, "]"]);
        }
        shown.push_str(line.end);
    }
    shown
}

/// The hidden values that look like secrets. A port or a host name does not.
pub fn secret_values<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
    let is_pgpass = file_name(path).contains("pgpass");
    let mut values = Vec::new();
    for line in lines(path, text) {
        let whole = line.hidden.split(" #").next().unwrap_or_default();
        let whole = whole.trim_matches([' ', '"', '\'', ',']);
        let is_named = Name::of(line.shown).is_some() && !value::is_reference(whole);
        let words = || {
            line.hidden
                .split([' ', '\t', '"', '\'', ':', ',', ';', '@'])
        };
        let in_netrc = words().skip_while(|&word| word != "password").nth(1);
        let in_pgpass = whole.splitn(5, ':').nth(4).filter(|_| is_pgpass);
        let named = [is_named.then_some(whole), in_netrc, in_pgpass]
            .into_iter()
            .flatten();
        values.extend(named.filter(|it| value::is_distinctive(it) && !value::is_filler(it)));
        values.extend(words().filter(|word| value::is_random(word) && !value::is_reference(word)));
    }
    values
}

fn is_key_file(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((_, extension)) => is_listed(KEY_EXTENSIONS, extension),
        None => SSH_KEYS.iter().any(|key| name.starts_with(key)),
    }
}

struct Line<'a> {
    shown: &'a str,
    hidden: &'a str,
    end: &'a str,
}

fn lines<'a>(path: &str, text: &'a str) -> impl Iterator<Item = Line<'a>> + use<'a> {
    let has_names = !is_key_file(path);
    // Inside a value that spans lines, what looks like a name is part of the value.
    let mut closer: Option<&str> = None;
    text.split_inclusive('\n').map(move |line| {
        let content = line.trim_end();
        let indent = content.len() - content.trim_start().len();
        let mut shown = indent;
        if let Some(awaited) = closer {
            closer = closer.filter(|_| !closes(content, awaited));
        } else if content[indent..].starts_with('#') {
            shown += 1;
        } else if let Some(length) = name_length(&content[indent..]).filter(|_| has_names) {
            shown += length;
            closer = closer_of(&content[shown..]);
        }
        Line {
            shown: &content[..shown],
            hidden: &content[shown..],
            end: &line[content.len()..],
        }
    })
}

/// The length of the `NAME=` or `"name": ` that a line begins with.
fn name_length(line: &str) -> Option<usize> {
    let assignment = line.strip_prefix("export ").unwrap_or(line);
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.\"".contains(&byte);
    let name = prefix_while(assignment, 100, fits);
    let rest = assignment[name.len()..].trim_start();
    let value = rest
        .strip_prefix('=')
        .or(rest.strip_prefix(": "))
        .or(rest.strip_prefix(":\t"));
    let value = value.or((rest == ":").then_some(""))?.trim_start();
    // The last line of a base64 value also ends in `=`.
    let is_padding = value.starts_with('=') || (value.is_empty() && rest == "=");
    let is_name = name.contains('_') || value::is_plain_words(name) || is_one_word(name);
    let is_plausible = if is_padding {
        is_name
    } else {
        !name.is_empty()
    };
    (is_plausible && (name.contains('_') || !value::is_random(name)))
        .then_some(line.len() - value.len())
}

fn is_one_word(name: &str) -> bool {
    identifier_words(name).count() == 1 && value::is_wordy(name)
}

/// What ends a value that its first line leaves open: a quote, or a here-document's word.
fn closer_of(value: &str) -> Option<&str> {
    if let Some(word) = value.strip_prefix("<<") {
        return Some(word.trim_matches(['-', '"', '\'', ' ']));
    }
    let quote = ["\"\"\"", "'''", "\"", "'", "`"]
        .into_iter()
        .find(|it| value.starts_with(it))?;
    (!closes(&value[quote.len()..], quote)).then_some(quote)
}

fn closes(line: &str, closer: &str) -> bool {
    line.match_indices(closer)
        .any(|(at, _)| !line[..at].ends_with('\\'))
}
