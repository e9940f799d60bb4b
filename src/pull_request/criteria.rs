//! Acceptance criteria: numbering those of the issues and the spec, and gathering the seats' judgements.

use serde_json::Value;

use super::criteria_list;
use crate::code::text::{shortened, some_of};
use crate::record::{Criterion, CriterionStatus, Unverified};
use crate::review::SeatReply;
use crate::seats::fenced;

/// The most characters of one criterion that a seat is shown.
const LONGEST: usize = 2000;

/// The criteria of each `(source, text)`, numbered and as yet unjudged, and an item for each thing
/// that may keep one from the seats.
pub fn of(documents: &[(String, String)]) -> (Vec<Criterion>, Vec<Unverified>) {
    let mut criteria = Vec::new();
    let mut unverified = Vec::new();
    for (source, document) in documents {
        let listed = criteria_list::listed(document);
        if let Some(line) = listed.swallowed_line {
            unverified.push(Unverified::new(format!(
                "A code fence in {source} is never closed, so no acceptance criterion in it was read, from line {line} on."
            )));
        }
        for text in listed.criteria {
            let id = format!("AC{}", criteria.len() + 1);
            if text.chars().count() > LONGEST {
                unverified.push(Unverified::new(format!(
                    "Only the first {LONGEST} characters of the acceptance criterion {id} were judged."
                )));
            }
            criteria.push(Criterion {
                id,
                source: source.clone(),
                text,
                status: CriterionStatus::Unverified,
                is_unsafe: false,
                reason: "no seat judged it".into(),
            });
        }
    }
    (criteria, unverified)
}

/// What reviewers are told; nothing if there is no criterion.
pub fn brief(criteria: &[Criterion]) -> String {
    if criteria.is_empty() {
        return String::new();
    }
    let lines: Vec<String> = criteria
        .iter()
        .map(|it| format!("{}: {}", it.id, shortened(&it.text, LONGEST)))
        .collect();
    format!(
        "\nThe change is meant to meet these criteria. For each that you can judge, and not as a finding, add to your \
         reply \"criteria\": [{{\"id\", \"status\": \"met\", \"unmet\" or \"cut\" (left out on purpose), \"unsafe\": true \
         if it is unsafe to ship without it, \"reason\"}}].\n{}",
        fenced("criteria", &lines.join("\n"))
    )
}

/// Where seats disagree, `unmet` wins; where none speaks, an `earlier` round stands. Gives an item
/// for those that nobody judged.
pub fn judge(
    criteria: &mut [Criterion],
    replies: &[SeatReply],
    earlier: &[Criterion],
) -> Option<Unverified> {
    let said: Vec<&Value> = replies
        .iter()
        .filter_map(|it| it.reply["criteria"].as_array())
        .flatten()
        .collect();
    for criterion in criteria.iter_mut() {
        let is_about = |it: &&&Value| {
            it["id"]
                .as_str()
                .is_some_and(|id| id.trim().eq_ignore_ascii_case(&criterion.id))
                || it["text"] == criterion.text
        };
        let own: Vec<&Value> = said.iter().filter(is_about).copied().collect();
        let with = |status: CriterionStatus| {
            let is_so = |it: &&&Value| {
                it["status"]
                    .as_str()
                    .is_some_and(|word| word.trim().eq_ignore_ascii_case(status.name()))
            };
            own.iter()
                .filter(is_so)
                .max_by_key(|it| it["unsafe"] == true)
                .map(|&it| (status, it))
        };
        if let Some((status, answer)) = [
            CriterionStatus::Unmet,
            CriterionStatus::Met,
            CriterionStatus::Cut,
        ]
        .into_iter()
        .find_map(with)
        {
            criterion.is_unsafe = status == CriterionStatus::Unmet && answer["unsafe"] == true;
            (criterion.status, criterion.reason) = (
                status,
                answer["reason"]
                    .as_str()
                    .unwrap_or("no reason was given")
                    .into(),
            );
        } else if let Some(earlier) = earlier.iter().find(|it| it.text == criterion.text) {
            *criterion = Criterion {
                id: criterion.id.clone(),
                ..earlier.clone()
            };
        }
    }
    let open: Vec<&str> = criteria
        .iter()
        .filter(|it| it.status == CriterionStatus::Unverified)
        .map(|it| it.id.as_str())
        .collect();
    (!open.is_empty()).then(|| {
        Unverified::new(format!(
            "No seat judged these acceptance criteria: {}.",
            some_of(&open)
        ))
    })
}
