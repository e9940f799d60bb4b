//! A position in a loop's report, from which its parts are taken one by one.

use crate::report::validate::{ContractRule, ReportLine, Violations};

/// The label that opens the end of a report.
pub(super) const FINAL_DECISION: &str = "**Final decision:**";
/// The label that opens a topic.
pub(super) const TOPIC: &str = "Topic:";

/// The lines of a report that are still to be read, and the violations so far.
pub(super) struct LoopCursor<'a> {
    rest: &'a [ReportLine<'a>],
    last_line: u32,
    violations: &'a mut Violations,
}

impl<'a> LoopCursor<'a> {
    /// Starts at the top. `lines` are those of the report that are not blank.
    pub fn new(lines: &'a [ReportLine<'a>], violations: &'a mut Violations) -> Self {
        Self {
            rest: lines,
            last_line: lines.last().map_or(1, |line| line.number),
            violations,
        }
    }

    /// The next line, which stays to be read.
    pub fn peek(&self) -> Option<ReportLine<'a>> {
        self.rest.first().copied()
    }

    /// The number of the next line, or of the last one if none is left.
    pub fn next_number(&self) -> u32 {
        self.peek().map_or(self.last_line, |line| line.number)
    }

    /// Takes the next line, if `accepts` accepts it.
    pub fn take_if(&mut self, accepts: impl Fn(ReportLine) -> bool) -> Option<ReportLine<'a>> {
        let line = self.peek().filter(|&line| accepts(line))?;
        self.rest = &self.rest[1..];
        Some(line)
    }

    /// Takes the next line if it opens with `opening`, and returns the rest of it. Otherwise it
    /// reports that `what` is missing.
    pub fn expect(
        &mut self,
        opening: &str,
        rule: ContractRule,
        what: &str,
    ) -> Option<ReportLine<'a>> {
        let Some(line) = self.take_if(|line| line.text.starts_with(opening)) else {
            self.report(
                self.next_number(),
                rule,
                &format!("{what} should come here"),
            );
            return None;
        };
        Some(line.with_text(line.text[opening.len()..].trim()))
    }

    /// Like [`Self::expect`], for a label whose text must be filled in and may be wrapped. It takes
    /// the whole paragraph, and returns the text of the first line.
    pub fn expect_paragraph(
        &mut self,
        label: &str,
        rule: ContractRule,
        what: &str,
    ) -> Option<ReportLine<'a>> {
        let value = self.expect(label, rule, what)?;
        self.check_filled(value, rule);
        let mut last = value.number;
        while let Some(line) = self.take_if(|line| line.number == last + 1 && is_plain(line.text)) {
            last = line.number;
        }
        Some(value)
    }

    /// Reports a value that is blank, or is still a slot of the template.
    pub fn check_filled(&mut self, value: ReportLine, rule: ContractRule) {
        let text = value.text.trim();
        let is_slot = text.starts_with('<') && text.ends_with('>');
        if text.is_empty() || is_slot {
            self.report(value.number, rule, "this is blank, or still a placeholder");
        }
    }

    /// Notes that a line breaks a rule.
    pub fn report(&mut self, line: u32, rule: ContractRule, message: &str) {
        self.violations.add(line, rule, message);
    }
}

/// Whether a line opens nothing of its own, and so can go on with a paragraph.
fn is_plain(line: &str) -> bool {
    !line.starts_with(['*', '-', '#', '>']) && !line.starts_with(TOPIC)
}
