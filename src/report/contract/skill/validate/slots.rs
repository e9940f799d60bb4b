//! Checks the template's slots: single values, and the groups of three labelled lines.

use crate::code::text::Pattern;
use crate::report::validate::{
    ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportLine, Violations,
};

/// Whether a slot is filled in. One that is blank, or still has the template's text, is reported.
pub(super) fn check_filled(value: ReportLine, slot: &str, violations: &mut Violations) -> bool {
    static PLACEHOLDER: Pattern = Pattern::new(r"(?-u)^(?:- )?<[\w -]+>$|^[FD]<n>");
    let text = value.text.trim();
    if text.is_empty() {
        violations.add(
            value.number,
            ContractRule::Empty,
            format!("{slot} is empty"),
        );
        return false;
    }
    if PLACEHOLDER.is_match(text) {
        let message = format!("{slot} is still `{text}`");
        violations.add(value.number, ContractRule::Placeholder, message);
        return false;
    }
    true
}

/// Reports a value that does not have its fixed form.
pub(super) fn report_wrong_form(value: ReportLine, form: &str, violations: &mut Violations) {
    static PLACEHOLDER: Pattern = Pattern::new(r"<[a-z -]+>");
    let rule = if PLACEHOLDER.is_match(value.text) {
        ContractRule::Placeholder
    } else {
        ContractRule::Literal
    };
    violations.add(value.number, rule, format!("this line must read `{form}`"));
}

/// Checks that the lines open with these labels, once each and in order, and that there are no other
/// lines. Returns each label's value, if it is filled in. A missing line is reported at `start_line`.
pub(super) fn read_labelled<'a>(
    start_line: u32,
    lines: &[ReportLine<'a>],
    labels: [&str; 3],
    violations: &mut Violations,
) -> [Option<ReportLine<'a>>; 3] {
    let mut order = OrderChecker::new(labels.len(), OrderBaseline::Furthest);
    let mut values = [None; 3];
    for line in lines {
        let Some(index) = labels.iter().position(|label| line.text.starts_with(label)) else {
            let message = format!("only `{}` may stand here", labels.join("`, `"));
            violations.add(line.number, ContractRule::Literal, message);
            continue;
        };
        let (label, value) = line.text.split_at(labels[index].len());
        match order.add(index, line.number) {
            OrderResult::Repeated { .. } => {
                let message = format!("`{label}` appears twice");
                violations.add(line.number, ContractRule::Duplicate, message);
                continue;
            }
            OrderResult::Late { after } => {
                let message = format!("`{label}` goes before `{}`", labels[after]);
                violations.add(line.number, ContractRule::Order, message);
            }
            OrderResult::InOrder if !value.is_empty() && !value.starts_with(' ') => {
                let message = format!("a space follows `{label}`");
                violations.add(line.number, ContractRule::Literal, message);
            }
            OrderResult::InOrder => {}
        }
        values[index] = Some(line.with_text(value.strip_prefix(' ').unwrap_or(value)));
    }

    let mut filled = [None; 3];
    for (index, label) in labels.iter().enumerate() {
        let Some(value) = values[index] else {
            let message = format!("the `{label}` line is missing");
            violations.add(start_line, ContractRule::Missing, message);
            continue;
        };
        if check_filled(value, &format!("`{label}`"), violations) {
            filled[index] = Some(value);
        }
    }
    filled
}
