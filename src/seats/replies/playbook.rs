//! What the `staff` and `security` contracts ask of a reviewer, and how its answers are read.
//!
//! Every field here is optional, and one that is malformed counts as absent.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::record::{Aspect, Mark, Playbook};
use crate::triage::SeatJob;

/// What a seat says beyond its findings.
#[derive(Debug, Default, PartialEq)]
pub struct Opinion {
    pub dimensions: BTreeMap<&'static str, Mark>,
    pub questions: Vec<String>,
    pub praise: Vec<String>,
    pub info: Vec<String>,
    pub risk: BTreeMap<Aspect, String>,
}

/// The end of a reviewer's prompt. Under `staff`, a security seat keeps to its own task.
pub fn playbook_task(playbook: Playbook, job: SeatJob) -> String {
    let own = match (playbook, job) {
        (Playbook::Staff, SeatJob::Review) => include_str!("../prompts/playbook_staff.md"),
        (Playbook::Staff, _) => return String::new(),
        (Playbook::Security, _) => include_str!("../prompts/playbook_security.md"),
    };
    format!("\n{own}{}", include_str!("../prompts/playbook.md"))
}

impl Opinion {
    pub fn of(playbook: Playbook, reply: &Value) -> Self {
        let marks = reply["dimensions"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, word)| {
                let word = word.as_str()?.trim();
                let mark = Mark::ALL
                    .into_iter()
                    .find(|mark| mark.word().eq_ignore_ascii_case(word))?;
                Some((playbook.dimension(name)?, mark))
            });
        let groups = [&reply["risk"], &reply["threat_model"]];
        let risk = groups
            .into_iter()
            .filter_map(Value::as_object)
            .flatten()
            .filter_map(|(key, said)| {
                let aspect: Aspect = serde_json::from_value(key.as_str().into()).ok()?;
                let said = text(said)?;
                (aspect.scale().is_empty() || aspect.level(&said).is_some())
                    .then_some((aspect, said))
            });
        let [questions, praise, info] =
            ["questions", "praise", "info"].map(|key| notes(&reply[key]));
        Self {
            dimensions: marks.collect(),
            questions,
            praise,
            info,
            risk: risk.collect(),
        }
    }
}

pub fn questions_in(reply: &Value) -> Vec<String> {
    notes(&reply["questions"])
}

fn notes(field: &Value) -> Vec<String> {
    let all = field
        .as_array()
        .map_or(std::slice::from_ref(field), Vec::as_slice);
    let is_nothing =
        |text: &str| crate::code::text::is_listed("none n/a", text.trim_end_matches('.'));
    all.iter()
        .filter_map(text)
        .filter(|text| !is_nothing(text))
        .collect()
}

/// A string, or an object that wraps one.
fn text(value: &Value) -> Option<String> {
    let said = [value, &value["text"], &value["question"]]
        .into_iter()
        .find_map(Value::as_str)?;
    Some(said.trim().to_owned()).filter(|said| !said.is_empty())
}

#[cfg(test)]
mod tests {

    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_malformed_was_not_said() {
        let reply = json!({
            "dimensions": {"code_quality": "PASS", "testing": "fine", "style": "fail"},
            "questions": ["None.", 7, {"text": "Why?"}], "praise": "Tidy.", "info": {},
            "risk": {"rollback": "easy", "confidence": "low: no tests", "other": "x"}, "threat_model": [],
        });
        let expected = Opinion {
            dimensions: [("Code Quality (12 principles)", Mark::Pass)].into(),
            questions: vec!["Why?".into()],
            praise: vec!["Tidy.".into()],
            info: Vec::new(),
            risk: [(Aspect::Confidence, "low: no tests".into())].into(),
        };
        assert_eq!(Opinion::of(Playbook::Staff, &reply), expected);
        assert_eq!(
            Opinion::of(Playbook::Staff, &json!({"reviewed": []})),
            Opinion::default()
        );
    }
}
