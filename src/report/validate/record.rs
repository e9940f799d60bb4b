//! Validates the review record.

use std::collections::BTreeSet;

use super::citation::CitedPlace;
use super::document::Document;
use super::json::JsonLines;
use super::violations::RecordFaults;
use super::{Validator, Violation};
use crate::code::finding::Location;
use crate::record::{Coverage, Review, SCHEMA, Status, conclude};

pub(super) const VALIDATOR: Validator = Validator {
    contract: "record",
    recognises: |document| {
        let json = document.value();
        json["schema"]
            .as_str()
            .is_some_and(|schema| schema.starts_with("proofmark.review/"))
            || json["scope"].is_object() && json["findings"].is_array()
    },
    violations,
    citations,
};

fn violations(document: &Document) -> Vec<Violation> {
    let review: Review = match document.parse() {
        Ok(review) => review,
        Err(violation) => return vec![violation],
    };
    let mut faults = RecordFaults::of(document);
    faults.require(
        review.schema == SCHEMA,
        "/schema",
        "literal",
        &format!("`schema` must be `{SCHEMA}`"),
    );

    let mut due = review.clone();
    // Format 1 lets an incomplete review state the verdict of what did run, as a checks-only one does.
    let states_a_pass = review.verdict.is_some() || review.score.is_some();
    conclude(&mut due);
    if review.status == Status::Incomplete
        && states_a_pass
        && due.verdict.is_none()
        && due.score.is_none()
    {
        due.status = Status::ChecksOnly;
        conclude(&mut due);
    }
    let [_, counts] = due.tally.headline();
    faults.require(
        review.tally == due.tally,
        "/tally",
        "arithmetic",
        &format!("the findings give {counts}"),
    );
    let verdict = due
        .verdict
        .map_or("null".into(), |verdict| verdict.to_string());
    faults.require(
        review.verdict == due.verdict,
        "/verdict",
        "arithmetic",
        &format!("the findings give the verdict `{verdict}`"),
    );
    let score = due.score.map_or("null".into(), |score| score.to_string());
    faults.require(
        review.score == due.score,
        "/score",
        "arithmetic",
        &format!("the findings give the score {score}"),
    );

    let has_failed = review.unverified.iter().any(|item| item.incomplete);
    let has_skipped = review
        .files
        .iter()
        .any(|file| matches!(file.coverage, Coverage::Skipped(_)));
    let is_honest = match review.status {
        Status::Empty if review.files.is_empty() => review.findings.is_empty(),
        Status::Empty => has_skipped && !has_failed && !review.has_failing_finding(),
        Status::Incomplete => has_failed,
        Status::Complete => !has_failed,
        Status::ChecksOnly => !has_failed && !review.unverified.is_empty(),
    };
    faults.require(
        is_honest,
        "/status",
        "status",
        "`status` does not follow from `files` and `unverified`",
    );

    let mut ids = BTreeSet::new();
    for (at, accepted) in review.findings.iter().enumerate() {
        let message = format!("two findings have the id `{}`", accepted.id);
        faults.require(
            ids.insert(&accepted.id),
            &format!("/findings/{at}/id"),
            "numbering",
            &message,
        );
    }
    faults.into_violations()
}

fn citations(document: &Document) -> Vec<CitedPlace> {
    let (lines, mut all) = (JsonLines::of(document), Vec::new());
    for (at, accepted) in document
        .parse::<Review>()
        .iter()
        .flat_map(|it| &it.findings)
        .enumerate()
    {
        let line = lines.line(&format!("/findings/{at}/path"));
        let cite = |place: &Location| CitedPlace {
            line,
            path: place.path.clone(),
            lines: place.lines(),
        };
        all.push(cite(&accepted.finding.location));
        all.extend(
            accepted
                .finding
                .related
                .iter()
                .map(|other| cite(&other.location)),
        );
    }
    all
}
