//! Acceptance criteria: numbering those of the issues and the spec, and gathering the seats' judgements.

use super::criteria_list;
use crate::code::text::some_of;
use crate::record::{Criterion, CriterionStatus, Unverified};
use crate::seats::prompts::requirements::MAX_CRITERION_CHARS;
use crate::seats::{CriterionAnswer, SeatReply};

/// The criteria of each `(source, text)`, numbered and as yet unjudged, and an item for each thing
/// that may keep one from the seats.
pub fn criteria_in(documents: &[(String, String)]) -> (Vec<Criterion>, Vec<Unverified>) {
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
            if text.chars().count() > MAX_CRITERION_CHARS {
                unverified.push(Unverified::new(format!(
                    "Only the first {MAX_CRITERION_CHARS} characters of the acceptance criterion {id} were judged."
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

/// Gives each criterion the seats' judgement or, where none speaks, that of an `earlier` round.
/// Returns an item for those that nobody judged.
pub fn judge_criteria(
    criteria: &mut [Criterion],
    replies: &[SeatReply],
    earlier: &[Criterion],
) -> Option<Unverified> {
    for criterion in criteria.iter_mut() {
        if let Some(answer) = deciding_answer(criterion, replies) {
            criterion.status = answer.status;
            criterion.is_unsafe = answer.status == CriterionStatus::Unmet && answer.is_unsafe;
            criterion.reason = answer
                .reason
                .as_deref()
                .unwrap_or("no reason was given")
                .into();
        } else if let Some(earlier) = earlier
            .iter()
            .find(|earlier| earlier.text == criterion.text)
        {
            *criterion = Criterion {
                id: criterion.id.clone(),
                ..earlier.clone()
            };
        }
    }
    let open: Vec<&str> = criteria
        .iter()
        .filter(|criterion| criterion.status == CriterionStatus::Unverified)
        .map(|criterion| criterion.id.as_str())
        .collect();
    if open.is_empty() {
        return None;
    }
    Some(Unverified::new(format!(
        "No seat judged these acceptance criteria: {}.",
        some_of(&open)
    )))
}

/// Where seats disagree, `unmet` wins over `met`, that over `cut`, and unsafe over safe.
fn deciding_answer<'a>(
    criterion: &Criterion,
    replies: &'a [SeatReply],
) -> Option<&'a CriterionAnswer> {
    let answers = replies.iter().flat_map(|reply| &reply.remarks.criteria);
    let own = answers.filter(|answer| {
        answer
            .id
            .as_ref()
            .is_some_and(|id| id.eq_ignore_ascii_case(&criterion.id))
            || answer.text.as_ref() == Some(&criterion.text)
    });
    own.max_by_key(|answer| {
        (
            answer.status == CriterionStatus::Unmet,
            answer.status == CriterionStatus::Met,
            answer.is_unsafe,
        )
    })
}
