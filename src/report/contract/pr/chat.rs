//! The chat display: the two headline lines, and then the output shape.

use super::template::{self, ROWS, said};
use crate::code::text::{code, markdown};
use crate::record::{AcceptedFinding, Review, Verdict};
use crate::report::summary;

/// For a review that was not posted, and is archived at `report`.
pub(super) fn render(review: &Review, report: &str) -> String {
    let tally = review.tally;
    let (verdict, score) = template::outcome(review);
    let counts = ROWS
        .iter()
        .zip(tally.counts())
        .map(|((name, _), count)| format!("- {name}: {count}"));
    let next = if tally.verdict() == Verdict::ShipIt {
        "verify"
    } else {
        "implementation"
    };
    let comments = [
        format!("- posted: {}", template::posting(review).0),
        "- review_url: n/a".into(),
        "- inline: 0 posted / 0 attempted (0 summary-only fallback)".into(),
        "- plans_folded: no".into(),
    ];
    let evidence = template::criteria(review)
        .chain(template::checked(review))
        .chain(template::rejected(review));
    let shape = [
        list("findings", review.findings.iter().flat_map(finding)),
        format!("- verdict: {verdict}"),
        format!("- score_pct: {score}"),
        list("tally", counts),
        list("evidence", evidence),
        list(
            "unverified",
            review
                .unverified
                .iter()
                .map(|item| format!("- ❓ {}", said(&item.text))),
        ),
        format!("- next: {next}"),
        list(
            "notes",
            template::notes(review)
                .iter()
                .map(|note| format!("- Note → {note}")),
        ),
        list("comments", comments),
        format!("- report: {}", code(report)),
    ];
    let blocks = [
        Some(summary::headline(review).join("\n")),
        template::status(review),
        Some(shape.join("\n")),
    ];
    blocks
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n\n")
        + "\n"
}

fn list(key: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines
        .into_iter()
        .map(|line| format!("\n  {line}"))
        .collect();
    format!(
        "- {key}:{}",
        if lines.is_empty() { " none" } else { &lines }
    )
}

fn finding(accepted: &AcceptedFinding) -> impl Iterator<Item = String> {
    let emoji = template::class_emoji(accepted.severity().into());
    let title = format!(
        "- {emoji} {}: {}",
        markdown(&accepted.id),
        said(accepted.title())
    );
    std::iter::once(title).chain(template::fields(accepted).map(|field| format!("  {field}")))
}
