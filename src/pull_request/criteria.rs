//! Acceptance criteria: numbering those of the issues and the spec, and gathering the seats' judgements.

use super::criteria_list;
use crate::code::text::some_of;
use crate::record::{Criterion, CriterionStatus, Unverified};
use crate::seats::prompts::requirements::MAX_CRITERION_CHARS;
use crate::seats::{CriterionAnswer, SeatReply};

/// A text that may list acceptance criteria: a spec, or an issue.
#[derive(Clone)]
pub struct RequirementsDocument {
    /// What reports call it, such as `spec.md` or `#12`.
    pub name: String,
    pub text: String,
}

/// The criteria of the documents, numbered and as yet unjudged, and an item for each thing that may
/// keep one from the seats.
pub fn criteria_in(documents: &[RequirementsDocument]) -> (Vec<Criterion>, Vec<Unverified>) {
    let mut criteria = Vec::new();
    let mut unverified = Vec::new();
    for document in documents {
        let source = &document.name;
        let listed = criteria_list::listed(&document.text);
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
    let unjudged: Vec<&str> = criteria
        .iter()
        .filter(|criterion| criterion.status == CriterionStatus::Unverified)
        .map(|criterion| criterion.id.as_str())
        .collect();
    if unjudged.is_empty() {
        return None;
    }
    Some(Unverified::new(format!(
        "No seat judged these acceptance criteria: {}.",
        some_of(&unjudged)
    )))
}

/// The seats' answer that counts for a criterion.
fn deciding_answer<'a>(
    criterion: &Criterion,
    replies: &'a [SeatReply],
) -> Option<&'a CriterionAnswer> {
    replies
        .iter()
        .flat_map(|reply| &reply.remarks.criteria)
        .filter(|answer| is_about(answer, criterion))
        .max_by_key(|answer| (precedence(answer.status), answer.is_unsafe))
}

/// Whether an answer names the criterion, by its id or by its text.
fn is_about(answer: &CriterionAnswer, criterion: &Criterion) -> bool {
    let id = answer.id.as_ref();
    id.is_some_and(|id| id.eq_ignore_ascii_case(&criterion.id))
        || answer.text.as_ref() == Some(&criterion.text)
}

/// Where seats disagree, the status with the higher number wins.
fn precedence(status: CriterionStatus) -> u8 {
    match status {
        CriterionStatus::Unmet => 2,
        CriterionStatus::Met => 1,
        CriterionStatus::Cut | CriterionStatus::Unverified => 0,
    }
}
