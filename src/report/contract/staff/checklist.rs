//! The dimension checklist. Findings mark a row down; only a seat's word marks one as passed.

use crate::code::finding::{Category, Finding, Gate, Severity, Source};
use crate::record::{Assessment, Mark, Playbook, Review, Status};

pub(super) const HEADER: &str = "| Dimension | Status |";

pub(super) fn render(playbook: Playbook, review: &Review, said: &Assessment) -> String {
    let (mut table, mut unexamined) = (format!("{HEADER}\n|---|---|"), Vec::new());
    for &row in playbook.dimensions() {
        let mark = mark(playbook, row, review, said);
        table += &format!("\n| {row} | {} |", mark.unwrap_or(Mark::Unaffected).word());
        unexamined.extend(mark.is_none().then_some(row));
    }
    if !unexamined.is_empty() {
        table += &format!("\n\nN/A means not assessed for: {}.", unexamined.join(", "));
    }
    table
}

/// `None` if nothing examined the row.
fn mark(playbook: Playbook, row: &str, review: &Review, said: &Assessment) -> Option<Mark> {
    let stated = said
        .dimensions
        .get(row)
        .copied()
        .and_then(|mark| match mark {
            Mark::Unaffected | Mark::Pass if review.status != Status::Complete => None,
            // The finding behind it did not survive vetting.
            Mark::Fail
                if review
                    .findings
                    .iter()
                    .all(|it| it.severity() < Severity::High) =>
            {
                Some(Mark::Concern)
            }
            mark => Some(mark),
        });
    let own = review
        .findings
        .iter()
        .filter(|it| row_of(playbook, &it.finding) == Some(row));
    let found = own.map(|it| it.severity()).max().map(|worst| match worst {
        Severity::Critical | Severity::High => Mark::Fail,
        Severity::Low if stated == Some(Mark::Pass) => Mark::Pass,
        Severity::Low | Severity::Medium => Mark::Concern,
    });
    stated.max(found)
}

fn row_of(playbook: Playbook, finding: &Finding) -> Option<&'static str> {
    let named = finding
        .details
        .dimension
        .as_deref()
        .and_then(|name| playbook.dimension(name));
    let is_from = |check| matches!(&finding.source, Source::Check(id) if id == check);
    let implied = match (playbook, finding.gate, finding.category) {
        (Playbook::Staff, Some(_), _) => "code quality",
        (Playbook::Staff, _, Category::Sec) => "security",
        (Playbook::Staff, _, Category::Perf) => "performance",
        (Playbook::Staff, _, Category::Test) => "testing",
        (Playbook::Staff, _, Category::Dir) => "architecture",
        (Playbook::Staff, ..) => "code quality",
        (_, Some(Gate::G1), _) => "logging",
        (_, Some(Gate::G3), _) => "input validation",
        _ if is_from("committed-secret") => "secret handling",
        _ if is_from("reviewer-instruction") => "trust boundaries",
        _ if is_from("invisible-character") => "supply chain",
        (.., Category::Dep) => "supply chain",
        (.., Category::Perf) => "denial of service",
        _ => return named,
    };
    named.or_else(|| playbook.dimension(implied))
}
