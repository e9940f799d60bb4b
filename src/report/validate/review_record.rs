//! Validates the JSON record of a code review.

use std::collections::BTreeSet;

use super::citation::CitedPlace;
use super::document::ReportDocument;
use super::json_record::RecordViolations;
use super::rule::ContractRule;
use super::validator::Validator;
use super::violations::Violations;
use crate::record::{Coverage, Review, SCHEMA, Status, conclude};

/// Validates what `review --format json` prints.
pub(super) const VALIDATOR: Validator = Validator {
    contract: "record",
    recognises,
    check,
    citations,
};

fn recognises(document: &ReportDocument) -> bool {
    let json = document.value();
    let schema = json["schema"].as_str().unwrap_or_default();
    let has_its_fields = json["scope"].is_object() && json["findings"].is_array();
    schema.starts_with("proofmark.review/") || has_its_fields
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let violations = &mut RecordViolations::new(document, violations);
    let Some(review) = violations.parse::<Review>() else {
        return;
    };
    violations.check_schema(&review.schema, SCHEMA);
    check_arithmetic(&review, violations);
    if !is_status_supported(&review) {
        let message = "`status` does not follow from `files` and `unverified`";
        violations.add("/status", ContractRule::Status, message);
    }
    let mut ids = BTreeSet::new();
    for (index, finding) in review.findings.iter().enumerate() {
        if !ids.insert(&finding.id) {
            let pointer = format!("/findings/{index}/id");
            let message = format!("two findings have the id `{}`", finding.id);
            violations.add(&pointer, ContractRule::Numbering, message);
        }
    }
}

fn check_arithmetic(review: &Review, violations: &mut RecordViolations) {
    let expected = recomputed(review);
    if review.tally != expected.tally {
        let [_, counts] = expected.tally.headline();
        let message = format!("the findings give {counts}");
        violations.add("/tally", ContractRule::Arithmetic, message);
    }
    if review.verdict != expected.verdict {
        let message = format!(
            "the findings give the verdict `{}`",
            or_null(expected.verdict)
        );
        violations.add("/verdict", ContractRule::Arithmetic, message);
    }
    if review.score != expected.score {
        let message = format!("the findings give the score {}", or_null(expected.score));
        violations.add("/score", ContractRule::Arithmetic, message);
    }
}

/// The review with the tally, the verdict and the score that its findings give.
fn recomputed(review: &Review) -> Review {
    let has_outcome = |review: &Review| review.verdict.is_some() || review.score.is_some();
    let mut expected = review.clone();
    conclude(&mut expected);
    // Format 1 lets an incomplete review state the verdict of what did run, as a checks-only one does.
    if review.status == Status::Incomplete && has_outcome(review) && !has_outcome(&expected) {
        expected.status = Status::ChecksOnly;
        conclude(&mut expected);
    }
    expected
}

fn or_null(value: Option<impl ToString>) -> String {
    value.map_or("null".into(), |value| value.to_string())
}

/// Whether the status follows from the files and from what is unverified.
fn is_status_supported(review: &Review) -> bool {
    let has_failed = review.unverified.iter().any(|item| item.incomplete);
    let has_skipped = review
        .files
        .iter()
        .any(|file| matches!(file.coverage, Coverage::Skipped(_)));
    match review.status {
        Status::Empty if review.files.is_empty() => review.findings.is_empty(),
        Status::Empty => has_skipped && !has_failed && !review.has_medium_or_worse(),
        Status::Incomplete => has_failed,
        Status::Complete => !has_failed,
        Status::ChecksOnly => !has_failed && !review.unverified.is_empty(),
    }
}

fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let Ok(review) = document.parse::<Review>() else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for (index, accepted) in review.findings.iter().enumerate() {
        let line = document.line_of(&format!("/findings/{index}/path"));
        let related = accepted.finding.related.iter().map(|other| &other.location);
        for location in [&accepted.finding.location].into_iter().chain(related) {
            places.push(CitedPlace {
                line,
                path: location.path.clone(),
                lines: location.lines(),
            });
        }
    }
    places
}
