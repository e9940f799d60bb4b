//! Validates the compact report of a re-review, under any of the four contracts.
//!
//! It has three sections: what became of the earlier findings, the new findings, and the
//! recommendation. The earlier report is not at hand, so a finding that is left out is not noticed.

mod dispositions;
mod severities;
#[cfg(test)]
mod tests;

use strum::VariantArray;

use self::dispositions::is_none;
use self::severities::SeverityLabels;
use super::render::{HEADING, SECTIONS, role};
use crate::record::{Contract, Playbook};
use crate::report::validate::{
    ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportDocument, ReportLine,
    ReportOutline, ReportPassage, Validator, Violations,
};

/// Validates the compact report of a re-review.
pub const VALIDATOR: Validator = Validator {
    contract: "round",
    recognises: |document| {
        let mut lines = document.prose();
        lines.any(|line| line.text.starts_with("## Re-Review") || line.text == SECTIONS[0])
    },
    check,
    // An earlier finding's place is in code that may be gone.
    citations: |_| Vec::new(),
};

/// The first round is an ordinary review.
const FIRST_REREVIEW: u32 = 2;

fn check(document: &ReportDocument, violations: &mut Violations) {
    let lines: Vec<ReportLine> = document.prose().collect();
    let heading = lines.iter().find(|line| line.text.starts_with("## "));
    let heading = heading.copied().unwrap_or(ReportLine::new(1, ""));
    let Some(contract) = contract_of(heading.text) else {
        let message = "the heading must be `## Re-Review Round-N (role)`, with N from 2";
        violations.add(heading.number, ContractRule::Literal, message);
        return;
    };
    let Some([earlier, new, recommendation]) = read_sections(&lines, heading.number, violations)
    else {
        return;
    };
    let has_open_blocker = dispositions::check(contract, &earlier, violations);
    check_new_findings(contract, &new, violations);
    check_recommendation(contract, &recommendation, has_open_blocker, violations);
}

/// Finds the contract whose role a valid heading names.
fn contract_of(heading: &str) -> Option<Contract> {
    let after_title = heading.strip_prefix(HEADING)?;
    let (round, named_role) = after_title.strip_suffix(')')?.split_once(" (")?;
    if round.parse::<u32>().ok()? < FIRST_REREVIEW {
        return None;
    }
    let mut contracts = Contract::VARIANTS.iter().copied();
    contracts.find(|&contract| role(contract) == named_role.trim_start_matches('@'))
}

/// Returns the three sections if they are all there and in order. Otherwise it reports why not.
fn read_sections<'a>(
    lines: &'a [ReportLine<'a>],
    heading_line: u32,
    violations: &mut Violations,
) -> Option<[ReportPassage<'a>; 3]> {
    let mut order = OrderChecker::new(SECTIONS.len(), OrderBaseline::PreviousNew);
    let mut is_in_order = true;
    let outline = ReportOutline::new(lines, |line| {
        let index = SECTIONS.iter().position(|heading| *heading == line.text)?;
        match order.add(index, line.number) {
            OrderResult::InOrder => {}
            OrderResult::Late { .. } => is_in_order = false,
            // A heading that comes again is only text in the section above it.
            OrderResult::Repeated { .. } => return None,
        }
        Some(line.text)
    });
    for index in order.missing() {
        let message = format!("`{}` is missing", SECTIONS[index]);
        violations.add(heading_line, ContractRule::Section, message);
    }
    let sections: [ReportPassage; 3] = outline.passages.try_into().ok()?;
    if !is_in_order {
        let middle = sections
            .iter()
            .find(|section| section.head == SECTIONS[1])?;
        let message = "the three sections are out of order";
        violations.add(middle.line, ContractRule::Order, message);
        return None;
    }
    Some(sections)
}

fn check_new_findings(contract: Contract, section: &ReportPassage, violations: &mut Violations) {
    if section.body.is_empty() {
        let message = "list the new findings, or write `None`";
        violations.add(section.line, ContractRule::Empty, message);
    }
    let severities = SeverityLabels::new(contract);
    for line in section.body {
        let Some((bold, rest)) = split_bold(line.text.trim_start_matches("- ")) else {
            continue;
        };
        let label = bold.trim_end_matches([':', 's']);
        let lists_nothing = rest.trim_start().starts_with("(0)") || is_none(rest);
        if !severities.has(label) && SeverityLabels::any_contract_has(label) {
            let message = format!("`{label}` is not a severity of this role");
            violations.add(line.number, ContractRule::Ladder, message);
        } else if label == severities.worst() && !lists_nothing {
            let message = "a new blocker calls for the full report";
            violations.add(line.number, ContractRule::Template, message);
        }
    }
}

fn check_recommendation(
    contract: Contract,
    section: &ReportPassage,
    has_open_blocker: bool,
    violations: &mut Violations,
) {
    let first = section.body.first().copied();
    let first = first.unwrap_or(ReportLine::new(section.line, ""));
    let stated = match split_bold(first.text) {
        Some((bold, _)) => bold,
        None => first.text.trim_end_matches('.'),
    };
    let allowed = recommendations(contract);
    if !allowed.iter().any(|word| word == stated) {
        let message = format!("the recommendation is one of: {}", allowed.join(", "));
        violations.add(first.number, ContractRule::Vocabulary, message);
        return;
    }
    // The `rules` contract gives a score, which neither blocks nor approves.
    let lets_through = contract != Contract::Rules && !stated.to_lowercase().starts_with("block");
    if has_open_blocker && lets_through {
        let message = "a blocker is still open, so the recommendation must block";
        violations.add(first.number, ContractRule::Arithmetic, message);
    }
    let closing = format!("Code review emitted ({stated}).");
    if Playbook::of(contract).is_some()
        && let Some(last) = section.body.last()
        && last.text != closing
    {
        let message = format!("the report must end with `{closing}`");
        violations.add(last.number, ContractRule::Closing, message);
    }
}

/// What may stand as the recommendation under a contract.
fn recommendations(contract: Contract) -> Vec<String> {
    match Playbook::of(contract) {
        Some(playbook) => playbook
            .recommendations()
            .iter()
            .map(ToString::to_string)
            .collect(),
        None if contract == Contract::Pr => ["ship it", "needs fixes", "blocked"]
            .map(String::from)
            .into(),
        None => (0..=5).map(|score| format!("{score}/5")).collect(),
    }
}

/// Splits a text that opens in bold into the bold words and the rest.
fn split_bold(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix("**")?.split_once("**")
}
