//! Validates a finding document, which is a series of `### [CATEGORY-NN] Title` blocks.

use std::collections::BTreeSet;

use super::arithmetic::class_names;
use super::finding_block::{FindingBlock, blocks, citations, citing_lines};
use super::text::{check_markdown, one_of, visible_lines};
use crate::code::markdown::HashHeading;
use crate::report::contract::pr::template::{EFFORTS, RISKS};
use crate::report::validate::{ContractRule, ReportDocument, ReportLine, Validator, Violations};

/// Validates a finding document.
pub const FINDINGS: Validator = Validator {
    contract: "pr findings",
    recognises: |document| document.prose().any(|line| is_sign_of_finding(line.text)),
    check,
    citations: |document| citations(&visible_lines(document)),
};

const CATEGORIES: [&str; 9] = [
    "BUG", "SEC", "PERF", "TEST", "DEBT", "DEP", "DX", "DOCS", "DIR",
];
const FIELDS: [&str; 7] = [
    "Evidence",
    "Impact",
    "Effort",
    "Risk",
    "Confidence",
    "Merge class",
    "Fix sketch",
];

fn is_sign_of_finding(line: &str) -> bool {
    let category = split_tag(line).and_then(|(tag, _)| tag.split_once('-'));
    category.is_some_and(|(name, _)| name.chars().all(char::is_alphabetic))
        || line.starts_with("- **Fix sketch**")
}

/// Splits a heading of any level into the tag in its brackets and the rest.
fn split_tag(line: &str) -> Option<(&str, &str)> {
    let heading = HashHeading::parse(line)?;
    line[heading.level..].strip_prefix(" [")?.split_once(']')
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let lines = visible_lines(document);
    let mut findings = blocks(&lines);
    findings.retain(|block| {
        split_tag(block.heading.text).is_some() || block.position("Evidence").is_some()
    });
    if findings.is_empty() {
        let message = "no finding has a `### [CATEGORY-NN] Title` heading";
        violations.add(1, ContractRule::Missing, message);
    }

    // Only a review of a pull request has merge classes, and then on every finding.
    let mut names = FIELDS.to_vec();
    if findings
        .iter()
        .all(|finding| finding.position("Merge class").is_none())
    {
        names.retain(|name| *name != "Merge class");
    }
    let citing_lines = citing_lines(&lines);
    let mut tags = BTreeSet::new();
    for finding in &findings {
        check_heading(finding.heading, &mut tags, violations);
        finding.check(&names, &citing_lines, violations);
        finding.one_of("Effort", &EFFORTS, violations);
        finding.one_of("Risk", &RISKS, violations);
        finding.one_of("Merge class", &class_names(), violations);
        check_class_follows_confidence(finding, violations);
    }
    check_markdown(document, violations);
}

/// Checks a finding's heading, and adds its tag to those of the findings above.
fn check_heading<'a>(
    heading: ReportLine<'a>,
    tags: &mut BTreeSet<&'a str>,
    violations: &mut Violations,
) {
    let line = heading.number;
    let (tag, title) = match split_tag(heading.text) {
        Some(parts) if heading.text.starts_with("### ") => parts,
        _ => {
            let message = "a finding's heading is `### [CATEGORY-NN] Title`";
            violations.add(line, ContractRule::Literal, message);
            return;
        }
    };
    let (category, number) = tag.rsplit_once('-').unwrap_or((tag, ""));
    one_of(
        heading.with_text(category),
        "the category",
        &CATEGORIES,
        violations,
    );
    if number.len() < 2 || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        let message = "a finding's number has two digits or more";
        violations.add(line, ContractRule::Numbering, message);
    } else if !tags.insert(tag) {
        let message = format!("two findings are `{tag}`");
        violations.add(line, ContractRule::Numbering, message);
    }
    if title.is_empty() {
        violations.add(line, ContractRule::Empty, "this finding has no title");
    }
}

fn check_class_follows_confidence(finding: &FindingBlock, violations: &mut Violations) {
    if let Some(confidence) = finding.position("Confidence")
        && let Some(class) = finding.position("Merge class")
        && class > confidence + 1
    {
        let message = "`Merge class` must come right after `Confidence`";
        violations.add(finding.heading.number, ContractRule::Order, message);
    }
}
