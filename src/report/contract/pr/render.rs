//! The report of the `pr` contract: the verdict, the review, and the plan to fix.

use super::lines::{self, slot};
use super::template::{
    HEADINGS, PLAN_OPENING, ROWS, VERIFIED, VERIFIED_IN_PART, class_emoji, verdict_emoji,
};
use crate::code::text::{code, code_block, visible};
use crate::record::{AcceptedFinding, Review, Status};
use crate::report::proof;
use crate::report::sentences;

/// The whole report, in Markdown.
pub(super) fn render(review: &Review) -> String {
    if review.status == Status::Empty {
        return sentences::nothing_to_review(review);
    }
    let findings: Vec<String> = review.findings.iter().map(finding).collect();
    let verified = [
        lines::checked(review),
        lines::notes(review),
        lines::unverified(review, slot),
    ];
    let sections = [
        lines::summary(review),
        findings.join("\n\n"),
        lines::criteria(review).join("\n"),
        verified.concat().join("\n"),
        lines::rejected(review).join("\n"),
        plan_to_fix(review),
    ];

    let mut report = verdict_section(review);
    for (heading, content) in HEADINGS.into_iter().zip(&sections) {
        let heading = match heading {
            VERIFIED if review.status == Status::Incomplete => VERIFIED_IN_PART,
            _ => heading,
        };
        let content = if content.is_empty() { "none" } else { content };
        report += &format!("\n{heading}\n\n{content}\n");
    }
    report
}

/// The heading with the verdict, any warning, and the table of counts.
fn verdict_section(review: &Review) -> String {
    let verdict = review.tally.verdict();
    let mut section = match sentences::incomplete_heading(review) {
        Some(heading) => format!("{heading}\n\n"),
        None => format!(
            "## {} Verdict: `{verdict}` · Confidence {}%\n\n",
            verdict_emoji(verdict),
            review.tally.score()
        ),
    };
    if let Some(status) = lines::status_quote(review) {
        section += &format!("{status}\n\n");
    }
    section += "| Findings | Count |\n| --- | --- |\n";
    for ((name, emoji), count) in ROWS.into_iter().zip(review.tally.counts()) {
        section += &format!("| {emoji} {name} | {count} |\n");
    }
    section
}

fn finding(accepted: &AcceptedFinding) -> String {
    let mut block = format!(
        "#### {} {}\n\n{}",
        class_emoji(accepted.severity().into()),
        slot(accepted.title()),
        lines::finding_fields(accepted).join("\n")
    );
    if let Some(details) = accepted.finding.proven().and_then(proof::markdown_details) {
        block += &format!("\n\n{details}");
    }
    block
}

/// A folded list of the fixes, to be copied. It is empty if there is no finding.
fn plan_to_fix(review: &Review) -> String {
    if review.findings.is_empty() {
        return String::new();
    }
    let mut plan = String::new();
    for (number, accepted) in (1..).zip(&review.findings) {
        let id = visible(&accepted.id);
        let place = code(&accepted.finding.location.to_string());
        plan += &format!(
            "{number}. {id} at {place}: {}\n",
            slot(&accepted.finding.fix)
        );
    }
    plan += "\nThen run the tests, and review again.";
    format!(
        "{PLAN_OPENING}\n<br>\n\n{}\n\n</details>",
        code_block("md", &plan)
    )
}
