//! What a name says about the value assigned to it.

use super::input::Input;
use super::slices::{last_bytes, prefix_while, suffix_while};
use super::value;
use crate::code::text::{WordList, words_and_numbers};

/// Every secret-like name has one of these in it.
pub const KEYWORDS: &str = "pass pw secret token key cred auth psk pepper salt bearer _pat";

/// What a name promises about its value, from the most to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    /// `password`, `db_pass`: any literal is the secret, however weak.
    Password,
    /// `secret`, `api_key`: any literal is the secret.
    Secret,
    /// `token`, `auth`: also a lexer's word, so a plain word is not a secret.
    Token,
    /// `api_keys`, `api_key_maps`: only a random value or a strong password is a secret.
    Qualified,
    /// `stripe_key`: a random value or a strong password may be a secret, or an id.
    Key,
    /// `key`, `salt`: a random value may be a secret, but more often is not.
    Vague,
}

/// How far a name may reach on either side of its keyword.
const MAX_NAME_BYTES: usize = 64;

const PASSWORDS: WordList = WordList(
    "password passwd passphrase passcode passwort pwd pass dbpass dbpw sshpass \
    storepass keypass requirepass masterauth rootpw bindpw psk",
);
const SECRETS: WordList = WordList(
    "secret apikey secretkey accesskey privatekey authkey appkey credential \
    credentials",
);
const TOKENS: WordList = WordList("token auth authorization bearer");
/// Words that may mean a secret, or else a compiler's pass, a working directory, a mode of `fetch`,
/// a pattern or a spice.
const AMBIGUOUS: WordList = WordList("pass pwd pw credentials creds pat pepper");
/// Before an ambiguous word, these make it a password.
const ACCOUNTS: WordList = WordList(
    "admin auth database db email ftp ldap mail mongo mqtt mysql pg postgres \
    proxy rabbitmq redis root smtp sql ssh user wifi",
);
/// Before `key`, these make it a secret one.
const SECRET_KEYS: WordList = WordList(
    "api secret access private auth app account client encryption signing \
    master license licence shared subscription service admin jwt hmac aes crypto session",
);
/// Before a secret's word, these make it harmless, as in `page_token`.
const HARMLESS_OWNERS: WordList = WordList(
    "public pub publishable site cache csrf xsrf page next continuation \
    cancel cancellation sync idempotency",
);
/// Anywhere in a name, these say that the value is no longer the secret itself.
const TRANSFORMED: WordList = WordList("encrypted hashed sealed ciphertext");
/// At the end of a name, these change nothing, as in `password_prod`.
const NEUTRAL_ENDINGS: WordList = WordList(
    "value val str string text base b hex plain default prod production \
    staging live dev test old new",
);
/// At the end of a name, these say that the value is only about a secret, as in `token_url`.
const HARMLESS_ENDINGS: WordList = WordList(
    "id ids hash digest sha checksum fingerprint url uri path file name \
    names header field label type prefix pattern regex chars alphabet charset address format \
    version endpoint enc",
);

impl NameKind {
    /// Classifies a name by its words. `None` for a name that promises no secret.
    pub fn parse(name: &str) -> Option<Self> {
        let mut words = words_without_numbers(name);
        while words
            .last()
            .is_some_and(|word| NEUTRAL_ENDINGS.has_any_case(word))
        {
            words.pop();
        }
        if HARMLESS_ENDINGS.has_any_case(words.last()?) {
            return None;
        }
        let found = match Self::from_ending(&words) {
            Some(found) => found,
            None if Self::has_secret_before_end(&words) => Self::Qualified,
            None => return None,
        };
        if words.iter().any(|word| TRANSFORMED.has_any_case(word)) {
            None
        } else if words.iter().any(|word| word.eq_ignore_ascii_case("public")) {
            // `NEXT_PUBLIC_API_KEY` is shipped to browsers.
            Some(Self::Vague)
        } else {
            Some(found)
        }
    }

