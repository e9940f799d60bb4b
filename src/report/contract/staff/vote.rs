//! `--format vote`: the recommendation as a vote, with the findings by bucket.

use serde::Serialize;

use super::{caveats, tree_note};
use crate::code::finding::{Finding, Severity};
use crate::code::text::json;
use crate::record::{Playbook, Review, Status, Verdict};

#[derive(Serialize)]
struct Vote {
    status: Status,
    /// `None` when no vote is to be cast.
    verdict: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_vote: Option<&'static str>,
    recommendation: Option<Verdict>,
    blockers: Vec<String>,
    concerns: Vec<String>,
    suggestions: Vec<String>,
    notes: Vec<String>,
}

pub fn render(review: &Review) -> String {
    let playbook = Playbook::of(review.contract);
    let recommendation = playbook.and_then(|_| review.computed_verdict());
    let vote = match recommendation {
        Some(Verdict::Block | Verdict::BlockSecurity) => Ok("reject"),
        _ if review.status == Status::Incomplete => {
            Err("the review is incomplete: mend what its notes name, and review again")
        }
        Some(Verdict::Approve | Verdict::ApproveSecurity) => Ok("approve"),
        Some(Verdict::ApproveWithFollowUp | Verdict::RequestChanges) => Ok("approve-with-concerns"),
        Some(Verdict::SplitRequired) => Err(
            "Split required is not a vote: split the change and review it again, or pass `--cohesive`",
        ),
        _ if playbook.is_some() => Err("there is nothing to review"),
        _ => Err("only the `staff` and `security` contracts vote"),
    };
    let bucket = |severities: &[Severity]| -> Vec<String> {
        let findings = review.findings.iter().map(|accepted| &accepted.finding);
        let unmet = review
            .criteria
            .iter()
            .filter(|it| it.severity().is_some_and(|it| severities.contains(&it)));
        let unmet = unmet.map(|it| format!("{} — unmet: {} — {}", it.id, it.text, it.reason));
        findings
            .filter(|it| severities.contains(&it.severity))
            .map(line)
            .chain(unmet)
            .collect()
    };
    let said = review.assessment.iter();
    let overrides = review
        .overrides
        .iter()
        .map(|it| format!("{}:{}: {}", it.path, it.line, it.text));
    let notes = (tree_note(review).into_iter().chain(caveats(review)))
        .chain(review.unverified.iter().map(|item| item.text.clone()))
        .chain(
            said.flat_map(|it| it.contradictions.iter().chain(&it.questions))
                .cloned(),
        )
        .chain(overrides);
    json(&Vote {
        verdict: vote.ok(),
        no_vote: vote.err(),
        recommendation,
        status: review.status,
        blockers: bucket(&[Severity::Critical, Severity::High]),
        concerns: bucket(&[Severity::Medium]),
        suggestions: bucket(&[Severity::Low]),
        notes: notes.collect(),
    })
}

fn line(finding: &Finding) -> String {
    let gate = finding
        .gate
        .map_or(String::new(), |gate| format!("{gate:?}: "));
    format!(
        "{} — {gate}{} — {}",
        finding.location, finding.title, finding.fix
    )
}
