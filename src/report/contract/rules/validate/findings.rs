//! Reads and checks the Findings part. A finding may be a heading, a bullet or a table row.

use super::parts::RulesPart;
use crate::checks::Priority;
use crate::code::markdown::{HashHeading, code_spans, without_code_spans};
use crate::code::text::{Pattern, WordList};
use crate::report::validate::{
    CitedPlace, ContractRule, ReportLine, Violations, cited_in, list_item,
};

/// A finding with fewer words cannot be saying what goes wrong.
const MIN_WORDS: usize = 3;

/// A finding, as a report lists it.
pub(super) struct ListedFinding<'a> {
    /// The severity as it was written, which may not be one of this contract.
    pub severity: &'a str,
    /// The finding's lines. There is at least one.
    lines: Vec<ReportLine<'a>>,
}

/// Finds the findings of a part. One opens at a line that starts with a severity. A line with only a
/// severity heads a group instead, in which a finding opens at each item that cites a place.
pub(super) fn read<'a>(part: &RulesPart<'a>) -> Vec<ListedFinding<'a>> {
    let mut findings = Vec::new();
    let mut group_severity = None;
    // Whether the next line may go on with the last finding.
    let mut is_open = false;
    for line in part.prose() {
        if let Some((severity, rest)) = split_severity(line.text, is_open) {
            if says_nothing(rest) {
                group_severity = Some(severity);
                is_open = false;
            } else {
                findings.push(ListedFinding::new(severity, line));
                group_severity = None;
                is_open = true;
            }
        } else if let Some(severity) = group_severity
            && (!is_open || opens_item_or_heading(line.text))
            && !cited_in([line]).is_empty()
        {
            findings.push(ListedFinding::new(severity, line));
            is_open = true;
        } else if line.text.starts_with('#') {
            group_severity = None;
            is_open = false;
        } else if is_open && let Some(finding) = findings.last_mut() {
            finding.lines.push(line);
        }
    }
    findings
}

/// Splits a line that starts with a severity, after any markup or id, into that and the rest.
fn split_severity(line: &str, is_in_finding: bool) -> Option<(&str, &str)> {
    static START: Pattern = Pattern::new(
        r"(?i)^([^a-z]*(?:(?:f|finding )[0-9]+[^a-z]+)?(?:severity[^a-z]+)?)(p[0-9]+(?-u:\b)|(?:critical|high|medium|low|blocker|nit|must-fix|should-fix)[*\]]* *[`|*\]])(.*)",
    );
    let (_, [before, severity, rest]) = START.captures(line)?.extract();
    // Inside a finding, a wrapped line may happen to open with a severity.
    if is_in_finding && line.starts_with(' ') && before.trim().is_empty() {
        return None;
    }
    Some((severity.trim_end_matches(['`', '|', '*', ']', ' ']), rest))
}

/// Whether what follows a severity is at most a count, or the word that there are none.
fn says_nothing(rest: &str) -> bool {
    const FILLERS: WordList = WordList("none finding findings");
    let mut words = rest
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty());
    !rest.contains('`') && words.all(|word| FILLERS.has_any_case(word))
}

fn opens_item_or_heading(line: &str) -> bool {
    let is_item = list_item(line).is_some_and(|item| item.indent == 0 && item.marker != "•");
    is_item || HashHeading::parse(line).is_some()
}

/// Checks that the findings are ranked and complete, or that the part says there are none.
pub(super) fn check(part: &RulesPart, findings: &[ListedFinding], violations: &mut Violations) {
    static NONE: Pattern = Pattern::new(r"(?i-u)\b(?:no|none|nothing|zero)\b");
    if findings.is_empty() && !NONE.is_match(&part.text()) {
        let message = "it lists no P0, P1 or P2, yet does not say so";
        violations.add(part.line, ContractRule::NoFindings, message);
    }
    let mut mildest = Priority::P0;
    for finding in findings {
        let line = finding.lines[0].number;
        let severity = finding.severity;
        match Priority::parse(severity) {
            None => {
                let message = format!("`{severity}` is not P0, P1 or P2");
                violations.add(line, ContractRule::Vocabulary, message);
            }
            Some(priority) if priority < mildest => {
                let message = format!("a {severity} follows a {}", mildest.name());
                violations.add(line, ContractRule::Order, message);
            }
            Some(priority) => mildest = priority,
        }
        if finding.place().is_none() {
            violations.add(
                line,
                ContractRule::Location,
                "the finding has no `path:line`",
            );
        }
        if let Some(omitted) = finding.omission() {
            let message = format!("the finding does not give {omitted}");
            violations.add(line, ContractRule::Field, message);
        }
    }
}

impl<'a> ListedFinding<'a> {
    fn new(severity: &'a str, first_line: ReportLine<'a>) -> Self {
        Self {
            severity,
            lines: vec![first_line],
        }
    }

    /// The first place that the finding cites.
    pub fn place(&self) -> Option<CitedPlace> {
        let first = self.lines[0];
        let is_whole_file = first.text.contains("` (whole file)");
        let in_code_span = code_spans(first.text)
            .into_iter()
            .map(|(_, code)| CitedPlace::parse(first.number, code))
            .find(|place| is_whole_file || place.lines.is_some());
        let anywhere = || cited_in(self.lines.iter().copied()).into_iter().next();
        // In Proofmark's own heading the code span is the place, however odd its path looks.
        if first.text.starts_with("### P") {
            in_code_span.or_else(anywhere)
        } else {
            anywhere().or(in_code_span)
        }
    }

    /// Names what the finding leaves out. Free prose cannot be judged, beyond there being some. But a
    /// finding that labels its problem must speak of a fix too.
    fn omission(&self) -> Option<&'static str> {
        static PROBLEM_LABEL: Pattern =
            Pattern::new(r"(?i-u)^[ *-]*(?:problem|consequence|impact|what goes wrong)\**:");
        static FIX: Pattern = Pattern::new(r"(?i-u)\bfix");
        let words: usize = self.lines.iter().map(|line| count_words(line.text)).sum();
        if words < MIN_WORDS {
            return Some("what goes wrong");
        }
        let (problems, others): (Vec<ReportLine>, Vec<ReportLine>) = self
            .lines
            .iter()
            .partition(|line| PROBLEM_LABEL.is_match(line.text));
        if !problems.is_empty() && !others.iter().any(|line| FIX.is_match(line.text)) {
            return Some("the smallest fix");
        }
        None
    }
}

/// Counts the words outside code spans.
fn count_words(line: &str) -> usize {
    without_code_spans(line)
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic))
        .count()
}
