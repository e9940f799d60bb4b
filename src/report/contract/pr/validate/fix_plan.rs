//! Validates the last section of a body: the plan to fix, folded into a `<details>` block.

use super::text::{item_text, unmarked};
use crate::report::contract::pr::template::PLAN_OPENING;
use crate::report::validate::{ContractRule, ReportDocument, ReportLine, Violations};

/// Checks the section. `content` is its visible prose, and so lacks the fenced plan itself.
pub(super) fn check(
    document: &ReportDocument,
    content: &[ReportLine],
    violations: &mut Violations,
) {
    // The block opens and closes as the template does.
    let Some(start) = content.first().map(|line| line.number) else {
        return;
    };
    let Some(closing) = content.iter().find(|line| line.text == "</details>") else {
        let message = "the plan is `none`, or a `<details>` block that is closed";
        violations.add(start, ContractRule::Literal, message);
        return;
    };
    let opening = content.iter().take(2).map(|line| line.text);
    if !opening.eq([PLAN_OPENING, "<br>"]) {
        let message = format!("the plan opens with `{PLAN_OPENING}` and `<br>`");
        violations.add(start, ContractRule::Literal, message);
    }

    // It holds a fenced plan that is filled in.
    let mut inside = document
        .non_blank()
        .filter(|line| (start..closing.number).contains(&line.number));
    let Some(fence) = inside.find(|line| opens_plan(line.text)) else {
        violations.add(start, ContractRule::Missing, "the plan has no ```md block");
        return;
    };
    if let Some(first) = inside.next() {
        if first.text == "<fix plan in markdown>" {
            let message = "the plan is not filled in";
            violations.add(first.number, ContractRule::Placeholder, message);
        } else if unmarked(first.text).is_empty() {
            let message = "with no plan, say `none`";
            violations.add(first.number, ContractRule::Empty, message);
        }
    }

    // The index of plans comes before the fence, and no prose comes after it.
    for line in content {
        let is_in_index = line.number < fence.number && item_text(line.text).is_some();
        if is_in_index && !has_priority(line.text) {
            let message = "a folded plan is `- TITLE — P1 / S — SKETCH (PATH)`";
            violations.add(line.number, ContractRule::Literal, message);
        } else if fence.number < line.number && line.number < closing.number {
            let message = "a plan that holds a fence needs four backticks around it";
            violations.add(line.number, ContractRule::Fence, message);
            return;
        } else if line.text.starts_with("**Slot rules") {
            let message = "the template's guidance is no part of the report";
            violations.add(line.number, ContractRule::Placeholder, message);
        }
    }
}

/// Whether a line is the template's ```` ```md ````, with any number of backticks.
fn opens_plan(line: &str) -> bool {
    line.starts_with("```") && matches!(unmarked(line), "md" | "markdown")
}

fn has_priority(item: &str) -> bool {
    ["— P1 / ", "— P2 / ", "— P3 / "]
        .iter()
        .any(|priority| item.contains(priority))
}
