//! Decides whether a value that a rule found is masked, reported or left alone.
//!
//! Three things count: what the name promises, how firmly the value is tied to that name, and what
//! the value looks like. Masking is generous, since a leak costs more than a hidden literal.
//! Reporting is strict, since a finding fails the review.

use super::input::{Input, Syntax, first_bytes, has_any, last_bytes};
use super::name::{self, Name};
use super::{Secret, value};
use crate::code::finding::Confidence;
use crate::code::text::is_listed;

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

const NOT_SECRETS: &str = "true false null none nil yes off undefined string str text hidden \
    required optional empty unset inherit write read auto bool boolean number unknown \
    x-oauth-basic";

/// The secret that `value` is, if any.
pub fn judge(input: Input, value: &str, name: Name, tie: Tie) -> Option<Secret> {
    let value = default_of_variable(value).unwrap_or(value);
    if value.len() < 4 {
        return None;
    }
    let is_random = tie != Tie::Near && (value::is_random(value) || value::is_uuid(value));
    let is_masked = match tie {
        Tie::Near => is_unmistakable(input, value) && !name::is_harmless_before(input, value),
        _ if is_random => hides_random(value, name),
        _ => hides_weak(input, value, name, tie),
    };
    if !is_masked || is_no_secret(value) {
        return None;
    }
    let is_among_secrets = input.syntax.holds_secrets();
    let is_real = match name {
        _ if tie == Tie::Near || value::is_example(value) => false,
        Name::Vague => false,
        Name::Key => is_random && is_among_secrets,
        Name::Qualified => is_random,
        Name::Password | Name::Secret | Name::Token => {
            is_random || (is_among_secrets && value::is_real_password(value))
        }
    };
    let confidence = if is_real {
        Some(Confidence::Medium)
    } else {
        None
    };
    Some(Secret {
        range: input.range_of(value),
        kind: name.kind(),
        confidence,
    })
}

/// Judges all that a file of secrets gives to a secret's name. There even plain words are masked,
/// and a password made of them is reported.
pub fn judge_setting(input: Input, value: &str, name: Name) -> Option<Secret> {
    let is_password = name == Name::Password;
    let is_count = !is_password && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_phrase = is_password && value.contains(' ') && name::is_label(value);
    if value.len() < 4 || is_count || (is_no_secret(value) && !is_phrase) {
        return None;
    }
    let is_real =
        is_password && value::is_password_of_words(value) && !is_named_nearby(input, value);
    let confidence = if is_real {
        Some(Confidence::Medium)
    } else {
        None
    };
    Some(Secret {
        range: input.range_of(value),
        kind: name.kind(),
        confidence,
    })
}

/// Whether a setting close by gives much the same word to a user, a database or the project.
fn is_named_nearby(input: Input, password: &str) -> bool {
    const REACH: usize = 4096;
    let above = last_bytes(input.before(input.line_before(password)), REACH).lines();
    let below = first_bytes(input.after(password), REACH).lines().skip(1);
    let password = password.to_ascii_lowercase();
    above
        .chain(below)
        .filter_map(|line| line.split_once(['=', ':']))
        .any(|(key, other)| {
            let other = other
                .trim_matches([' ', '"', '\'', ','])
                .to_ascii_lowercase();
            has_any(key, "user login name db database project app host")
                && Name::of(key).is_none()
                && other.len() >= 4
                && (password.contains(&other) || other.starts_with(&password))
        })
}

/// Judges the password of a URL or a connection string. There even one that a person chose is
/// reported, unless `address` is a developer's own machine or an example.
pub fn judge_login(input: Input, password: &str, address: &str) -> Option<Secret> {
    let mut secret = judge(input, password, Name::Password, Tie::Sure)?;
    let value = &input.text[secret.range.clone()];
    if !value::is_random(value) {
        let is_real = value::is_real_password(value) && !value::is_local(address);
        secret.confidence = if is_real {
            Some(Confidence::Medium)
        } else {
            None
        };
    }
    Some(secret)
}

/// Whether it is a placeholder, a reference, a hash, ciphertext or a label.
fn is_no_secret(value: &str) -> bool {
    is_listed(NOT_SECRETS, value)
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

/// Whether its looks alone say that it is a secret, and no identifier or commit id.
fn is_unmistakable(input: Input, value: &str) -> bool {
    if value::is_scrambled(value) {
        return !value::is_commit_id(value) && (value.len() >= 24 || !input.is_in_code(value));
    }
    value::is_strong_password(value) && (value::cannot_be_code(value) || !input.is_in_code(value))
}

fn hides_random(value: &str, name: Name) -> bool {
    match name {
        Name::Vague => value.len() >= 20 && !value::is_uuid(value) && !value::is_commit_id(value),
        Name::Qualified => !value::is_uuid(value),
        Name::Password | Name::Secret | Name::Token | Name::Key => true,
    }
}

fn hides_weak(input: Input, value: &str, name: Name, tie: Tie) -> bool {
    if value.contains(' ') {
        return name == Name::Password && tie == Tie::Sure && value::is_passphrase(value);
    }
    let is_sure = tie == Tie::Sure && input.syntax != Syntax::Translations;
    let is_among_secrets = is_sure && input.syntax.holds_secrets();
    match name {
        Name::Password | Name::Secret if is_sure => {
            !value::is_capitalised_word(value) || is_among_secrets
        }
        Name::Token if is_among_secrets && value.len() >= 16 => true,
        Name::Token if is_sure => value.len() >= 8 && value::is_mixed(value),
        Name::Password | Name::Secret | Name::Token => value::is_password_like(value),
        _ if is_among_secrets => value::is_password_like(value),
        Name::Qualified | Name::Key => value::is_strong_password(value),
        Name::Vague => false,
    }
}
