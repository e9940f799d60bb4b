//! The reviewer of a skill. It replies as any reviewer does, in the skill contract's words.

use serde::Deserialize;
use serde_json::Value;

use super::fields;
use super::review::{ListsFiles, ReviewReply};
use crate::skills::Grade;

#[derive(Debug, Deserialize)]
pub struct SkillReply {
    #[serde(flatten)]
    pub review: ReviewReply,
    #[serde(default, deserialize_with = "fields::optional")]
    pub enforces_discipline: bool,
    #[serde(default, deserialize_with = "fields::optional")]
    pub done_well: Option<Strength>,
    #[serde(default, deserialize_with = "fields::optional")]
    pub enhancements: Vec<String>,
    #[serde(default, deserialize_with = "fields::optional")]
    pub questions: Vec<String>,
}

/// Praise needs evidence too.
#[derive(Debug, Deserialize)]
pub struct Strength {
    pub text: String,
    pub path: String,
    pub quote: String,
}

impl ListsFiles for SkillReply {
    fn files_read(&self) -> &[String] {
        self.review.files_read()
    }
}

/// Rewords a reply's findings on the one severity scale, on which they are vetted.
pub fn grades_as_severities(mut reply: Value) -> Value {
    let findings = reply
        .get_mut("findings")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for finding in findings.filter_map(Value::as_object_mut) {
        let word = finding
            .get("severity")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let is_named = |grade: &Grade| {
            word.trim_matches([' ', '[', ']'])
                .eq_ignore_ascii_case(grade.name())
        };
        if let Some(grade) = Grade::ALL.into_iter().find(is_named) {
            finding.insert("severity".into(), grade.vetting_severity().name().into());
        }
        if let Some(dimension @ Value::Number(_)) = finding.get_mut("dimension") {
            *dimension = dimension.to_string().into();
        }
    }
    reply
}
