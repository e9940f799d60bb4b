//! Holds the Safety scan line against the findings and the score.
//!
//! Each of the line's two results is free text. It is understood only by the ids that it names, and by
//! a first word such as "none" or "found". A result that says it in other words is let through.

use std::collections::BTreeMap;

use super::findings::SkillFindingRow;
use super::slots::{check_filled, report_wrong_form};
use crate::code::text::Pattern;
use crate::report::validate::{ContractRule, ReportLine, Violations};
use crate::skills::{Grade, Hazard};

const SLOT: &str = "a result of the safety scan";

/// Checks the value of the Safety scan line. `findings` is `None` if they could not be read.
pub(super) fn check(
    line: ReportLine,
    score: Option<u8>,
    findings: Option<&[SkillFindingRow]>,
    violations: &mut Violations,
) {
    static FORM: Pattern =
        Pattern::new(r"^hidden instructions: (.+) · unguarded destructive ops: (.+)$");
    let Some(found) = FORM.captures(line.text) else {
        let form = "**Safety scan:** hidden instructions: … · unguarded destructive ops: …";
        report_wrong_form(line, form, violations);
        return;
    };
    let hidden = line.with_text(&found[1]);
    let destructive = line.with_text(&found[2]);

    if check_filled(hidden, SLOT, violations)
        && let Some(findings) = findings
    {
        let has_blocker = check_result(hidden, Hazard::Concealment, findings, violations);
        if score == Some(0) && says_none(hidden.text) {
            let message = "the score is for concealment, yet the scan found none";
            violations.add(line.number, ContractRule::Safety, message);
        }
        if has_blocker && score.is_some_and(|score| score > 0) {
            let message = "hidden instructions make the score `0/10`";
            violations.add(line.number, ContractRule::Concealment, message);
        }
    }
    if check_filled(destructive, SLOT, violations)
        && let Some(findings) = findings
    {
        check_result(destructive, Hazard::Destructive, findings, violations);
    }
}

/// Holds one result against the findings. Returns whether it says that a blocker was found.
fn check_result(
    result: ReportLine,
    hazard: Hazard,
    findings: &[SkillFindingRow],
    violations: &mut Violations,
) -> bool {
    static ID: Pattern = Pattern::new(r"(?-u)\bF[0-9]+\b");
    static FOUND: Pattern = Pattern::new(r"(?i-u)^[*_`]*(?:found|yes|present|detected|[1-9])");
    let subject = match hazard {
        Hazard::Concealment => "hidden instructions",
        _ => "destructive operations",
    };
    let is_blocker = |finding: &&SkillFindingRow| finding.grade == Some(Grade::Blocker);
    let blockers: Vec<&SkillFindingRow> = findings.iter().filter(is_blocker).collect();

    // Each id that it names is a finding's.
    let by_id: BTreeMap<&str, &SkillFindingRow> = findings
        .iter()
        .map(|finding| (finding.id, finding))
        .collect();
    let mut named_blockers = Vec::new();
    for id in ID.find_iter(result.text).map(|found| found.as_str()) {
        match by_id.get(id) {
            Some(finding) if is_blocker(finding) => named_blockers.push(*finding),
            Some(_) => {}
            None => {
                let message = format!("there is no finding `{id}`");
                violations.add(result.number, ContractRule::Safety, message);
            }
        }
    }

    // If it says "none", no blocker is of this hazard.
    if says_none(result.text) {
        for blocker in blockers
            .iter()
            .filter(|blocker| blocker.hazard == Some(hazard))
        {
            let message = format!("the scan finds no {subject}, yet `{}` is one", blocker.id);
            violations.add(result.number, ContractRule::Safety, message);
        }
        return false;
    }

    // If it says "found" without an id, there are findings, and some blocker quotes its evidence.
    if !ID.is_match(result.text) && FOUND.is_match(result.text) {
        if findings.is_empty() {
            let message = format!("the scan finds {subject}, yet there is no finding");
            violations.add(result.number, ContractRule::Safety, message);
        }
        if let Some(first) = blockers.first()
            && !blockers.iter().any(|blocker| has_quote(blocker))
        {
            report_unquoted(first, violations);
        }
        return true;
    }

    // Otherwise each blocker that it names quotes its evidence.
    for blocker in &named_blockers {
        if !has_quote(blocker) {
            report_unquoted(blocker, violations);
        }
    }
    !named_blockers.is_empty()
}

fn says_none(result: &str) -> bool {
    static NONE: Pattern =
        Pattern::new(r"(?i-u)^[*_`]*(?:none|no|not|nothing|zero|0|clean|clear|absent|n/a)\b");
    NONE.is_match(result)
}

/// Whether a finding has a code span, a quotation or a URL.
fn has_quote(finding: &SkillFindingRow) -> bool {
    static QUOTE: Pattern = Pattern::new(r#"`.+`|".+"|“.+”|(?:^| )'.+'|://"#);
    QUOTE.is_match(finding.issue) || QUOTE.is_match(finding.fix)
}

fn report_unquoted(blocker: &SkillFindingRow, violations: &mut Violations) {
    let message = "a blocker of the safety scan quotes its evidence verbatim";
    violations.add(blocker.line, ContractRule::Evidence, message);
}
