//! Validates skill reports, whoever wrote them, and the record of a skill review.
//!
//! `outline` splits a document into reports and sections. The `findings` of each report are read
//! first, because its `coverage` table, its `opening` lines and its `closing` must agree with them.
//! The `summary` above several reports must then agree with each one's opening.

mod closing;
mod coverage;
mod findings;
mod opening;
mod outline;
mod record;
mod safety;
mod slots;
mod summary;
#[cfg(test)]
mod tests;

pub use self::record::RECORD;

use self::outline::{SkillDocument, SkillReportOutline};
use super::template::{APPLIED, INCOMPLETE_HEADING, SUMMARY_TITLE};
use crate::code::text::Pattern;
use crate::report::validate::{CitedPlace, ContractRule, ReportDocument, Validator, Violations};

/// Validates a document with the Markdown report of one skill, or of several.
pub const REPORT: Validator = Validator {
    contract: "skill",
    recognises,
    check,
    citations,
};

/// Knows a report by its title or, if that is damaged, by two parts that no other contract has.
fn recognises(document: &ReportDocument) -> bool {
    static PART: Pattern = Pattern::new(
        r"(?i-u)^(?:#+ skill review\b|#+ (?:dimension coverage|done well|enhancements)$|\**(?:safety scan[*: ]+hidden|token cost[*: ]+description|fix status[*: ]+(?:no )?fixes))",
    );
    let mut lines = document.prose().map(|line| line.text);
    let parts = lines.clone().filter(|text| PART.is_match(text)).count();
    let title = lines.find(|text| !text.starts_with(INCOMPLETE_HEADING));
    parts > 1 || title.is_some_and(|title| outline::is_title(title) || title == SUMMARY_TITLE)
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    document.check_fences(ContractRule::Fence, violations);
    let document = SkillDocument::read(document, violations);
    let (summary, reports) = document.split(violations);
    let mut openings = Vec::new();
    for report in &reports {
        let findings = findings::read(report, violations);
        let findings = findings.as_deref();
        coverage::check(report, findings, violations);
        let opening = opening::read(report, findings, violations);
        closing::check_lists(report, violations);
        closing::check_decision(report, opening.conclusion, findings, violations);
        openings.push(opening);
    }
    summary::check_heading(document.incomplete_heading, &openings, violations);
    summary::check_table(summary, &openings, violations);
}

/// Finds the lines that the findings cite. A location with no line may name a missing file, and once
/// fixes are applied any place may be gone, so those are left out.
fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let ignored = &mut Violations::default();
    let document = SkillDocument::read(document, ignored);
    let (_, reports) = document.split(ignored);
    let mut places = Vec::new();
    for report in &reports {
        if !has_fixes_applied(report)
            && let Some(findings) = findings::read(report, ignored)
        {
            places.extend(findings.into_iter().filter_map(|finding| finding.place));
        }
    }
    places.retain(|place| place.lines.is_some());
    places
}

fn has_fixes_applied(report: &SkillReportOutline) -> bool {
    let decision = report.section("Decision");
    decision.is_some_and(|section| section.body.iter().any(|line| line.text.ends_with(APPLIED)))
}
