//! How the fields of a reply are read: required ones strictly, optional ones leniently.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::code::finding::Severity;

/// A malformed optional field counts as absent; it is not worth a repair.
pub(super) fn optional<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(field)?).unwrap_or_default())
}

/// An optional word or number, in any letter case and with or without quotes.
pub(super) fn optional_word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<Option<T>, D::Error> {
    let spellings = match Value::deserialize(field)? {
        Value::String(word) => {
            vec![
                word.to_lowercase().into(),
                word.to_uppercase().into(),
                word.parse().unwrap_or_default(),
            ]
        }
        other => vec![other],
    };
    Ok(spellings
        .into_iter()
        .find_map(|spelling| T::deserialize(spelling).ok()))
}

/// A required word, in any letter case.
pub(super) fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<T, D::Error> {
    T::deserialize(Value::from(
        String::deserialize(field)?.trim().to_lowercase(),
    ))
    .map_err(D::Error::custom)
}

/// The key must be there, though its value may be null.
pub(super) fn nullable<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(field)
}

pub(super) fn not_blank<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    match String::deserialize(field)?.trim() {
        "" => Err(D::Error::custom("a required field is blank")),
        text => Ok(text.to_owned()),
    }
}

pub(super) fn severity<'de, D: Deserializer<'de>>(field: D) -> Result<Severity, D::Error> {
    let word = String::deserialize(field)?;
    Severity::parse(&word).ok_or_else(|| {
        D::Error::custom(format!(
            "severity `{word}` is not critical, high, medium or low"
        ))
    })
}
