//! The chat display of the `pr` contract: the two headline lines, and then a list of keys.

use super::lines::{self, slot};
use super::template::{ROWS, class_emoji};
use super::wording::PrWording;
use crate::code::text::{code, markdown};
use crate::record::{Review, Verdict};
use crate::report::contract::interface::ContractWording;

/// The display for a review that was not posted, and is archived at `report_path`.
pub(super) fn render(review: &Review, report_path: &str) -> String {
    let headline = PrWording.headline(review);
    let mut blocks = vec![format!("{}\n{}", headline.verdict, headline.counts)];
    if let Some(status) = lines::status_quote(review) {
        blocks.push(status);
    }
    blocks.push(keys(review, report_path));
    blocks.join("\n\n") + "\n"
}

/// The list that the contract calls the output shape.
fn keys(review: &Review, report_path: &str) -> String {
    let (verdict, score) = lines::verdict_and_score(review);
    let counts: Vec<String> = ROWS
        .iter()
        .zip(review.tally.counts())
        .map(|((name, _), count)| format!("- {name}: {count}"))
        .collect();
    let evidence = [
        lines::criteria(review),
        lines::checked(review),
        lines::rejected(review),
    ];
    let next = match review.tally.verdict() {
        Verdict::ShipIt => "verify",
        _ => "implementation",
    };
    let comments = [
        format!("- posted: {}", lines::posting_status(review)),
        "- review_url: n/a".into(),
        "- inline: 0 posted / 0 attempted (0 summary-only fallback)".into(),
        "- plans_folded: no".into(),
    ];
    let keys = [
        nested("findings", &findings(review)),
        format!("- verdict: {verdict}"),
        format!("- score_pct: {score}"),
        nested("tally", &counts),
        nested("evidence", &evidence.concat()),
        nested("unverified", &lines::unverified(review, slot)),
        format!("- next: {next}"),
        nested("notes", &lines::notes(review)),
        nested("comments", &comments),
        format!("- report: {}", code(report_path)),
    ];
    keys.join("\n")
}

/// A key with these lines indented under it.
fn nested(key: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        format!("- {key}: none")
    } else {
        format!("- {key}:\n  {}", lines.join("\n  "))
    }
}

fn findings(review: &Review) -> Vec<String> {
    let mut bullets = Vec::new();
    for accepted in &review.findings {
        let emoji = class_emoji(accepted.severity().into());
        let id = markdown(&accepted.id);
        bullets.push(format!("- {emoji} {id}: {}", slot(accepted.title())));
        bullets.extend(
            lines::finding_fields(accepted)
                .iter()
                .map(|field| format!("  {field}")),
        );
    }
    bullets
}
