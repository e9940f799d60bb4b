//! How the fields of a reply are read: required ones strictly, optional ones leniently.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::code::finding::Severity;

/// Reads an optional field. One that is malformed counts as absent, as it is not worth a repair.
pub(super) fn optional<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(field)?).unwrap_or_default())
}

/// Reads an optional word or number, in any letter case and with or without quotes.
pub(super) fn optional_word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<Option<T>, D::Error> {
    let spellings = match Value::deserialize(field)? {
        Value::String(word) => {
            let unquoted: Value = word.parse().unwrap_or_default();
            vec![
                word.to_lowercase().into(),
                word.to_uppercase().into(),
                unquoted,
            ]
        }
        other => vec![other],
    };
    Ok(spellings
        .into_iter()
        .find_map(|spelling| T::deserialize(spelling).ok()))
}

/// Reads a required word, in any letter case.
pub(super) fn word<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<T, D::Error> {
    let word = String::deserialize(field)?.trim().to_lowercase();
    T::deserialize(Value::from(word)).map_err(D::Error::custom)
}

/// Reads a field whose key must be there, though its value may be null.
pub(super) fn nullable<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Option::deserialize(field)
}

/// Reads a required text that must hold more than white space, and trims it.
pub(super) fn not_blank<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    match String::deserialize(field)?.trim() {
        "" => Err(D::Error::custom("a required field is blank")),
        text => Ok(text.to_owned()),
    }
}

/// Reads a required severity, with an error that tells the model which ones there are.
pub(super) fn severity<'de, D: Deserializer<'de>>(field: D) -> Result<Severity, D::Error> {
    let word = String::deserialize(field)?;
    let Some(severity) = Severity::parse(&word) else {
        let problem = format!("severity `{word}` is not critical, high, medium or low");
        return Err(D::Error::custom(problem));
    };
    Ok(severity)
}
