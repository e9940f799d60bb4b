//! What a name says about the value assigned to it.

use super::is_listed;
use crate::util::identifier_words;

/// Every secret-like name has one of these in it.
pub const KEYWORDS: &str = "pass pwd secret token key credential auth";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name {
    /// Any literal is the secret, however weak.
    Password,
    /// `secret`, `api_key`: likewise.
    Secret,
    /// Also a lexer's word, so a plain word is not a secret.
    Token,
    /// `api_key_maps`: only a random value is a secret.
    Qualified,
    /// `key`, `page_token`: a random value may be a secret, but more often is not.
    Vague,
}

const PASSWORDS: &str = "password passwd passphrase pwd pass pgpassword dbpassword dbpass";
const SECRETS: &str = "secret apikey secretkey accesskey privatekey authkey appkey credential \
    credentials clientsecret apisecret appsecret";
const TOKENS: &str = "token authtoken accesstoken apitoken auth authorization";
const SECRET_KEYS: &str = "api secret access private auth app account client encryption signing \
    master license licence shared subscription service admin jwt hmac aes crypto session";
const HARMLESS_OWNERS: &str = "public pub publishable site cache csrf xsrf page next continuation \
    cancel cancellation sync idempotency";
const NEUTRAL_ENDINGS: &str = "value val str string text base b hex plain default prod dev test";
const HARMLESS_ENDINGS: &str = "id ids hash hashed digest sha checksum fingerprint url uri path \
    file name names header field label type prefix pattern regex chars alphabet charset address \
    format version endpoint";

impl Name {
    /// `None` for a name that promises no secret.
    pub fn of(name: &str) -> Option<Self> {
        let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        let mut words: Vec<&str> = identifier_words(name).filter(|word| !is_number(word)).collect();
        while words.pop_if(|word| is_listed(NEUTRAL_ENDINGS, word)).is_some() {}
        if is_listed(HARMLESS_ENDINGS, words.last()?) {
            return None;
        }
        Self::ending(&words).or_else(|| {
            let mut earlier = (1..words.len()).filter_map(|count| Self::ending(&words[..count]));
            earlier.any(|name| name != Self::Vague).then_some(Self::Qualified)
        })
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Password => "password",
            Self::Token => "token",
            Self::Secret | Self::Qualified | Self::Vague => "secret",
        }
    }

    fn ending(words: &[&str]) -> Option<Self> {
        let (&last, earlier) = words.split_last()?;
        let owner = earlier.last().copied().unwrap_or_default();
        let is_key = last.eq_ignore_ascii_case("key");
        // .NET names an assembly by its `PublicKeyToken`.
        let is_public = earlier.iter().any(|word| word.eq_ignore_ascii_case("public"));
        if is_listed(HARMLESS_OWNERS, owner) || (is_public && owner.eq_ignore_ascii_case("key")) {
            None
        } else if is_listed("pass pwd credentials", last) {
            // Also a compiler's pass, a working directory and a mode of `fetch`.
            Some(if is_listed("db smtp mail admin", owner) { Self::Password } else { Self::Token })
        } else if is_listed(PASSWORDS, last) {
            Some(Self::Password)
        } else if is_listed(SECRETS, last) || (is_key && is_listed("api secret", owner)) {
            Some(Self::Secret)
        } else if is_listed(TOKENS, last) || (is_key && is_listed(SECRET_KEYS, owner)) {
            Some(Self::Token)
        } else {
            is_key.then_some(Self::Vague)
        }
    }
}

/// Whether a value talks about a secret, as a label, a header's name or a variable's name does.
pub fn is_label(value: &str) -> bool {
    let is_about_secrets =
        |word: &str| [PASSWORDS, SECRETS, TOKENS, "key"].iter().any(|list| is_listed(list, word));
    value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.: ".contains(&byte))
        && identifier_words(value).any(is_about_secrets)
}
