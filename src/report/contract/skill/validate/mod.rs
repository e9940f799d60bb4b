//! Holds anyone's skill report to the contract's preflight.

mod closing;
mod findings;
mod outline;
mod record;
mod summary;
#[cfg(test)]
mod tests;
mod top;

pub use self::record::RECORD;

use self::outline::Outline;
use super::template::{APPLIED, INCOMPLETE_HEADING, SUMMARY_TITLE};
use crate::code::text::Pattern;
use crate::report::validate::{CitedPlace, Document, Line, Validator, Violation, Violations};

pub const REPORT: Validator = Validator {
    contract: "skill",
    recognises,
    violations,
    citations,
};

/// By its title or, if that is damaged, by two parts that no other contract has.
fn recognises(document: &Document) -> bool {
    static PART: Pattern = Pattern::new(
        r"(?i-u)^(?:#+ skill review\b|#+ (?:dimension coverage|done well|enhancements)$|\**(?:safety scan[*: ]+hidden|token cost[*: ]+description|fix status[*: ]+(?:no )?fixes))",
    );
    let mut lines = document
        .prose()
        .map(|(_, text)| text)
        .filter(|text| !text.is_empty());
    let parts = lines.clone().filter(|text| PART.is_match(text)).count();
    let title = lines.find(|text| !text.starts_with(INCOMPLETE_HEADING));
    parts > 1 || title.is_some_and(|it| outline::is_title(it) || it == SUMMARY_TITLE)
}

fn violations(document: &Document) -> Vec<Violation> {
    let mut faults = Violations::default();
    if let Some(line) = document.open_fence() {
        faults.add(line, "fence", "this code fence is never closed");
    }
    let (preamble, reports) = outline::split(document, &mut faults);
    let mut tops = Vec::new();
    for report in &reports {
        let rows = findings::rows(report, &mut faults);
        findings::coverage(report, rows.as_deref(), &mut faults);
        let top = top::check(report, rows.as_deref(), &mut faults);
        closing::lists(report, &mut faults);
        closing::decision(report, top.standing, rows.as_deref(), &mut faults);
        tops.push(top);
    }
    summary::heading(outline::incomplete_heading(document), &tops, &mut faults);
    summary::check(&preamble, &tops, &mut faults);
    faults.into_violations()
}

/// A location with no line may name a missing file, and once fixes are applied any may be gone.
fn citations(document: &Document) -> Vec<CitedPlace> {
    let is_edited = |report: &Outline| {
        let decision = report
            .section("Decision")
            .map(|it| &it.lines[..])
            .unwrap_or_default();
        decision.iter().any(|(_, text)| text.ends_with(APPLIED))
    };
    let unused = &mut Violations::default();
    let (_, reports) = outline::split(document, unused);
    let rows = reports
        .iter()
        .filter(|it| !is_edited(it))
        .filter_map(|it| findings::rows(it, unused));
    rows.flatten()
        .filter_map(|row| row.place)
        .filter(|place| place.lines.is_some())
        .collect()
}

impl Violations {
    /// Whether a slot holds something other than nothing or the template's blank.
    fn is_filled(&mut self, (line, value): Line, slot: &str) -> bool {
        static BLANK: Pattern = Pattern::new(r"(?-u)^(?:- )?<[\w -]+>$|^[FD]<n>");
        match value.trim() {
            "" => self.add(line, "empty", format!("{slot} is empty")),
            value if BLANK.is_match(value) => {
                self.add(line, "placeholder", format!("{slot} is still `{value}`"));
            }
            _ => return true,
        }
        false
    }
}
