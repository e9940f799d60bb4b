//! Splits a document into reports, and a report into sections.

use crate::code::markdown::HashHeading;
use crate::code::text::Pattern;
use crate::report::contract::skill::template::{
    INCOMPLETE_HEADING, SECTIONS, SUMMARY_TITLE, SUMMARY_WARNING, leaks_preflight,
};
use crate::report::validate::{
    ContractRule, OrderBaseline, OrderChecker, OrderResult, ReportDocument, ReportLine,
    ReportOutline, ReportPassage, Violations,
};

/// Whether a line is the title of a report, even if it is not quite the contract's.
pub(super) fn is_title(text: &str) -> bool {
    static TITLE: Pattern = Pattern::new(r"(?i-u)^#+ *skill review\b");
    TITLE.is_match(text)
}

/// A document that holds the reports of any number of skills.
pub(super) struct SkillDocument<'a> {
    /// The heading that opens an incomplete review, if the document has it.
    pub incomplete_heading: Option<ReportLine<'a>>,
    /// The other lines, without blank ones, those on the preflight, and a `---` between reports.
    lines: Vec<ReportLine<'a>>,
}

impl<'a> SkillDocument<'a> {
    /// Picks out the lines that count, and reports any that speak of the writer's preflight.
    pub fn read(document: &ReportDocument<'a>, violations: &mut Violations) -> Self {
        let mut rest = document.non_blank().peekable();
        let incomplete_heading = rest.next_if(|line| line.text.starts_with(INCOMPLETE_HEADING));
        let mut lines = Vec::new();
        while let Some(line) = rest.next() {
            let separates_reports = line.text == "---"
                && !lines.is_empty()
                && rest.peek().is_some_and(|next| is_title(next.text));
            if !line.is_fenced && leaks_preflight(line.text) {
                let message = "the preflight is silent: leave it out of the report";
                violations.add(line.number, ContractRule::Preflight, message);
            } else if !separates_reports {
                lines.push(line);
            }
        }
        Self {
            incomplete_heading,
            lines,
        }
    }

    /// Returns the lines before the first report, and the reports. Checks the sections of each.
    pub fn split(
        &self,
        violations: &mut Violations,
    ) -> (&[ReportLine<'_>], Vec<SkillReportOutline<'_>>) {
        let titled = ReportOutline::new(&self.lines, |line| {
            if line.is_fenced || !is_title(line.text) {
                return None;
            }
            Some(line.text)
        });
        // The first report may have lost its title. Then it starts at its verdict or at a section.
        let start = titled
            .preamble
            .iter()
            .position(|line| line.text.starts_with("**Verdict") || line.text.starts_with("## "));
        let (summary, untitled) = titled
            .preamble
            .split_at(start.unwrap_or(titled.preamble.len()));

        let mut reports = Vec::new();
        if let Some(first) = untitled.first() {
            reports.push(SkillReportOutline::new(first.number, None, untitled));
        }
        for report in titled.passages {
            reports.push(SkillReportOutline::new(
                report.line,
                Some(report.head),
                report.body,
            ));
        }
        if reports.is_empty() && !self.says_no_skill_was_reached(summary) {
            let message = "there is no report: one opens with `# Skill review: <name>`";
            violations.add(1, ContractRule::Missing, message);
        }
        for report in &reports {
            report.check_sections(violations);
        }
        (summary, reports)
    }

    /// Whether this is an incomplete review whose summary has only its title and its warning.
    fn says_no_skill_was_reached(&self, summary: &[ReportLine]) -> bool {
        let [title, warning] = summary else {
            return false;
        };
        self.incomplete_heading.is_some()
            && title.text == SUMMARY_TITLE
            && warning.text.starts_with(SUMMARY_WARNING)
    }
}

/// One skill's report, split at its headings.
pub(super) struct SkillReportOutline<'a> {
    /// The number of the report's first line.
    pub line: u32,
    pub title: Option<&'a str>,
    /// The lines between the title and the first section.
    pub opening: &'a [ReportLine<'a>],
    sections: Vec<ReportPassage<'a>>,
}

impl<'a> SkillReportOutline<'a> {
    fn new(line: u32, title: Option<&'a str>, lines: &'a [ReportLine<'a>]) -> Self {
        let outline = ReportOutline::new(lines, |line| {
            if line.is_fenced || line.text == SUMMARY_TITLE {
                return None;
            }
            HashHeading::parse(line.text).map(|_| line.text)
        });
        Self {
            line,
            title,
            opening: outline.preamble,
            sections: outline.passages,
        }
    }

    /// Finds a section by the contract's name for it. One that is missing or empty has already been
    /// reported, and gives `None`.
    pub fn section(&self, name: &str) -> Option<&ReportPassage<'a>> {
        let is_named = |section: &&ReportPassage| {
            section_index(section).is_some_and(|index| SECTIONS[index] == name)
        };
        let section = self.sections.iter().find(is_named);
        section.filter(|section| !section.body.is_empty())
    }

    /// Checks that the report has the contract's sections, once each and in order, and no others.
    fn check_sections(&self, violations: &mut Violations) {
        let mut order = OrderChecker::new(SECTIONS.len(), OrderBaseline::Furthest);
        for section in &self.sections {
            let line = section.line;
            let Some(index) = section_index(section) else {
                let message = format!("the contract has no heading `{}`", section.head);
                violations.add(line, ContractRule::Literal, message);
                continue;
            };
            let heading = format!("## {}", SECTIONS[index]);
            if section.head != heading {
                let message = format!("this heading must be `{heading}`");
                violations.add(line, ContractRule::Literal, message);
            }
            match order.add(index, line) {
                OrderResult::InOrder => {}
                OrderResult::Repeated { .. } => {
                    let message = format!("`{heading}` appears twice");
                    violations.add(line, ContractRule::Duplicate, message);
                }
                OrderResult::Late { after } => {
                    let message = format!("`{heading}` goes before `## {}`", SECTIONS[after]);
                    violations.add(line, ContractRule::Order, message);
                }
            }
            if section.body.is_empty() {
                violations.add(line, ContractRule::Empty, format!("`{heading}` is empty"));
            }
        }

        let last_heading = self
            .sections
            .last()
            .map_or(self.line, |section| section.line);
        for index in order.missing() {
            let line = order.line_after(index).unwrap_or(last_heading);
            let message = format!("`## {}` is missing", SECTIONS[index]);
            violations.add(line, ContractRule::Missing, message);
        }
    }
}

/// Finds a section's place in [`SECTIONS`], whatever the level and the letter case of its heading.
fn section_index(section: &ReportPassage) -> Option<usize> {
    let title = HashHeading::parse(section.head)?.title;
    SECTIONS
        .iter()
        .position(|name| name.eq_ignore_ascii_case(title))
}
