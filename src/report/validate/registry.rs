//! The list of validators, and the function that picks one for a document and runs it.

use super::citation::{CitedCommits, CitedPlace};
use super::document::{ReportDocument, line_of_json_error};
use super::review_record;
use super::rule::ContractRule;
use super::validator::Validator;
use super::violations::{Violation, Violations};
use crate::code::finding::Confidence;
use crate::code::mask::find_secrets;
use crate::code::text::Text;
use crate::report::contract::{editor_loop, pr, rereview, rules, skill, staff};

/// The first of these that recognises a document judges it.
const VALIDATORS: &[&Validator] = &[
    &NOTHING_TO_REVIEW,
    &pr::ENVELOPE,
    &review_record::VALIDATOR,
    &skill::RECORD,
    &skill::REPORT,
    &editor_loop::VALIDATOR,
    &pr::ARCHIVE,
    &pr::EVIDENCE,
    &rereview::VALIDATOR,
    &staff::STAFF,
    &staff::SECURITY,
    &pr::BODY,
    &pr::CHAT,
    &pr::FINDINGS,
    // This one comes last, because its contract fixes no layout.
    &rules::VALIDATOR,
];

/// Accepts the one line that every contract prints for an empty scope.
const NOTHING_TO_REVIEW: Validator = Validator {
    contract: "empty",
    recognises: |document| {
        let mut lines = document.non_blank();
        let first = lines.next().map_or("", |line| line.text);
        first.starts_with("Nothing to review: ") && lines.next().is_none()
    },
    check: |_, _| {},
    citations: |_| Vec::new(),
};

/// All that can be said of a document without its repository.
#[derive(Debug)]
pub struct Validation {
    /// The document's contract. It is `None` if no contract is recognised, which is itself a violation.
    pub contract: Option<&'static str>,
    /// What breaks the contract, in the order of the lines.
    pub violations: Vec<Violation>,
    /// The places in the repository that the document cites.
    pub citations: Vec<CitedPlace>,
    /// The base and the head that the document says it reviewed.
    pub ends: CitedCommits,
}

/// Recognises the contract of a document, and holds the document to it.
pub fn validate(text: &str) -> Validation {
    let document = ReportDocument::new(text);
    let validator = VALIDATORS
        .iter()
        .find(|validator| (validator.recognises)(&document));
    let contract = validator.map(|validator| validator.contract);
    tracing::debug!(contract = contract.unwrap_or("none"), "validating a report");

    let mut violations = Violations::default();
    let mut citations = Vec::new();
    if let Some(validator) = validator {
        (validator.check)(&document, &mut violations);
        citations = (validator.citations)(&document);
    } else {
        explain_unrecognised(&document, &mut violations);
    }
    check_secrets(text, &mut violations);
    Validation {
        contract,
        violations: violations.into_sorted(),
        citations,
        ends: CitedCommits::named_in(&document),
    }
}

fn explain_unrecognised(document: &ReportDocument, violations: &mut Violations) {
    if let Some(Err(error)) = document.json() {
        let line = line_of_json_error(error).max(1);
        let message = format!("this is not JSON: {error}");
        violations.add(line, ContractRule::Syntax, message);
    } else if document.non_blank().next().is_none() {
        violations.add(1, ContractRule::Contract, "the document is empty");
    } else {
        let message =
            "this is not a report, finding document, envelope or record of a known contract";
        violations.add(1, ContractRule::Contract, message);
    }
}

/// No contract lets a report hold a secret's value. Only a whole and certain one counts, so that what
/// is left around a masked one does not.
fn check_secrets(text: &str, violations: &mut Violations) {
    let mut secrets = find_secrets("report.md", text);
    secrets.retain(|secret| {
        secret.confidence == Some(Confidence::High)
            && text.get(secret.range.clone()).is_some_and(is_unmasked)
    });
    if secrets.is_empty() {
        return;
    }
    let lines = Text::new(text);
    for secret in secrets {
        let kind = secret.kind;
        let message = format!("this holds a secret's value ({kind}): give only its place and kind");
        let line = lines.line_at(secret.range.start);
        violations.add(line, ContractRule::Secret, message);
    }
}

fn is_unmasked(value: &str) -> bool {
    value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_./+=".contains(&byte))
}
