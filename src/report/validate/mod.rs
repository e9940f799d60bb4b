//! Recognises the contract of a report, whoever wrote it, and lists what breaks that contract.

mod citation;
mod document;
mod json;
mod record;
mod violations;

pub use self::citation::{CitedCommits, CitedPlace, cited_in};
pub use self::document::{Document, Line, code_spans, without_code_spans};
pub use self::json::JsonLines;
pub use self::violations::{RecordFaults, Violations};

use serde::Serialize;

use super::contract::pr;
use crate::code::finding::Confidence;
use crate::code::mask::{Secret, find_secrets};
use crate::code::text::Text;

/// The first that recognises a document judges it.
const VALIDATORS: &[&Validator] = &[
    &NOTHING_TO_REVIEW,
    &pr::ENVELOPE,
    &record::VALIDATOR,
    &super::contract::skill::RECORD,
    &super::contract::skill::REPORT,
    &super::contract::editor_loop::VALIDATOR,
    &pr::ARCHIVE,
    &pr::EVIDENCE,
    &super::contract::rereview::VALIDATOR,
    &super::contract::staff::STAFF,
    &super::contract::staff::SECURITY,
    &pr::BODY,
    &pr::CHAT,
    &pr::FINDINGS,
    // Last, because its contract fixes no layout.
    &super::contract::rules::VALIDATOR,
];

/// A place where a report breaks its contract.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// Counted from 1.
    pub line: u32,
    /// The kind of fault, such as `order` or `arithmetic`.
    pub rule: &'static str,
    /// What is wrong. It may quote the report: escape it before showing it.
    pub message: String,
}

/// The rules of one kind of document.
pub struct Validator {
    pub contract: &'static str,
    /// True for a damaged document too, and never because of what a finding's text says.
    pub recognises: fn(&Document) -> bool,
    pub violations: fn(&Document) -> Vec<Violation>,
    pub citations: fn(&Document) -> Vec<CitedPlace>,
}

/// All that can be said of a document without its repository.
#[derive(Debug)]
pub struct Validation {
    /// `None` for a document of no known contract, which is itself a violation.
    pub contract: Option<&'static str>,
    /// In the order of their lines.
    pub violations: Vec<Violation>,
    pub citations: Vec<CitedPlace>,
    pub ends: CitedCommits,
}

pub fn validate(text: &str) -> Validation {
    let document = Document::new(text);
    let validator = VALIDATORS
        .iter()
        .find(|validator| (validator.recognises)(&document));
    let validator = validator.copied().unwrap_or(&UNKNOWN);
    let mut violations = (validator.violations)(&document);
    violations.extend(secrets(text));
    violations.sort_by_key(|violation| violation.line);
    violations.dedup();
    Validation {
        contract: Some(validator.contract).filter(|name| !name.is_empty()),
        violations,
        citations: (validator.citations)(&document),
        ends: CitedCommits::named_in(&document),
    }
}

/// No contract lets a report hold a secret's value. Only a whole, certain one counts, so that what
/// is left around a masked one does not.
fn secrets(text: &str) -> Vec<Violation> {
    let is_value = |text: &str| {
        text.bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"-_./+=".contains(&it))
    };
    let mut found = find_secrets("report.md", text);
    found.retain(|it| {
        it.confidence == Some(Confidence::High) && text.get(it.range.clone()).is_some_and(is_value)
    });
    let lines = Text::new(if found.is_empty() { "" } else { text });
    let violation = |secret: &Secret| {
        let message = format!(
            "this holds a secret's value ({}): give only its place and kind",
            secret.kind
        );
        Violation::new(lines.line_at(secret.range.start), "secret", message)
    };
    found.iter().map(violation).collect()
}

impl Violation {
    pub(crate) fn new(line: u32, rule: &'static str, message: impl Into<String>) -> Self {
        Self {
            line,
            rule,
            message: message.into(),
        }
    }
}

/// What every contract prints for an empty scope.
const NOTHING_TO_REVIEW: Validator = Validator {
    contract: "empty",
    recognises: |document| {
        let mut lines = document.lines().filter(|(_, text)| !text.is_empty());
        lines
            .next()
            .is_some_and(|(_, text)| text.starts_with("Nothing to review: "))
            && lines.next().is_none()
    },
    violations: |_| Vec::new(),
    citations: |_| Vec::new(),
};

const UNKNOWN: Validator = Validator {
    contract: "",
    recognises: |_| true,
    violations: |document| {
        let message = match document.json() {
            Some(Err(error)) => {
                let line = u32::try_from(error.line()).unwrap_or(1).max(1);
                return vec![Violation::new(
                    line,
                    "syntax",
                    format!("this is not JSON: {error}"),
                )];
            }
            None if document.lines().all(|(_, text)| text.is_empty()) => "the document is empty",
            _ => "this is not a report, finding document, envelope or record of a known contract",
        };
        vec![Violation::new(1, "contract", message)]
    },
    citations: |_| Vec::new(),
};
