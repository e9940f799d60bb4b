//! Decides whether a value that a rule found is masked, reported or left alone.
//!
//! Three things count: what the name promises, how firmly the value is tied to that name, and what
//! the value looks like. Masking is generous, since a leak costs more than a hidden literal.
//! Reporting is strict, since a finding fails the review.

use super::input::Input;
use super::name::{self, NameKind};
use super::secret::{Secret, reported_if};
use super::slices::{contains_any, first_bytes, last_bytes};
use super::syntax::Syntax;
use super::value;
use crate::code::finding::Confidence;
use crate::code::text::WordList;

/// How firmly a value is tied to a secret's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It only stands close by. It is masked if it looks like nothing else, and never reported.
    Near,
    /// It stands where the secret often does, as an argument or in a list.
    Likely,
    /// It is the literal that the name is given.
    Sure,
}

/// A shorter value is never masked.
const MIN_SECRET_BYTES: usize = 4;

/// Values that a setting or a schema gives to a secret's name, and that are no secret.
const NOT_SECRETS: WordList = WordList(
    "true false null none nil yes off undefined string str text hidden \
    required optional empty unset inherit write read auto bool boolean number unknown \
    x-oauth-basic",
);

/// Judges a value that is tied to a name. `None` if it is to be left alone.
pub fn judge(input: Input, value: &str, name: NameKind, tie: Tie) -> Option<Secret> {
    let value = default_of_variable(value).unwrap_or(value);
    if value.len() < MIN_SECRET_BYTES {
        return None;
    }
    let is_random = tie != Tie::Near && (value::is_random(value) || value::is_uuid(value));
    let is_masked = match tie {
        Tie::Near => is_unmistakable(input, value) && !name::is_harmless_before(input, value),
        _ if is_random => masks_random(value, name),
        _ => masks_weak(input, value, name, tie),
    };
    if !is_masked || is_no_secret(value) {
        return None;
    }
    let is_among_secrets = input.syntax.holds_secrets();
    let is_real = match name {
        _ if tie == Tie::Near || value::is_example(value) => false,
        NameKind::Vague => false,
        NameKind::Key => is_random && is_among_secrets,
        NameKind::Qualified => is_random,
        NameKind::Password | NameKind::Secret | NameKind::Token => {
            is_random || (is_among_secrets && value::is_real_password(value))
        }
    };
    let confidence = reported_if(is_real, Confidence::Medium);
    Some(Secret {
        range: input.range_of(value),
        kind: name.kind(),
        confidence,
    })
}

/// Judges each of several values that are tied to one name.
pub fn judge_all(input: Input, candidates: Vec<(&str, Tie)>, name: NameKind) -> Vec<Secret> {
    candidates
        .into_iter()
        .filter_map(|(value, tie)| judge(input, value, name, tie))
        .collect()
}

/// Judges all that a file of secrets gives to a secret's name. There even plain words are masked,
/// and a password made of them is reported.
pub fn judge_setting(input: Input, value: &str, name: NameKind) -> Option<Secret> {
    let is_password = name == NameKind::Password;
    let is_count = !is_password && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_phrase = is_password && value.contains(' ') && name::is_label(value);
    if value.len() < MIN_SECRET_BYTES || is_count || (is_no_secret(value) && !is_phrase) {
        return None;
    }
    let is_real =
        is_password && value::is_password_of_words(value) && !is_named_nearby(input, value);
    let confidence = reported_if(is_real, Confidence::Medium);
    Some(Secret {
        range: input.range_of(value),
        kind: name.kind(),
        confidence,
    })
}

/// Whether a setting close by gives much the same word to a user, a database or the project.
fn is_named_nearby(input: Input, password: &str) -> bool {
    const MAX_DISTANCE_BYTES: usize = 4096;
    let above = last_bytes(
        input.before(input.line_before(password)),
        MAX_DISTANCE_BYTES,
    )
    .lines();
    let below = first_bytes(input.after(password), MAX_DISTANCE_BYTES)
        .lines()
        .skip(1);
    let password = password.to_ascii_lowercase();
    above
        .chain(below)
        .filter_map(|line| line.split_once(['=', ':']))
        .any(|(key, other)| gives_same_word(key, other, &password))
}

