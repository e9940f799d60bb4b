//! `--format vote`: the recommendation as a vote, with the findings sorted into three lists.

use serde::Serialize;

use super::remarks::tree_note;
use crate::code::finding::Finding;
use crate::code::text::json;
use crate::record::{MergeClass, Playbook, Review, Status, Verdict};
use crate::report::sentences;

/// The document that `--format vote` prints.
#[derive(Serialize)]
struct Vote {
    status: Status,
    /// The vote itself, or `None` when none is to be cast.
    verdict: Option<&'static str>,
    /// Why no vote is cast.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_vote: Option<&'static str>,
    recommendation: Option<Verdict>,
    blockers: Vec<String>,
    concerns: Vec<String>,
    suggestions: Vec<String>,
    notes: Vec<String>,
}

/// The vote, as JSON.
pub fn render(review: &Review) -> String {
    let recommendation = match Playbook::of(review.contract) {
        Some(_) => review.computed_verdict(),
        None => None,
    };
    let vote = vote_for(recommendation, review);
    json(&Vote {
        status: review.status,
        verdict: vote.ok(),
        no_vote: vote.err(),
        recommendation,
        blockers: items_of_class(review, MergeClass::MustFix),
        concerns: items_of_class(review, MergeClass::ShouldFix),
        suggestions: items_of_class(review, MergeClass::Nit),
        notes: notes(review),
    })
}

/// The vote that a recommendation amounts to, or why it amounts to none.
fn vote_for(
    recommendation: Option<Verdict>,
    review: &Review,
) -> Result<&'static str, &'static str> {
    match recommendation {
        Some(Verdict::Block | Verdict::BlockSecurity) => Ok("reject"),
        _ if review.status == Status::Incomplete => {
            Err("the review is incomplete: mend what its notes name, and review again")
        }
        Some(Verdict::Approve | Verdict::ApproveSecurity) => Ok("approve"),
        Some(Verdict::ApproveWithFollowUp | Verdict::RequestChanges) => Ok("approve-with-concerns"),
        Some(Verdict::SplitRequired) => Err(
            "Split required is not a vote: split the change and review it again, or pass `--cohesive`",
        ),
        _ if Playbook::of(review.contract).is_some() => Err("there is nothing to review"),
        _ => Err("only the `staff` and `security` contracts vote"),
    }
}

/// A line for each finding and each unmet criterion of one class.
fn items_of_class(review: &Review, class: MergeClass) -> Vec<String> {
    let mut items = Vec::new();
    for accepted in &review.findings {
        if MergeClass::from(accepted.severity()) == class {
            items.push(finding_line(&accepted.finding));
        }
    }
    for criterion in &review.criteria {
        if criterion.severity().map(MergeClass::from) == Some(class) {
            items.push(format!(
                "{} — unmet: {} — {}",
                criterion.id, criterion.text, criterion.reason
            ));
        }
    }
    items
}

fn finding_line(finding: &Finding) -> String {
    let gate = finding
        .gate
        .map_or(String::new(), |gate| format!("{gate}: "));
    format!(
        "{} — {gate}{} — {}",
        finding.location, finding.title, finding.fix
    )
}

fn notes(review: &Review) -> Vec<String> {
    let mut notes = Vec::from_iter(tree_note(review));
    notes.extend(sentences::caveats(review));
    notes.extend(review.unverified.iter().map(|item| item.text.clone()));
    if let Some(assessment) = &review.assessment {
        notes.extend_from_slice(&assessment.contradictions);
        notes.extend_from_slice(&assessment.questions);
    }
    for marker in &review.overrides {
        notes.push(format!(
            "{}: {}",
            sentences::marker_place(marker),
            marker.text
        ));
    }
    notes
}
