//! A review and its findings in a few words of plain text, for the formats that have little room.

use crate::code::change::Side;
use crate::code::finding::Finding;
use crate::code::text::{printable, shortened};
use crate::record::{Review, Status};
use crate::report::contract::wording_of;

/// How many characters of one field are shown.
const MAX_FIELD_LENGTH: usize = 1000;

/// The contract's verdict in one line, with whatever keeps it from being a full pass.
pub(super) fn verdict(review: &Review) -> String {
    let verdict = wording_of(review.contract).headline(review).verdict;
    let caveat = match review.status {
        Status::Complete | Status::Empty => "",
        Status::ChecksOnly => " (checks only: no model read the change)",
        Status::Incomplete => " (part of the review did not happen, so it is not a pass)",
    };
    printable(&(verdict + caveat))
}

/// A finding's title, impact and fix, as paragraphs.
pub(super) fn message(finding: &Finding) -> String {
    let title = brief(&finding.title);
    let mut paragraphs = vec![if title.is_empty() {
        "Untitled finding".into()
    } else {
        title
    }];
    let impact = brief(&finding.impact);
    if !impact.is_empty() {
        paragraphs.push(impact);
    }
    let fix = brief(&finding.fix);
    if !fix.is_empty() {
        paragraphs.push(format!("Fix: {fix}"));
    }
    if let Some(proof) = finding.proven() {
        let command = brief(&proof.probe.command);
        paragraphs.push(format!("Proven: {}. Command: {command}", proof.summary()));
    }
    let location = &finding.location;
    if location.side == Side::Base && location.lines().is_some() {
        let place = brief(&location.to_string());
        paragraphs.push(format!("About lines that the change removes: {place}"));
    }
    paragraphs.join("\n\n")
}

/// A text as one printable line of bounded length.
pub(super) fn brief(text: &str) -> String {
    shortened(&printable(text), MAX_FIELD_LENGTH)
}
