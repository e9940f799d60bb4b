//! Writes the compact report of a re-review, and decides when it is enough.

use crate::code::finding::Severity;
use crate::code::text::{code, markdown};
use crate::record::{AcceptedFinding, Contract, Disposition, Note, Review, Round, Status};
use crate::report::contract::{ContractWording, wording_of};
use crate::report::proof;
use crate::report::sentences;

/// How the report's first line starts. The number of the round follows.
pub(super) const HEADING: &str = "## Re-Review Round-";
/// The headings of the report's sections, in order.
pub(super) const SECTIONS: [&str; 3] = [
    "### Prior Findings Disposition",
    "### New Findings (delta only)",
    "### Recommendation",
];
const TABLE_HEAD: &str =
    "| Id | Severity | Location | Finding | Disposition | Evidence |\n|---|---|---|---|---|---|";

/// The name by which the heading tells the contract.
pub(super) fn role(contract: Contract) -> &'static str {
    wording_of(contract).role()
}

/// The review's round, if the compact report is enough for it. A blocker that is new or has come
/// back needs the full report, and so does an incomplete review.
pub fn compact_round(review: &Review) -> Option<&Round> {
    let round = review.round.as_ref()?;
    let has_fresh_blocker = review.findings.iter().any(|accepted| {
        accepted.severity() >= Severity::High && !was_blocker_before(accepted, round)
    });
    if has_fresh_blocker || review.status == Status::Incomplete {
        return None;
    }
    Some(round)
}

fn was_blocker_before(accepted: &AcceptedFinding, round: &Round) -> bool {
    round.earlier.iter().any(|earlier| {
        earlier.now.as_ref() == Some(&accepted.id)
            && earlier.disposition == Disposition::Outstanding
            && earlier.finding.severity() >= Severity::High
    })
}

/// The compact report, in Markdown.
pub fn render(review: &Review, round: &Round) -> String {
    let wording = wording_of(review.contract);
    let mut blocks = vec![format!(
        "{HEADING}{} ({})",
        round.number,
        role(review.contract)
    )];
    for caveat in sentences::caveats(review) {
        blocks.push(format!("> {}", markdown(&caveat)));
    }
    let sections = [
        earlier_findings(round, wording),
        new_findings(review, round, wording),
        recommendation(review),
    ];
    for (heading, content) in SECTIONS.into_iter().zip(sections) {
        blocks.push(heading.into());
        blocks.push(content);
    }
    blocks.push(remarks(review, wording));
    if let Some(line) = review
        .verdict
        .and_then(|verdict| wording.closing_line(verdict))
    {
        blocks.push(line);
    }
    blocks.join("\n\n") + "\n"
}

fn earlier_findings(round: &Round, wording: &dyn ContractWording) -> String {
    if round.earlier.is_empty() {
        return "None".into();
    }
    let mut table = TABLE_HEAD.to_owned();
    for earlier in &round.earlier {
        let finding = &earlier.finding.finding;
        let cells = [
            &markdown(&earlier.finding.id),
            wording.label(finding),
            &escape_bars(&code(&finding.location.to_string())),
            &escape_bars(&markdown(&finding.title)),
            earlier.disposition.name(),
            &escape_bars(&markdown(&earlier.evidence)),
        ];
        table += &format!("\n| {} |", cells.join(" | "));
    }
    table
}

fn new_findings(review: &Review, round: &Round, wording: &dyn ContractWording) -> String {
    let mut bullets = Vec::new();
    for accepted in &review.findings {
        let finding = &accepted.finding;
        if round.new.contains(&accepted.id) {
            let proof = proof::markdown_field(accepted);
            bullets.push(format!(
                "- **{}** {} — {} — {}{}",
                wording.label(finding),
                code(&finding.location.to_string()),
                markdown(&finding.title),
                markdown(&finding.fix),
                proof.map_or(String::new(), |(mark, text)| format!(" {mark}: {text}"))
            ));
        }
    }
    if bullets.is_empty() {
        "None".into()
    } else {
        bullets.join("\n")
    }
}

fn recommendation(review: &Review) -> String {
    match (review.verdict, review.score) {
        (Some(verdict), Some(score)) => format!("**{verdict}** · {score}%"),
        (Some(verdict), None) => format!("**{verdict}**"),
        (None, score) => format!("**{}/5**", score.unwrap_or_default()),
    }
}

/// Bullets for all else that a full report would have said.
fn remarks(review: &Review, wording: &dyn ContractWording) -> String {
    let scope = markdown(&review.scope.to_string());
    let mut bullets = vec![format!(
        "- Scope: {scope}; {}",
        sentences::coverage_line(review)
    )];
    for criterion in &review.criteria {
        bullets.push(format!(
            "- Criterion {}: {} — {}",
            criterion.status.name(),
            markdown(&criterion.text),
            markdown(&criterion.reason)
        ));
    }
    for item in &review.unverified {
        bullets.push(format!("- Unverified: {}", markdown(&item.text)));
    }
    for marker in &review.overrides {
        let place = code(&sentences::marker_place(marker));
        bullets.push(format!("- Override: {place} {}", code(&marker.text)));
    }
    for (label, text) in wording.remarks(review) {
        bullets.push(format!("- Note, {label}: {}", markdown(&text)));
    }
    for note in review.notes.iter().filter(|note| !repeats_the_table(note)) {
        bullets.push(format!("- Note: {}", markdown(&note.text)));
    }
    bullets.join("\n")
}

/// Whether a note only tells what became of an earlier finding.
fn repeats_the_table(note: &Note) -> bool {
    let topic = note.topic.as_ref();
    topic.is_some_and(|topic| topic.parse::<Disposition>().is_ok())
}

/// Escapes every bar once. In a table, a bar ends the cell even inside a code span.
fn escape_bars(markdown: &str) -> String {
    markdown.replace("\\|", "|").replace('|', "\\|")
}
