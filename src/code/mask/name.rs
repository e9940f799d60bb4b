//! What a name says about the value assigned to it.

use super::input::{Input, last_bytes, prefix_while, suffix_while};
use super::value;
use crate::code::text::{is_listed, words_and_numbers};

/// Every secret-like name has one of these in it.
pub const KEYWORDS: &str = "pass pw secret token key cred auth psk pepper salt bearer _pat";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name {
    /// Any literal is the secret, however weak.
    Password,
    /// `secret`, `api_key`: likewise.
    Secret,
    /// Also a lexer's word, so a plain word is not a secret.
    Token,
    /// `api_keys`, `api_key_maps`: only a random value or a strong password is a secret.
    Qualified,
    /// `stripe_key`: such a value may be a secret, or an id.
    Key,
    /// `key`, `salt`: a random value may be a secret, but more often is not.
    Vague,
}

const NAME_LIMIT: usize = 64;

const PASSWORDS: &str = "password passwd passphrase passcode passwort pwd pass dbpass dbpw sshpass \
    storepass keypass requirepass masterauth rootpw bindpw psk";
const SECRETS: &str = "secret apikey secretkey accesskey privatekey authkey appkey credential \
    credentials";
const TOKENS: &str = "token auth authorization bearer";
/// Also a compiler's pass, a working directory, a mode of `fetch`, a pattern and a spice.
const AMBIGUOUS: &str = "pass pwd pw credentials creds pat pepper";
/// Before an ambiguous word, these make it a password.
const ACCOUNTS: &str = "admin auth database db email ftp ldap mail mongo mqtt mysql pg postgres \
    proxy rabbitmq redis root smtp sql ssh user wifi";
const SECRET_KEYS: &str = "api secret access private auth app account client encryption signing \
    master license licence shared subscription service admin jwt hmac aes crypto session";
const HARMLESS_OWNERS: &str = "public pub publishable site cache csrf xsrf page next continuation \
    cancel cancellation sync idempotency";
/// Anywhere in a name, these say that the value is no longer the secret itself.
const TRANSFORMED: &str = "encrypted hashed sealed ciphertext";
const NEUTRAL_ENDINGS: &str = "value val str string text base b hex plain default prod production \
    staging live dev test old new";
const HARMLESS_ENDINGS: &str = "id ids hash digest sha checksum fingerprint url uri path file name \
    names header field label type prefix pattern regex chars alphabet charset address format \
    version endpoint enc";