    /// The word for such a secret in a mask and in a finding.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Token => "token",
            Self::Secret | Self::Qualified | Self::Key | Self::Vague => "secret",
        }
    }

    /// Whether some start of the name is clearly a secret's, as `api_key` is in `api_key_map`.
    fn has_secret_before_end(words: &[&str]) -> bool {
        let mut starts = (1..words.len()).filter_map(|count| Self::from_ending(&words[..count]));
        starts.any(|name| !matches!(name, Self::Key | Self::Vague))
    }

    /// What the last words of a name say. A plural promises less than its singular.
    fn from_ending(words: &[&str]) -> Option<Self> {
        let (&last, earlier) = words.split_last()?;
        let owner = earlier.last().copied().unwrap_or_default();
        // .NET names an assembly by its `PublicKeyToken`.
        let is_public = earlier
            .iter()
            .any(|word| word.eq_ignore_ascii_case("public"));
        if HARMLESS_OWNERS.has_any_case(owner) || (is_public && owner.eq_ignore_ascii_case("key")) {
            return None;
        }
        if let Some(name) = Self::from_last_word(owner, last) {
            return Some(name);
        }
        match Self::from_last_word(owner, last.strip_suffix(['s', 'S'])?)? {
            Self::Key | Self::Vague => Some(Self::Vague),
            _ => Some(Self::Qualified),
        }
    }

    /// What the last word of a name says, given the one before it.
    fn from_last_word(owner: &str, last: &str) -> Option<Self> {
        // Some names have no separators: `PGPASSWORD`, `clientsecret`.
        let ends_with = |ending: &str| last_bytes(last, ending.len()).eq_ignore_ascii_case(ending);
        if last.eq_ignore_ascii_case("key") {
            Some(Self::key_of(owner))
        } else if AMBIGUOUS.has_any_case(last) {
            if ACCOUNTS.has_any_case(owner) {
                Some(Self::Password)
            } else {
                Some(Self::Token)
            }
        } else if PASSWORDS.has_any_case(last) || ends_with("password") || ends_with("passwd") {
            Some(Self::Password)
        } else if SECRETS.has_any_case(last) || ends_with("secret") || ends_with("apikey") {
            Some(Self::Secret)
        } else if TOKENS.has_any_case(last) || ends_with("token") {
            Some(Self::Token)
        } else if last.eq_ignore_ascii_case("salt") {
            Some(Self::Vague)
        } else {
            None
        }
    }

    /// What `key` says after this word.
    fn key_of(owner: &str) -> Self {
        const ALWAYS_SECRET: WordList = WordList("api secret");
        if owner.is_empty() {
            Self::Vague
        } else if ALWAYS_SECRET.has_any_case(owner) {
            Self::Secret
        } else if SECRET_KEYS.has_any_case(owner) {
            Self::Token
        } else {
            Self::Key
        }
    }
}

/// The whole name that has `keyword` in it.
pub fn around<'a>(input: Input<'a>, keyword: &str) -> &'a str {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    // In code a dot leads to a member. In a setting's name it is one more separator.
    let has_dots = input.syntax.has_bare_values();
    let ending = prefix_while(input.onwards(keyword), MAX_NAME_BYTES, |byte| {
        in_name(byte) || (has_dots && byte == b'.')
    });
    let mut beginning = suffix_while(input.before(keyword), MAX_NAME_BYTES, |byte| {
        in_name(byte) || byte == b'.'
    });
    if !beginning.is_empty() && input.before(beginning).ends_with('\\') {
        // The `n` of `\npassword` belongs to the escape.
        beginning = &beginning[1..];
    }
    &input.text[input.range_of(beginning).start..input.range_of(ending).end]
}

/// Whether a value talks about a secret, as a label, a header's name or a variable's name does.
pub fn is_label(value: &str) -> bool {
    let is_words = value
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || b"_-.:/ ".contains(&byte));
    let in_variable = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    let is_variable = value.contains('_') && value.bytes().all(in_variable);
    (is_words || is_variable) && words_and_numbers(value).any(is_about_secrets)
}

fn is_about_secrets(word: &str) -> bool {
    let lists = [PASSWORDS, SECRETS, TOKENS];
    lists.iter().any(|list| list.has_any_case(word)) || word.eq_ignore_ascii_case("key")
}

/// Whether the words just before `value` call it an id, a hash, a public key or ciphertext.
pub fn is_harmless_before(input: Input, value: &str) -> bool {
    const LABELS: WordList = WordList(
        "id ids uuid guid cid hash sha md digest checksum integrity fingerprint \
        thumbprint etag nonce public pub publishable site ssh ecdsa version rev revision commit \
        verification cipher recipient",
    );
    const MAX_LABEL_BYTES: usize = 60;
    let before = last_bytes(input.line_before(value), MAX_LABEL_BYTES);
    let label = before.rsplit([',', ';']).next().unwrap_or(before);
    let words = words_without_numbers(label);
    let is_harmless = |word: &&str| LABELS.has_any_case(word) || TRANSFORMED.has_any_case(word);
    let prefix = suffix_while(before, MAX_LABEL_BYTES, |byte| {
        byte > b' ' && !b"\"'`".contains(&byte)
    });
    prefix.ends_with("base64,")
        || value::is_digest(prefix)
        || words.iter().rev().take(2).any(is_harmless)
}

fn words_without_numbers(name: &str) -> Vec<&str> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    words_and_numbers(name)
        .filter(|word| !is_number(word))
        .collect()
}
