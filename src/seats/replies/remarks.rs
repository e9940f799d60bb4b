//! What a reply may say besides its findings. Only some contracts and scopes ask for each part.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::checks::RuleProposal;
use crate::code::text::WordList;
use crate::record::{Aspect, CriterionStatus, Mark, Playbook};

/// What a model writes in a list that it has nothing for.
const NOTHING: WordList = WordList("none n/a");

/// The optional fields of a reply. One that is malformed counts as absent.
#[derive(Debug, Default, PartialEq)]
pub struct Remarks {
    /// The seat's judgements of the acceptance criteria.
    pub criteria: Vec<CriterionAnswer>,
    /// The seat's judgements of others' comments on a pull request.
    pub comments: Vec<CommentAnswer>,
    /// The rows that the seat would add to the repository's rules.
    pub rule_rows: Vec<RuleProposal>,
    pub questions: Vec<String>,
    pub praise: Vec<String>,
    pub info: Vec<String>,
    /// The seat's lines of the risk assessment or the threat model.
    pub risk: BTreeMap<Aspect, String>,
    /// The seat's marks for the checklist, each under the name that the model gave the row.
    dimensions: Vec<(String, Mark)>,
}

/// A seat's judgement of one acceptance criterion, which it names by its id or by its text.
#[derive(Debug, PartialEq)]
pub struct CriterionAnswer {
    pub id: Option<String>,
    pub text: Option<String>,
    pub status: CriterionStatus,
    /// Whether the seat thinks it unsafe to ship without this criterion.
    pub is_unsafe: bool,
    pub reason: Option<String>,
}

/// A seat's judgement of someone else's comment.
#[derive(Debug, PartialEq)]
pub struct CommentAnswer {
    pub id: String,
    pub is_valid: bool,
    pub reason: String,
}

impl Remarks {
    /// Reads the optional fields of a valid reply.
    pub fn from_reply(reply: &Value) -> Self {
        Self {
            criteria: items(&reply["criteria"], criterion_answer),
            comments: items(&reply["comments"], comment_answer),
            rule_rows: items(&reply["rule_rows"], RuleProposal::from_reply),
            questions: sentences(&reply["questions"]),
            praise: sentences(&reply["praise"]),
            info: sentences(&reply["info"]),
            risk: risk(reply),
            dimensions: dimensions(&reply["dimensions"]),
        }
    }

    /// The mark that it gives a row of the playbook's checklist.
    pub fn mark(&self, playbook: Playbook, row: &str) -> Option<Mark> {
        let mut marks = self.dimensions.iter();
        let (_, mark) = marks.rfind(|(name, _)| playbook.dimension(name) == Some(row))?;
        Some(*mark)
    }
}

/// Each item of an array that `read` understands.
fn items<T>(field: &Value, read: fn(&Value) -> Option<T>) -> Vec<T> {
    field
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(read)
        .collect()
}

fn criterion_answer(item: &Value) -> Option<CriterionAnswer> {
    let word = item["status"].as_str()?.trim();
    let answers = [
        CriterionStatus::Met,
        CriterionStatus::Unmet,
        CriterionStatus::Cut,
    ];
    Some(CriterionAnswer {
        id: item["id"].as_str().map(|id| id.trim().to_owned()),
        text: item["text"].as_str().map(str::to_owned),
        status: answers
            .into_iter()
            .find(|status| word.eq_ignore_ascii_case(status.name()))?,
        is_unsafe: item["unsafe"] == true,
        reason: item["reason"].as_str().map(str::to_owned),
    })
}

fn comment_answer(item: &Value) -> Option<CommentAnswer> {
    Some(CommentAnswer {
        id: item["id"].as_str()?.to_owned(),
        is_valid: item["valid"].as_bool()?,
        reason: item["reason"].as_str().unwrap_or_default().to_owned(),
    })
}

/// Reads the checklist's marks, each with the name that the model gave its row.
fn dimensions(field: &Value) -> Vec<(String, Mark)> {
    let mut marks = Vec::new();
    for (name, word) in field.as_object().into_iter().flatten() {
        let word = word.as_str().unwrap_or_default().trim();
        if let Some(mark) = Mark::ALL
            .into_iter()
            .find(|mark| mark.word().eq_ignore_ascii_case(word))
        {
            marks.push((name.clone(), mark));
        }
    }
    marks
}

/// Reads the risk assessment and the threat model. An aspect that has a scale counts only if its
/// answer starts with a word of that scale.
fn risk(reply: &Value) -> BTreeMap<Aspect, String> {
    let mut risk = BTreeMap::new();
    for group in [&reply["risk"], &reply["threat_model"]] {
        for (key, answer) in group.as_object().into_iter().flatten() {
            let Ok(aspect) = serde_json::from_value::<Aspect>(key.as_str().into()) else {
                continue;
            };
            let Some(answer) = sentence(answer) else {
                continue;
            };
            if aspect.scale().is_empty() || aspect.level(&answer).is_some() {
                risk.insert(aspect, answer);
            }
        }
    }
    risk
}

/// Reads a list of sentences, or a single one.
fn sentences(field: &Value) -> Vec<String> {
    let all = match field {
        Value::Array(all) => all.as_slice(),
        one => std::slice::from_ref(one),
    };
    all.iter()
        .filter_map(sentence)
        .filter(|text| !NOTHING.has_any_case(text.trim_end_matches('.')))
        .collect()
}

/// Reads a string that is not blank, or an object that wraps one.
fn sentence(value: &Value) -> Option<String> {
    let spellings = [value, &value["text"], &value["question"]];
    match spellings.into_iter().find_map(Value::as_str)?.trim() {
        "" => None,
        text => Some(text.to_owned()),
    }
}

#[cfg(test)]
mod tests {

    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_malformed_was_not_said() {
        let remarks = Remarks::from_reply(&json!({
            "dimensions": {"code_quality": "PASS", "testing": "fine", "style": "fail"},
            "questions": ["None.", 7, {"text": "Why?"}], "praise": "Tidy.", "info": {},
            "risk": {"rollback": "easy", "confidence": "low: no tests", "other": "x"}, "threat_model": [],
            "criteria": [{"id": "AC1", "status": "done"}, {"id": " AC2", "status": "Unmet", "unsafe": "yes"}],
            "comments": [{"id": "R1", "valid": "true"}, {"id": "R2", "valid": false}],
        }));
        let rows = Playbook::Staff.dimensions().iter();
        let marks: Vec<_> = rows
            .filter_map(|&row| Some((row, remarks.mark(Playbook::Staff, row)?)))
            .collect();
        assert_eq!(marks, [("Code Quality (12 principles)", Mark::Pass)]);
        let expected = Remarks {
            criteria: vec![CriterionAnswer {
                id: Some("AC2".into()),
                text: None,
                status: CriterionStatus::Unmet,
                is_unsafe: false,
                reason: None,
            }],
            comments: vec![CommentAnswer {
                id: "R2".into(),
                is_valid: false,
                reason: String::new(),
            }],
            questions: vec!["Why?".into()],
            praise: vec!["Tidy.".into()],
            risk: [(Aspect::Confidence, "low: no tests".into())].into(),
            dimensions: remarks.dimensions.clone(),
            ..Remarks::default()
        };
        assert_eq!(remarks, expected);
        assert_eq!(
            Remarks::from_reply(&json!({"reviewed": []})),
            Remarks::default()
        );
    }
}