impl Name {
    /// `None` for a name that promises no secret.
    pub fn of(name: &str) -> Option<Self> {
        let mut words: Vec<&str> = words_and_numbers(name)
            .filter(|word| !is_number(word))
            .collect();
        while words
            .pop_if(|word| is_listed(NEUTRAL_ENDINGS, word))
            .is_some()
        {}
        if is_listed(HARMLESS_ENDINGS, words.last()?) {
            return None;
        }
        let found = Self::ending(&words).or_else(|| {
            let mut earlier = (1..words.len()).filter_map(|count| Self::ending(&words[..count]));
            earlier
                .find(|name| !matches!(name, Self::Key | Self::Vague))
                .map(|_| Self::Qualified)
        })?;
        if words.iter().any(|word| is_listed(TRANSFORMED, word)) {
            None
        } else if words.iter().any(|word| word.eq_ignore_ascii_case("public")) {
            // `NEXT_PUBLIC_API_KEY` is shipped to browsers.
            Some(Self::Vague)
        } else {
            Some(found)
        }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Token => "token",
            Self::Secret | Self::Qualified | Self::Key | Self::Vague => "secret",
        }
    }

    fn ending(words: &[&str]) -> Option<Self> {
        let (&last, earlier) = words.split_last()?;
        let owner = earlier.last().copied().unwrap_or_default();
        // .NET names an assembly by its `PublicKeyToken`.
        let is_public = earlier
            .iter()
            .any(|word| word.eq_ignore_ascii_case("public"));
        if is_listed(HARMLESS_OWNERS, owner) || (is_public && owner.eq_ignore_ascii_case("key")) {
            return None;
        }
        if let Some(name) = Self::word(owner, last) {
            return Some(name);
        }
        match Self::word(owner, last.strip_suffix(['s', 'S'])?)? {
            Self::Key | Self::Vague => Some(Self::Vague),
            _ => Some(Self::Qualified),
        }
    }

    /// What the last word of a name says, given the one before it.
    fn word(owner: &str, last: &str) -> Option<Self> {
        // Some names have no separators: `PGPASSWORD`, `clientsecret`.
        let ends_with = |ending: &str| last_bytes(last, ending.len()).eq_ignore_ascii_case(ending);
        if last.eq_ignore_ascii_case("key") {
            Some(Self::key_of(owner))
        } else if is_listed(AMBIGUOUS, last) {
            Some(if is_listed(ACCOUNTS, owner) {
                Self::Password
            } else {
                Self::Token
            })
        } else if is_listed(PASSWORDS, last) || ends_with("password") || ends_with("passwd") {
            Some(Self::Password)
        } else if is_listed(SECRETS, last) || ends_with("secret") || ends_with("apikey") {
            Some(Self::Secret)
        } else if is_listed(TOKENS, last) || ends_with("token") {
            Some(Self::Token)
        } else if last.eq_ignore_ascii_case("salt") {
            Some(Self::Vague)
        } else {
            None
        }
    }

    /// What `key` says after this word.
    fn key_of(owner: &str) -> Self {
        if owner.is_empty() {
            Self::Vague
        } else if is_listed("api secret", owner) {
            Self::Secret
        } else if is_listed(SECRET_KEYS, owner) {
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
    let ending = prefix_while(input.onwards(keyword), NAME_LIMIT, |it| {
        in_name(it) || (has_dots && it == b'.')
    });
    let mut beginning = suffix_while(input.before(keyword), NAME_LIMIT, |it| {
        in_name(it) || it == b'.'
    });
    if !beginning.is_empty() && input.before(beginning).ends_with('\\') {
        // The `n` of `\npassword` belongs to the escape.
        beginning = &beginning[1..];
    }
    &input.text[input.range_of(beginning).start..input.range_of(ending).end]
}

/// Whether a value talks about a secret, as a label, a header's name or a variable's name does.
pub fn is_label(value: &str) -> bool {
    let is_about_secrets = |word: &str| {
        [PASSWORDS, SECRETS, TOKENS, "key"]
            .iter()
            .any(|list| is_listed(list, word))
    };
    let is_words = value
        .bytes()
        .all(|byte| byte.is_ascii_alphabetic() || b"_-.:/ ".contains(&byte));
    let in_variable = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    let is_variable = value.contains('_') && value.bytes().all(in_variable);
    (is_words || is_variable) && words_and_numbers(value).any(is_about_secrets)
}

/// Whether the words just before `value` call it an id, a hash, a public key or ciphertext.
pub fn is_harmless_before(input: Input, value: &str) -> bool {
    const LABELS: &str = "id ids uuid guid cid hash sha md digest checksum integrity fingerprint \
        thumbprint etag nonce public pub publishable site ssh ecdsa version rev revision commit \
        verification cipher recipient";
    let before = last_bytes(input.line_before(value), 60);
    let label = before.rsplit([',', ';']).next().unwrap_or(before);
    let words: Vec<&str> = words_and_numbers(label)
        .filter(|word| !is_number(word))
        .collect();
    let is_harmless = |word: &&str| is_listed(LABELS, word) || is_listed(TRANSFORMED, word);
    let prefix = suffix_while(before, 60, |byte| byte > b' ' && !b"\"'`".contains(&byte));
    prefix.ends_with("base64,")
        || value::is_digest(prefix)
        || words.iter().rev().take(2).any(is_harmless)
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
