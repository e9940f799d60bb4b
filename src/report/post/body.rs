//! Fits a review's report into the body of a comment.
//!
//! A report that is too long first loses its remarks, and then more and more words of each finding.
//! The last resort is a bare list, from which the lesser findings go before any blocker does.

use crate::code::finding::Severity;
use crate::code::text::{code, markdown, shortened};
use crate::record::{Note, Review};
use crate::report::contract::wording_of;
use crate::report::{format, sentences};

/// The lengths to which a finding's impact and fix are cut, tried in turn.
const FIELD_LENGTHS: [usize; 3] = [600, 200, 60];
/// The lengths to which titles are cut in the bare list, tried in turn.
const TITLE_LENGTHS: [usize; 9] = [160, 140, 120, 100, 80, 60, 40, 20, 0];
/// How much of the summary a shortened report keeps.
const SUMMARY_LENGTH: usize = 600;
/// How much of a title a shortened report keeps at least.
const MIN_TITLE_LENGTH: usize = 160;
/// How much of an unmet criterion the bare list keeps at least.
const MIN_CRITERION_LENGTH: usize = 20;
/// How many markers the bare list shows, and how much of each.
const MAX_MARKERS: usize = 30;
const MAX_MARKER_LENGTH: usize = 200;

/// The contract's report, or as much of it as fits in `limit` bytes.
pub(super) fn fitted(review: &Review, limit: usize) -> String {
    let report = postable_report(review);
    if report.len() <= limit {
        return report;
    }

    let mut shorter = review.clone();
    for length in FIELD_LENGTHS {
        shorten(&mut shorter, length);
        let report = postable_report(&shorter);
        if report.len() <= limit {
            return report;
        }
    }

    let mut list = String::new();
    for length in TITLE_LENGTHS {
        list = bare_list(review, length, limit);
        if list.len() <= limit {
            return list;
        }
    }

    // Even the places of the blockers are too long.
    list.truncate(list.floor_char_boundary(limit - 1));
    list + "\n"
}

/// Whether GitLab would run this line of a comment as a command.
pub fn is_quick_action(line: &str) -> bool {
    line.strip_prefix('/')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// The Markdown report, with any line escaped that would be a quick action.
fn postable_report(review: &Review) -> String {
    let mut report = String::new();
    for line in format::markdown::render(review).split_inclusive('\n') {
        if is_quick_action(line) {
            report.push('\\');
        }
        report.push_str(line);
    }
    report
}

/// Drops a review's remarks, and cuts its prose to about `length` characters a field.
fn shorten(review: &mut Review, length: usize) {
    review.notes = vec![Note::new(
        "This report was shortened to fit; `proofmark render` prints all of it.",
    )];
    review.rejected.clear();
    if let Some(summary) = &mut review.summary {
        *summary = shortened(summary, SUMMARY_LENGTH);
    }
    for item in &mut review.unverified {
        item.text = shortened(&item.text, length * 2);
    }
    for accepted in &mut review.findings {
        let finding = &mut accepted.finding;
        finding.title = shortened(&finding.title, length.max(MIN_TITLE_LENGTH));
        finding.impact = shortened(&finding.impact, length);
        finding.fix = shortened(&finding.fix, length);
        if let Some(proof) = &mut finding.proof {
            proof.keep_only_probe();
            proof.probe.files.clear();
        }
    }
}

/// A line for every blocker, and for as many other findings as fit in `limit` bytes.
fn bare_list(review: &Review, title_length: usize, limit: usize) -> String {
    let mut list = bare_heading(review);
    for criterion in review.unmet_criteria() {
        let text = shortened(&criterion.text, title_length.max(MIN_CRITERION_LENGTH));
        list += &format!(
            "- {} is unmet: {}\n",
            markdown(&criterion.id),
            markdown(&text)
        );
    }
    for marker in review.honoured_markers().take(MAX_MARKERS) {
        let line = shortened(&sentences::marker_line(marker), MAX_MARKER_LENGTH);
        list += &format!("- {}\n", markdown(&line));
    }
    for accepted in &review.findings {
        let label = wording_of(review.contract).label(&accepted.finding);
        let place = code(&accepted.finding.location.to_string());
        let title = match title_length {
            0 => String::new(),
            _ => markdown(&shortened(accepted.title(), title_length)),
        };
        let line = format!("- {label} {place} {title}\n");
        if accepted.severity() >= Severity::High || list.len() + line.len() <= limit {
            list += &line;
        }
    }
    list
}

/// The verdict, any warning, and the counts.
fn bare_heading(review: &Review) -> String {
    let verdict = match review.verdict {
        Some(verdict) => verdict.to_string(),
        None => format!("{}/5", review.score.unwrap_or_default()),
    };
    let heading = sentences::incomplete_heading(review);
    let mut blocks = vec![heading.unwrap_or(format!("## Verdict: `{verdict}`"))];
    if let Some(status) = sentences::status_line(review) {
        blocks.push(format!("> {}", markdown(&status)));
    }
    blocks.push(review.tally.counts_line());
    blocks.push(
        "There are too many findings for a full report; `proofmark render` prints it.".into(),
    );
    blocks.join("\n\n") + "\n\n"
}
