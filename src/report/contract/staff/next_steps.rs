//! What to do next, and all that the templates have no other place for.

use super::prose::inline;
use super::{items, split_reason};
use crate::code::finding::{Category, Severity};
use crate::code::text::{code, some_of};
use crate::record::{Assessment, Playbook, Review, Status};
use crate::report::sentences;

pub(super) fn steps(playbook: Playbook, review: &Review, said: &Assessment) -> Vec<String> {
    let ids = |severities: &[Severity]| {
        let found = review
            .findings
            .iter()
            .filter(|it| severities.contains(&it.severity()));
        Some(some_of(&found.map(|it| inline(&it.id)).collect::<Vec<_>>()))
            .filter(|it| !it.is_empty())
    };
    let is_staff = playbook == Playbook::Staff;
    let needs_security_pass = is_staff
        && said.panel.is_empty()
        && review
            .findings
            .iter()
            .any(|it| it.finding.category == Category::Sec);
    let actions = [
        ids(&[Severity::Critical, Severity::High])
            .map(|ids| format!("Fix {ids}, then review again.")),
        split_reason(review).map(|why| {
            format!("Split the change ({why}), or pass `--cohesive` if it is one piece.")
        }),
        ids(&[Severity::Medium]).map(|ids| format!("Fix or justify {ids}.")),
        ids(&[Severity::Low]).map(|ids| format!("Consider {ids}, now or in a follow-up.")),
        review
            .criteria
            .iter()
            .any(|it| it.severity().is_some())
            .then(|| "Meet the unmet criteria.".into()),
        (!said.questions.is_empty()).then(|| "Answer the questions above.".into()),
        needs_security_pass.then(|| "Run `--contract security` before merging.".into()),
        (review.status != Status::Complete)
            .then(|| "Settle what is unverified before relying on this review.".into()),
    ];
    let mut steps: Vec<String> = actions.into_iter().flatten().collect();
    if steps.is_empty() {
        steps.push("No finding stands in the way of a merge.".into());
    }

    // Under Findings, only the change's own files may be cited.
    for accepted in &review.findings {
        steps.extend(accepted.finding.related.iter().map(|other| {
            let place = code(&other.location.to_string());
            format!(
                "Related to {}: {place}: {}",
                inline(&accepted.id),
                inline(&other.label)
            )
        }));
    }
    let mut list = |label: &str, text: &str| steps.push(format!("{label}: {}", inline(text)));
    said.contradictions
        .iter()
        .for_each(|it| list("Contradiction, for you to settle", it));
    review
        .unverified
        .iter()
        .for_each(|it| list("Unverified", &it.text));
    for rejected in &review.rejected {
        list(
            "Considered and rejected",
            &format!("{}: {}", rejected.title, rejected.reason),
        );
    }
    said.info
        .iter()
        .filter(|_| is_staff)
        .for_each(|it| list("Note", it));
    review.notes.iter().for_each(|it| list("Note", &it.text));
    if !said.panel.is_empty() {
        list("Panel", &some_of(&said.panel));
    }
    sentences::model_line(review)
        .iter()
        .for_each(|it| list("Model", it));
    for ((coverage, reason), paths) in sentences::shortfalls(review) {
        let paths: Vec<String> = paths.into_iter().map(code).collect();
        steps.push(format!(
            "Coverage, {coverage}: {}: {}",
            paths.join(", "),
            inline(reason)
        ));
    }
    steps.extend(items::overrides(review).1);
    steps
}
