//! The dimension checklist. Findings mark a row down; only a seat's word marks one as passed.

use crate::code::finding::{Category, Finding, Gate, Severity, Source};
use crate::record::{Assessment, Mark, Playbook, Review, Status};

/// The first line of the table.
pub(super) const HEADER: &str = "| Dimension | Status |";

/// The table, in Markdown, with a line under it for the rows that nothing examined.
pub(super) fn render(playbook: Playbook, review: &Review, assessment: &Assessment) -> String {
    let mut table = format!("{HEADER}\n|---|---|");
    let mut unexamined = Vec::new();
    for &row in playbook.dimensions() {
        let mark = mark(playbook, row, review, assessment);
        table += &format!("\n| {row} | {} |", mark.unwrap_or(Mark::Unaffected).word());
        if mark.is_none() {
            unexamined.push(row);
        }
    }
    if !unexamined.is_empty() {
        table += &format!("\n\nN/A means not assessed for: {}.", unexamined.join(", "));
    }
    table
}

/// The worse of what the seats stated and what the findings show. It is `None` if nothing examined
/// the row.
fn mark(playbook: Playbook, row: &str, review: &Review, assessment: &Assessment) -> Option<Mark> {
    let stated = stated_mark(row, review, assessment);
    let worst_finding = review
        .findings
        .iter()
        .filter(|accepted| row_of(playbook, &accepted.finding) == Some(row))
        .map(|accepted| accepted.severity())
        .max();
    let found = worst_finding.map(|severity| match severity {
        Severity::Critical | Severity::High => Mark::Fail,
        Severity::Low if stated == Some(Mark::Pass) => Mark::Pass,
        Severity::Low | Severity::Medium => Mark::Concern,
    });
    stated.max(found)
}

/// The mark that the seats gave a row, as far as the rest of the record bears it out.
fn stated_mark(row: &str, review: &Review, assessment: &Assessment) -> Option<Mark> {
    let has_blocker = review
        .findings
        .iter()
        .any(|accepted| accepted.severity() >= Severity::High);
    match *assessment.dimensions.get(row)? {
        Mark::Unaffected | Mark::Pass if review.status != Status::Complete => None,
        // The finding behind it did not survive vetting.
        Mark::Fail if !has_blocker => Some(Mark::Concern),
        mark => Some(mark),
    }
}

/// The row that a finding counts against: the one that its seat named, or else the one it implies.
fn row_of(playbook: Playbook, finding: &Finding) -> Option<&'static str> {
    let named = finding.details.dimension.as_deref();
    if let Some(row) = named.and_then(|name| playbook.dimension(name)) {
        return Some(row);
    }
    playbook.dimension(match playbook {
        Playbook::Staff => implied_staff_row(finding),
        Playbook::Security => implied_security_row(finding)?,
    })
}

fn implied_staff_row(finding: &Finding) -> &'static str {
    match finding.category {
        _ if finding.gate.is_some() => "code quality",
        Category::Sec => "security",
        Category::Perf => "performance",
        Category::Test => "testing",
        Category::Dir => "architecture",
        _ => "code quality",
    }
}

fn implied_security_row(finding: &Finding) -> Option<&'static str> {
    let check = match &finding.source {
        Source::Check(id) => Some(id.as_str()),
        _ => None,
    };
    match (finding.gate, check, finding.category) {
        (Some(Gate::G1), _, _) => Some("logging"),
        (Some(Gate::G3), _, _) => Some("input validation"),
        (_, Some("committed-secret"), _) => Some("secret handling"),
        (_, Some("reviewer-instruction"), _) => Some("trust boundaries"),
        (_, Some("invisible-character"), _) | (_, _, Category::Dep) => Some("supply chain"),
        (_, _, Category::Perf) => Some("denial of service"),
        _ => None,
    }
}
