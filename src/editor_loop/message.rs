//! The Editor's message: one answer for each open item.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::seats::object_in;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Disposition {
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub id: String,
    pub disposition: Disposition,
    #[serde(default)]
    pub response: String,
}

/// What the Editor prints.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct EditorReply {
    answers: Vec<Answer>,
}

/// The answer to each of `open`. The error is worded for the Editor to act on.
pub(super) fn parse(message: &str, open: &[&str]) -> Result<BTreeMap<String, Answer>, String> {
    let mut reply: Value =
        serde_json::from_str(object_in(message, &["answers"])?).map_err(|it| it.to_string())?;
    let answers = reply
        .get_mut("answers")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for answer in answers.filter_map(Value::as_object_mut) {
        answer.retain(|_, value| !value.is_null());
        for key in ["id", "disposition"] {
            if let Some(Value::String(word)) = answer.get_mut(key) {
                *word = word.trim().to_uppercase().replace([' ', '-'], "_");
            }
        }
        if let Some(Value::String(evidence)) = answer.remove("evidence") {
            let response = answer
                .get("response")
                .and_then(Value::as_str)
                .unwrap_or_default();
            answer.insert("response".into(), format!("{response} {evidence}").into());
        }
    }
    let EditorReply { answers } = serde_json::from_value(reply).map_err(|it| it.to_string())?;
    let answer_to = |&id: &&str| {
        let mut own = answers.iter().filter(|answer| answer.id == id);
        let first = own.next().ok_or(format!("it has no answer to {id}"))?;
        match first.disposition {
            _ if own.any(|other| other.disposition != first.disposition) => {
                Err(format!("it has two different answers to {id}"))
            }
            Disposition::Reject | Disposition::Narrow if first.response.trim().is_empty() => {
                Err(format!("its answer to {id} gives no evidence"))
            }
            Disposition::NeedsUser if first.response.trim().is_empty() => {
                Err(format!("its answer to {id} asks no question"))
            }
            _ => Ok((id.to_owned(), first.clone())),
        }
    };
    open.iter().map(answer_to).collect()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_message_is_whole_or_it_is_nothing() {
        let one = |fields: &str| {
            parse(
                &format!(r#"Done. {{"answers": [{{"id": "f1", {fields}}}]}}"#),
                &["F1"],
            )
        };
        assert_eq!(
            one(r#""disposition": "needs-user", "response": "Which?""#).unwrap()["F1"].disposition,
            Disposition::NeedsUser
        );
        assert!(
            one(r#""disposition": "REJECT", "response": " ""#)
                .unwrap_err()
                .contains("no evidence")
        );
        assert!(one(r#""disposition": "APPROVE""#).is_err());
        assert!(
            parse(
                r#"{"answers": [{"id": "F1", "disposition": "ACCEPT"}]}"#,
                &["F1", "F2"]
            )
            .unwrap_err()
            .contains("F2")
        );
    }
}
