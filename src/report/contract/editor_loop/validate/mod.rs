//! Validates the report of an Editor–Reviewer loop.
//!
//! The report has one fixed sequence: front matter, a title, the topics that were discussed, and the
//! final decision. So it is read from top to bottom with a cursor, and a part that is missing is
//! reported where it should have come.

mod cursor;
mod front_matter;
#[cfg(test)]
mod tests;
mod topics;

use self::cursor::{FINAL_DECISION, LoopCursor};
use super::render::{ITEM_ID, is_emoji};
use crate::code::markdown::{HashHeading, without_code_spans};
use crate::record::Decision;
use crate::report::validate::{ContractRule, ReportDocument, ReportLine, Validator, Violations};

/// Validates a loop's report.
pub const VALIDATOR: Validator = Validator {
    contract: "loop",
    recognises: |document| {
        let mut lines = document.prose().map(|line| line.text);
        lines.any(|text| text.starts_with("review_cycles:") || text.starts_with(FINAL_DECISION))
    },
    check,
    citations: |_| Vec::new(),
};

fn check(document: &ReportDocument, violations: &mut Violations) {
    let lines: Vec<ReportLine> = document.non_blank().collect();
    let mut cursor = LoopCursor::new(&lines, violations);
    let review_cycles = front_matter::read(&mut cursor);
    if let Some(title) = cursor.expect("# ", ContractRule::Title, "a `# ` title") {
        cursor.check_filled(title, ContractRule::Title);
    }
    topics::check(&mut cursor, review_cycles);
    check_ending(&mut cursor, review_cycles);

    let from_title = document
        .prose()
        .skip_while(|line| !line.text.starts_with("# "));
    for line in from_title.skip(1) {
        check_banned(line, violations);
    }
}

/// Checks the horizontal rule and the three labelled paragraphs that end the report.
fn check_ending(cursor: &mut LoopCursor, review_cycles: Option<u32>) {
    let what = "one horizontal rule before the final decision";
    cursor.expect("---", ContractRule::Order, what);
    let decision = read_decision(cursor);
    cursor.expect_paragraph("**Outcome:**", ContractRule::Order, "`**Outcome:**`");
    let remaining =
        cursor.expect_paragraph("**Remaining:**", ContractRule::Order, "`**Remaining:**`");
    if let Some((remaining, decision)) = remaining.zip(decision) {
        check_remaining(cursor, remaining, decision);
    }
    let was_reviewed = decision.is_some_and(|decision| decision != Decision::UserStop);
    if was_reviewed && review_cycles == Some(0) {
        let message = "`review_cycles` counts the pass that decided, so it is at least 1";
        cursor.report(1, ContractRule::FrontMatter, message);
    }
    if let Some(line) = cursor.peek() {
        let message = "nothing may follow `**Remaining:**`";
        cursor.report(line.number, ContractRule::Order, message);
    }
}

fn read_decision(cursor: &mut LoopCursor) -> Option<Decision> {
    let what = "`**Final decision:**`";
    let value = cursor.expect_paragraph(FINAL_DECISION, ContractRule::Order, what)?;
    let decision = Decision::ALL
        .into_iter()
        .find(|decision| value.text == format!("`{}`", decision.word()));
    if decision.is_none() {
        let message = "the decision is one of the six, in backticks";
        cursor.report(value.number, ContractRule::Decision, message);
    }
    decision
}

fn check_remaining(cursor: &mut LoopCursor, remaining: ReportLine, decision: Decision) {
    let is_none = remaining
        .text
        .trim_matches(['`', '.'])
        .eq_ignore_ascii_case("none");
    let message = match decision {
        Decision::Approved if !is_none => "nothing can remain after APPROVED",
        Decision::NeedsUser | Decision::Blocked if is_none => {
            "a pause gives the exact question or the resume condition"
        }
        _ => return,
    };
    cursor.report(remaining.number, ContractRule::Decision, message);
}

/// Reports what the contract bans below the title, even within a quotation.
fn check_banned(line: ReportLine, violations: &mut Violations) {
    let prose = without_code_spans(line.text);
    let unquoted = prose.trim_start_matches(['>', ' ']);
    for (is_there, what) in [
        (HashHeading::parse(unquoted).is_some(), "a heading"),
        (
            unquoted.starts_with('|') && unquoted.ends_with('|'),
            "a table",
        ),
        (prose.contains(is_emoji), "an emoji"),
        (ITEM_ID.is_match(line.text), "a finding's id"),
    ] {
        if is_there {
            let message = format!("the report may not hold {what}");
            violations.add(line.number, ContractRule::Banned, message);
        }
    }
}