/// Whether one setting names a user, a database or the like much as the lower-case `password`
/// reads.
fn gives_same_word(key: &str, value: &str, password: &str) -> bool {
    let value = value
        .trim_matches([' ', '"', '\'', ','])
        .to_ascii_lowercase();
    contains_any(key, "user login name db database project app host")
        && NameKind::parse(key).is_none()
        && value.len() >= MIN_SECRET_BYTES
        && (password.contains(&value) || value.starts_with(password))
}

/// Judges the password of a URL or a connection string. There even one that a person chose is
/// reported, unless `address` is a developer's own machine or an example.
pub fn judge_login(input: Input, password: &str, address: &str) -> Option<Secret> {
    let mut secret = judge(input, password, NameKind::Password, Tie::Sure)?;
    let value = &input.text[secret.range.clone()];
    if !value::is_random(value) {
        let is_real = value::is_real_password(value) && !value::is_local(address);
        secret.confidence = reported_if(is_real, Confidence::Medium);
    }
    Some(secret)
}

/// Whether a value is a placeholder, a reference, a hash, ciphertext or a label.
fn is_no_secret(value: &str) -> bool {
    NOT_SECRETS.has_any_case(value)
        || value::is_filler(value)
        || value::is_reference(value)
        || value::is_digest(value)
        || value::is_ciphertext(value)
        || value::is_version(value)
        || name::is_label(value)
}

/// The `x` of `${NAME:-x}`, `${NAME:=x}` or Spring's `${name:x}`.
fn default_of_variable(value: &str) -> Option<&str> {
    let inside = value.strip_prefix("${")?.strip_suffix('}')?;
    let (_, default) = inside.split_once(':')?;
    match default.strip_prefix(['-', '=']) {
        Some(default) => Some(default),
        None if value::is_password_like(default) => Some(default),
        None => None,
    }
}

/// Whether a value's looks alone say that it is a secret, and no identifier or commit id.
fn is_unmistakable(input: Input, value: &str) -> bool {
    if value::is_scrambled(value) {
        return !value::is_commit_id(value) && (value.len() >= 24 || !input.is_in_code(value));
    }
    value::is_strong_password(value) && (value::cannot_be_code(value) || !input.is_in_code(value))
}

/// Whether a random value under such a name is masked.
fn masks_random(value: &str, name: NameKind) -> bool {
    match name {
        NameKind::Vague => {
            value.len() >= 20 && !value::is_uuid(value) && !value::is_commit_id(value)
        }
        NameKind::Qualified => !value::is_uuid(value),
        NameKind::Password | NameKind::Secret | NameKind::Token | NameKind::Key => true,
    }
}

/// Whether a value that is not random is masked. The less its name promises, the more it has to
/// look like a password.
fn masks_weak(input: Input, value: &str, name: NameKind, tie: Tie) -> bool {
    if value.contains(' ') {
        return name == NameKind::Password && tie == Tie::Sure && value::is_passphrase(value);
    }
    let is_sure = tie == Tie::Sure && input.syntax != Syntax::Translations;
    let is_among_secrets = is_sure && input.syntax.holds_secrets();
    match name {
        NameKind::Password | NameKind::Secret if is_sure => {
            !value::is_capitalised_word(value) || is_among_secrets
        }
        NameKind::Token if is_among_secrets && value.len() >= 16 => true,
        NameKind::Token if is_sure => value.len() >= 8 && value::is_mixed(value),
        NameKind::Password | NameKind::Secret | NameKind::Token => value::is_password_like(value),
        _ if is_among_secrets => value::is_password_like(value),
        NameKind::Qualified | NameKind::Key => value::is_strong_password(value),
        NameKind::Vague => false,
    }
}
