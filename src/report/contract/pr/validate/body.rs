//! Validates the body of a review: the Markdown report that is posted on a pull request.

use super::arithmetic::{ListedItems, StatedOutcome, StatedValue, class_names};
use super::finding_block::{FindingBlock, blocks, citations, citing_lines};
use super::fix_plan;
use super::text::{
    check_markdown, check_order, has_word, item_text, items, looks_same, table_rows, visible_lines,
};
use super::verdict_section::{self, is_incomplete};
use crate::code::markdown::is_delimiter_row;
use crate::report::contract::pr::template::{HEADINGS, ROWS, SUMMARY, VERIFIED_IN_PART, is_none};
use crate::report::validate::{
    ContractRule, ReportDocument, ReportLine, ReportOutline, ReportPassage, Validator, Violations,
    sections,
};

/// Validates what `review --format markdown` prints under this contract.
pub const BODY: Validator = Validator {
    contract: "pr",
    recognises: |document| is_body(&visible_lines(document)),
    check: |document, violations| {
        check(document, &visible_lines(document), violations);
        check_markdown(document, violations);
    },
    citations: |document| citations(&visible_lines(document)),
};

const REVIEW: &str = HEADINGS[0];
const FINDINGS: &str = HEADINGS[1];
const CRITERIA: &str = HEADINGS[2];
const VERIFIED: &str = HEADINGS[3];
const REJECTED: &str = HEADINGS[4];
const PLAN: &str = HEADINGS[5];

/// Whether the lines have a heading or a table row that only a body has.
pub(super) fn is_body(lines: &[ReportLine]) -> bool {
    lines.iter().any(|&ReportLine { text, .. }| {
        let is_verdict =
            text.starts_with("## ") && text.contains("Verdict:") && text.contains("Confidence");
        is_verdict || text == REVIEW || text == CRITERIA || text.starts_with("| 🔴 must-fix")
    })
}

/// Checks the visible lines of a body, and returns the outcome that they state.
pub(super) fn check(
    document: &ReportDocument,
    lines: &[ReportLine],
    violations: &mut Violations,
) -> StatedOutcome {
    let lines = with_usual_headings(lines);
    let body = BodySections::new(&lines);
    let stated = body.read_outcome(violations);
    body.check_headings(violations);

    let review = body.content(REVIEW, violations);
    let findings = body.content(FINDINGS, violations);
    let criteria = body.content(CRITERIA, violations);
    let verified = body.content(VERIFIED, violations);
    let rejected = body.content(REJECTED, violations);
    let plan = body.content(PLAN, violations);

    if let Some(section) = body.find(REVIEW)
        && review.is_some_and(|content| !has_summary(content))
    {
        let message = format!("this section has no `{SUMMARY}` with a summary");
        violations.add(section.line, ContractRule::Missing, message);
    }
    let unmet = criteria.map(|content| count_unmet(content, violations));
    let listed = ListedItems {
        classes: findings.and_then(|content| check_findings(content, violations)),
        unmet: unmet.map_or(0..=usize::MAX, |count| count..=count),
        unverified: verified.map(|content| count_unverified(content, violations)),
    };
    if let Some(content) = rejected {
        check_rejected(content, violations);
    }
    if let Some(content) = plan {
        fix_plan::check(document, content, violations);
    }

    stated.check_formula(violations);
    stated.check_counts(&listed, violations);
    listed.check_ranking(violations);
    stated
}

/// An incomplete review shows no tick in its Verified heading. This puts the usual heading back.
fn with_usual_headings<'a>(lines: &[ReportLine<'a>]) -> Vec<ReportLine<'a>> {
    let mut lines = lines.to_vec();
    if lines.first().is_some_and(|line| is_incomplete(line.text)) {
        for line in &mut lines {
            if line.text == VERIFIED_IN_PART {
                line.text = VERIFIED;
            }
        }
    }
    lines
}

/// A body, split at its headings.
struct BodySections<'a> {
    outline: ReportOutline<'a>,
    /// The index of the section with the verdict.
    verdict: Option<usize>,
    first_line: u32,
    last_line: u32,
}

