//! Validates a finding document: `### [CATEGORY-NN] Title` blocks.

use std::collections::BTreeSet;

use super::block::{blocks, citations, citing_lines, class_names};
use super::{filled, in_markdown};
use crate::report::contract::pr::template::{EFFORTS, RISKS};
use crate::report::validate::{Line, Validator, Violations};

pub const FINDINGS: Validator = Validator {
    contract: "pr findings",
    recognises: |document| {
        let is_sign = |text: &str| {
            let tag = tagged(text).map(|(tag, _)| tag);
            tag.is_some_and(|tag| {
                tag.split_once('-')
                    .is_some_and(|(name, _)| name.chars().all(char::is_alphabetic))
            }) || text.starts_with("- **Fix sketch**")
        };
        document.prose().any(|(_, text)| is_sign(text))
    },
    violations: |document| in_markdown(document, check),
    citations: |document| citations(&filled(document)),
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

/// A heading's tag and title.
fn tagged(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(" [")?
        .split_once(']')
}

fn check(lines: &[Line], faults: &mut Violations) {
    let mut findings = blocks(lines, |text| text.starts_with('#'));
    findings.retain(|it| tagged(it.heading.1).is_some() || it.position("Evidence").is_some());
    if findings.is_empty() {
        faults.add(
            1,
            "missing",
            "no finding has a `### [CATEGORY-NN] Title` heading",
        );
    }
    // Only a review of a pull request has merge classes, and then on every finding.
    let has_classes = findings
        .iter()
        .any(|it| it.position("Merge class").is_some());
    let names: Vec<&str> = FIELDS
        .into_iter()
        .filter(|it| has_classes || *it != "Merge class")
        .collect();
    let (citing, mut tags) = (citing_lines(lines), BTreeSet::new());
    for finding in &findings {
        let (line, heading) = finding.heading;
        match tagged(heading).filter(|_| heading.starts_with("### ")) {
            None => faults.add(
                line,
                "literal",
                "a finding's heading is `### [CATEGORY-NN] Title`",
            ),
            Some((tag, title)) => {
                let (category, number) = tag.rsplit_once('-').unwrap_or((tag, ""));
                faults.one_of((line, category), "the category", &CATEGORIES);
                if number.len() < 2 || !number.bytes().all(|byte| byte.is_ascii_digit()) {
                    faults.add(
                        line,
                        "numbering",
                        "a finding's number has two digits or more",
                    );
                } else if !tags.insert(tag) {
                    faults.add(line, "numbering", format!("two findings are `{tag}`"));
                }
                if title.is_empty() {
                    faults.add(line, "empty", "this finding has no title");
                }
            }
        }
        finding.check(&names, &citing, faults);
        finding.one_of("Effort", &EFFORTS, faults);
        finding.one_of("Risk", &RISKS, faults);
        finding.one_of("Merge class", &class_names(), faults);
        if let (Some(confidence), Some(class)) = (
            finding.position("Confidence"),
            finding.position("Merge class"),
        ) && class > confidence + 1
        {
            faults.add(
                line,
                "order",
                "`Merge class` must come right after `Confidence`",
            );
        }
    }
}
