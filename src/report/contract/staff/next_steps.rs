//! The Next Steps section: what to do next, and all that the templates have no other place for.

use super::prose::inline;
use super::{items, remarks};
use crate::code::finding::Category;
use crate::code::text::{code, some_of};
use crate::record::{Assessment, MergeClass, Playbook, Review, Status};
use crate::report::sentences;

/// The section's items, in Markdown.
pub(super) fn steps(playbook: Playbook, review: &Review, assessment: &Assessment) -> Vec<String> {
    let mut steps = actions(playbook, review, assessment);
    steps.extend(related_places(review));
    for (label, text) in other_facts(playbook, review, assessment) {
        steps.push(format!("{label}: {}", inline(&text)));
    }
    for gap in sentences::coverage_gaps(review) {
        let paths = sentences::path_list(&gap.paths);
        steps.push(format!(
            "Coverage, {}: {paths}: {}",
            gap.kind,
            inline(gap.reason)
        ));
    }
    steps.extend(items::markers(review).others);
    steps
}

/// What the author should do, the most urgent first.
fn actions(playbook: Playbook, review: &Review, assessment: &Assessment) -> Vec<String> {
    let mut actions = Vec::new();
    if let Some(ids) = ids_of_class(review, MergeClass::MustFix) {
        actions.push(format!("Fix {ids}, then review again."));
    }
    if let Some(reason) = remarks::why_split(review) {
        actions.push(format!(
            "Split the change ({reason}), or pass `--cohesive` if it is one piece."
        ));
    }
    if let Some(ids) = ids_of_class(review, MergeClass::ShouldFix) {
        actions.push(format!("Fix or justify {ids}."));
    }
    if let Some(ids) = ids_of_class(review, MergeClass::Nit) {
        actions.push(format!("Consider {ids}, now or in a follow-up."));
    }
    if review.unmet_criteria().next().is_some() {
        actions.push("Meet the unmet criteria.".into());
    }
    if !assessment.questions.is_empty() {
        actions.push("Answer the questions above.".into());
    }
    let has_security_finding = review
        .findings
        .iter()
        .any(|accepted| accepted.finding.category == Category::Sec);
    // A panel has a security reviewer already.
    if playbook == Playbook::Staff && has_security_finding && assessment.panel.is_empty() {
        actions.push("Run `--contract security` before merging.".into());
    }
    if review.status != Status::Complete {
        actions.push("Settle what is unverified before relying on this review.".into());
    }
    if actions.is_empty() {
        actions.push("No finding stands in the way of a merge.".into());
    }
    actions
}

/// The ids of the findings of one class, if there are any.
fn ids_of_class(review: &Review, class: MergeClass) -> Option<String> {
    let ids: Vec<String> = review
        .findings
        .iter()
        .filter(|accepted| MergeClass::from(accepted.severity()) == class)
        .map(|accepted| inline(&accepted.id))
        .collect();
    if ids.is_empty() {
        None
    } else {
        Some(some_of(&ids))
    }
}

/// The findings' related places. Under Findings, only the change's own files may be cited.
fn related_places(review: &Review) -> Vec<String> {
    let mut items = Vec::new();
    for accepted in &review.findings {
        for related in &accepted.finding.related {
            items.push(format!(
                "Related to {}: {}: {}",
                inline(&accepted.id),
                code(&related.location.to_string()),
                inline(&related.label)
            ));
        }
    }
    items
}

/// The rest of the record, as labels and plain texts.
fn other_facts(
    playbook: Playbook,
    review: &Review,
    assessment: &Assessment,
) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    for contradiction in &assessment.contradictions {
        facts.push(("Contradiction, for you to settle", contradiction.clone()));
    }
    for item in &review.unverified {
        facts.push(("Unverified", item.text.clone()));
    }
    for rejected in &review.rejected {
        facts.push(("Considered and rejected", sentences::rejection(rejected)));
    }
    // The security template has a bucket for these.
    if playbook == Playbook::Staff {
        facts.extend(assessment.info.iter().map(|info| ("Note", info.clone())));
    }
    for note in &review.notes {
        facts.push(("Note", note.text.clone()));
    }
    if !assessment.panel.is_empty() {
        facts.push(("Panel", some_of(&assessment.panel)));
    }
    if let Some(model) = sentences::model_line(review) {
        facts.push(("Model", model));
    }
    facts
}