impl<'a> BodySections<'a> {
    fn new(lines: &'a [ReportLine<'a>]) -> Self {
        let outline = sections(lines);
        let mut headings = outline.passages.iter().map(|section| section.head);
        Self {
            verdict: headings.position(|text| is_incomplete(text) || text.contains("Verdict")),
            outline,
            first_line: lines.first().map_or(1, |line| line.number),
            last_line: lines.last().map_or(1, |line| line.number),
        }
    }

    fn find(&self, heading: &str) -> Option<&ReportPassage<'a>> {
        let mut sections = self.outline.passages.iter();
        sections.find(|section| looks_same(section.head, heading))
    }

    /// Reads the Verdict section, which must come first.
    fn read_outcome(&self, violations: &mut Violations) -> StatedOutcome {
        let Some(index) = self.verdict else {
            let message = "the report has no Verdict heading";
            violations.add(self.first_line, ContractRule::Missing, message);
            return StatedOutcome::default();
        };
        if index > 0 || !self.outline.preamble.is_empty() {
            let message = "the report must open with its Verdict heading";
            violations.add(self.first_line, ContractRule::Order, message);
        }
        verdict_section::read(&self.outline.passages[index], violations)
    }

    /// Checks that every other heading is the template's, once and in order.
    fn check_headings(&self, violations: &mut Violations) {
        let sections = &self.outline.passages;
        for (index, section) in sections.iter().enumerate() {
            let is_known = HEADINGS.iter().any(|known| looks_same(known, section.head));
            if !is_known && Some(index) != self.verdict {
                let message = format!("`{:.80}` is no heading of the template", section.head);
                violations.add(section.line, ContractRule::Literal, message);
            }
        }
        check_order(
            sections.iter().map(ReportPassage::head_line),
            &HEADINGS,
            violations,
        );
    }

    /// The lines under a heading, without a `none`. A section that is missing or blank is reported,
    /// and gives `None`.
    fn content(&self, heading: &str, violations: &mut Violations) -> Option<&'a [ReportLine<'a>]> {
        let Some(section) = self.find(heading) else {
            let mut later = HEADINGS.iter().skip_while(|known| **known != heading);
            let next = later.find_map(|known| self.find(known));
            let line = next.map_or(self.last_line, |section| section.line);
            let message = format!("the report has no `{heading}`");
            violations.add(line, ContractRule::Missing, message);
            return None;
        };
        let Some((first, rest)) = section.body.split_first() else {
            let message = "an empty section says `none`";
            violations.add(section.line, ContractRule::Empty, message);
            return None;
        };
        if !is_none(first.text) {
            return Some(section.body);
        }
        if !rest.is_empty() {
            let message = "`none` stands alone in its section";
            violations.add(first.number, ContractRule::Literal, message);
        }
        Some(rest)
    }
}

/// Whether the Review section has its label, with a summary after it or on another line.
fn has_summary(content: &[ReportLine]) -> bool {
    let mut after_label = content
        .iter()
        .filter_map(|line| line.text.strip_prefix(SUMMARY));
    after_label.any(|summary| !summary.is_empty() || content.len() > 1)
}

/// Checks each finding. Returns their classes, if all can be told.
fn check_findings(
    content: &[ReportLine],
    violations: &mut Violations,
) -> Option<Vec<StatedValue<usize>>> {
    let mut findings = blocks(content);
    findings.retain(|block| block.heading.text.starts_with("#### "));
    if let Some(first) = content.first()
        && findings.is_empty()
    {
        let message = "a finding opens with `#### EMOJI TITLE`; with none, say `none`";
        violations.add(first.number, ContractRule::Literal, message);
        return None;
    }
    let citing_lines = citing_lines(content);
    let mut classes = Vec::new();
    for finding in &findings {
        // The contract's template and its rule on placement differ, so both orders hold.
        let (third, fourth) = if finding.position("Confidence") < finding.position("Merge class") {
            ("Confidence", "Merge class")
        } else {
            ("Merge class", "Confidence")
        };
        let names = ["Evidence", "Impact", third, fourth, "Fix sketch"];
        finding.check(&names, &citing_lines, violations);
        let class = finding.one_of("Merge class", &class_names(), violations);
        check_finding_heading(finding, class, violations);
        classes.push(class.map(|class| StatedValue::new(finding.heading.number, class)));
    }
    classes.into_iter().collect()
}

