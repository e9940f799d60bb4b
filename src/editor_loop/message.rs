//! The Editor's message: one answer for each open item.
//!
//! The message may have prose around its JSON object, and small slips of spelling are mended. It is
//! taken whole or not at all. Answers to items that are not open are ignored.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::seats::object_in;

// What the Editor makes of an item. Doc comments on these three types are printed in their schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Disposition", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum EditorDisposition {
    /// The item is right, and you have fixed it.
    Accept,
    /// Part of it is right, and you have fixed that part.
    Narrow,
    /// It is wrong, and your response names the code that shows so.
    Reject,
    /// You have read the note.
    Acknowledge,
    /// Only the user can decide, and your response is the question.
    NeedsUser,
}

// The Editor's answer to the item with this id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub id: String,
    pub disposition: EditorDisposition,
    #[serde(default)]
    pub response: String,
}

/// What the Editor prints.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct EditorReply {
    answers: Vec<Answer>,
}

impl EditorDisposition {
    /// Whether the Editor holds that the item is wrong, in whole or in part.
    pub(super) fn disputes(self) -> bool {
        matches!(self, Self::Reject | Self::Narrow)
    }
}

/// Reads the answer to each of `open_ids`, by id. The error is worded for the Editor to act on.
pub(super) fn parse_answers(
    message: &str,
    open_ids: &[&str],
) -> Result<BTreeMap<String, Answer>, String> {
    let object = object_in(message, &["answers"])?;
    let mut reply: Value = serde_json::from_str(object).map_err(|error| error.to_string())?;
    if let Some(Value::Array(answers)) = reply.get_mut("answers") {
        for answer in answers.iter_mut().filter_map(Value::as_object_mut) {
            normalise(answer);
        }
    }
    let reply: EditorReply = serde_json::from_value(reply).map_err(|error| error.to_string())?;

    let mut answers = BTreeMap::new();
    for &id in open_ids {
        answers.insert(id.to_owned(), answer_to(id, &reply.answers)?.clone());
    }
    Ok(answers)
}

/// Mends the usual slips: a `null`, a word such as `needs-user`, and evidence in a field of its own.
fn normalise(answer: &mut Map<String, Value>) {
    answer.retain(|_, value| !value.is_null());
    for key in ["id", "disposition"] {
        if let Some(Value::String(word)) = answer.get_mut(key) {
            *word = word.trim().to_uppercase().replace([' ', '-'], "_");
        }
    }
    if let Some(Value::String(evidence)) = answer.remove("evidence") {
        let response = answer.get("response").and_then(Value::as_str);
        let joined = format!("{} {evidence}", response.unwrap_or_default());
        answer.insert("response".into(), joined.into());
    }
}

/// The first answer to an item, if it is usable and no other contradicts it.
fn answer_to<'a>(id: &str, answers: &'a [Answer]) -> Result<&'a Answer, String> {
    let mut candidates = answers.iter().filter(|answer| answer.id == id);
    let Some(answer) = candidates.next() else {
        return Err(format!("it has no answer to {id}"));
    };
    if candidates.any(|other| other.disposition != answer.disposition) {
        return Err(format!("it has two different answers to {id}"));
    }
    let is_blank = answer.response.trim().is_empty();
    if is_blank && answer.disposition.disputes() {
        return Err(format!("its answer to {id} gives no evidence"));
    }
    if is_blank && answer.disposition == EditorDisposition::NeedsUser {
        return Err(format!("its answer to {id} asks no question"));
    }
    Ok(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_whole_or_it_is_nothing() {
        let one = |fields: &str| {
            parse_answers(
                &format!(r#"Done. {{"answers": [{{"id": "f1", {fields}}}]}}"#),
                &["F1"],
            )
        };
        assert_eq!(
            one(r#""disposition": "needs-user", "response": "Which?""#).unwrap()["F1"].disposition,
            EditorDisposition::NeedsUser
        );
        assert!(
            one(r#""disposition": "REJECT", "response": " ""#)
                .unwrap_err()
                .contains("no evidence")
        );
        assert!(one(r#""disposition": "APPROVE""#).is_err());
        assert!(
            parse_answers(
                r#"{"answers": [{"id": "F1", "disposition": "ACCEPT"}]}"#,
                &["F1", "F2"]
            )
            .unwrap_err()
            .contains("F2")
        );
    }
}