fn check_finding_heading(
    finding: &FindingBlock,
    class: Option<usize>,
    violations: &mut Violations,
) {
    let line = finding.heading.number;
    let mut words = finding.heading.text.split_whitespace().skip(1);
    let emoji = words.next().unwrap_or_default();
    if let Some((name, expected)) = class.map(|class| ROWS[class])
        && !looks_same(expected, emoji)
    {
        let message = format!("the heading of a {name} finding opens with {expected}");
        violations.add(line, ContractRule::Literal, message);
    } else if words.next().is_none() {
        violations.add(line, ContractRule::Empty, "this finding has no title");
    }
}

/// Counts the unmet criteria. The criteria are list items, or else table rows, or else plain lines.
fn count_unmet(content: &[ReportLine], violations: &mut Violations) -> usize {
    let mut criteria = items(content);
    if criteria.is_empty() {
        let rows = table_rows(content).into_iter();
        let rows = rows.filter(|row| !is_delimiter_row(row.text));
        criteria = rows.skip(1).collect();
    }
    if criteria.is_empty() {
        criteria = content.to_vec();
    }
    let mut unmet = 0;
    for criterion in criteria {
        match criterion_mark(criterion.text) {
            Some("unmet") => unmet += 1,
            Some(_) => {}
            None => {
                let message = "a criterion is marked met, unmet or cut";
                violations.add(criterion.number, ContractRule::Vocabulary, message);
            }
        }
    }
    unmet
}

/// Finds the word that marks a criterion. One that punctuation sets off beats one inside a sentence.
fn criterion_mark(criterion: &str) -> Option<&'static str> {
    const MARKS: [&str; 4] = ["unmet", "met", "cut", "unverified"];
    for part in criterion.split(['—', '–', '|', ':', '*', '`', '(', ')', '[', ']', '→', ','])
    {
        let word = part.trim_matches(|character: char| !character.is_alphanumeric());
        if let Some(mark) = MARKS.iter().find(|mark| mark.eq_ignore_ascii_case(word)) {
            return Some(mark);
        }
    }
    MARKS.into_iter().find(|mark| has_word(criterion, mark))
}

/// Checks the items of the Verified section, and counts those that are unverified.
fn count_unverified(content: &[ReportLine], violations: &mut Violations) -> usize {
    check_is_list(content, violations);
    let mut unverified = 0;
    for item in items(content) {
        if let Some(lead) = item.text.strip_prefix('❓') {
            unverified += usize::from(!is_none(lead));
        } else if !item.text.contains('→') && !item.text.contains("->") {
            let message = "an item is `- CHECK → RESULT` or `- ❓ LEAD`";
            violations.add(item.number, ContractRule::Literal, message);
        }
    }
    unverified
}

fn check_rejected(content: &[ReportLine], violations: &mut Violations) {
    check_is_list(content, violations);
    for item in items(content) {
        let after_bold = item.text.strip_prefix("**");
        let parts = after_bold.and_then(|rest| rest.split_once("**: rejected — "));
        if parts.is_none_or(|(title, _)| title.is_empty()) {
            let message = "an item is `- **TITLE**: rejected — REASON`";
            violations.add(item.number, ContractRule::Literal, message);
        }
    }
}

/// Checks that a section opens with a list item, and has no heading within it.
fn check_is_list(content: &[ReportLine], violations: &mut Violations) {
    let stray_opening = content
        .first()
        .filter(|line| item_text(line.text).is_none());
    let heading = content.iter().find(|line| line.text.starts_with('#'));
    if let Some(line) = stray_opening.or(heading) {
        let message = "this section is a list, or `none`";
        violations.add(line.number, ContractRule::Literal, message);
    }
}
