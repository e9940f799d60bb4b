//! Sentences that several contracts or formats share. They are plain text, still to be escaped,
//! unless they are said to be Markdown.

use std::collections::BTreeMap;

use strum::VariantArray;

use crate::code::finding::Override;
use crate::code::text::{code, counted, markdown};
use crate::record::{CoverageKind, Rejected, Review, Status, Usage, incomplete_line};

/// The warning that a panel was left with one reviewer.
pub const DEGRADED: &str = "DEGRADED: single-reviewer (one-shot reviewer failed 2×)";

/// The files that were read only in part, or skipped, for the same reason.
pub struct CoverageGap<'a> {
    pub kind: CoverageKind,
    pub reason: &'a str,
    pub paths: Vec<&'a str>,
}

/// The warning that stands right under the verdict of a code review that is not complete.
pub fn status_line(review: &Review) -> Option<String> {
    status_warning(review.status, "what is unverified")
}

/// The warning for a status that falls short. `details` names the part of the report that says more.
pub fn status_warning(status: Status, details: &str) -> Option<String> {
    match status {
        Status::Complete | Status::Empty => None,
        Status::ChecksOnly => {
            Some("checks-only: no model was named, so only the built-in checks ran".into())
        }
        Status::Incomplete => Some(format!(
            "incomplete: part of this review did not happen, so it is not a pass; see {details}"
        )),
    }
}

/// Every warning that limits the verdict: the status line, and the loss of a panel's member.
pub fn caveats(review: &Review) -> Vec<String> {
    let mut caveats = Vec::from_iter(status_line(review));
    if review.is_degraded() {
        caveats.push(DEGRADED.into());
    }
    caveats
}

/// The Markdown heading above every contract's report, if the review is incomplete.
pub fn incomplete_heading(review: &Review) -> Option<String> {
    if review.status != Status::Incomplete {
        return None;
    }
    Some(format!("## {}", incomplete_line(review.computed_verdict())))
}

/// Why there is nothing to review.
pub fn why_empty(review: &Review) -> String {
    format!("{} in this scope", what_is_lacking(review))
}

/// The Markdown report of a review with nothing in it. Its notes may say why.
pub fn nothing_to_review(review: &Review) -> String {
    let scope = markdown(&review.scope.to_string());
    let mut report = format!("Nothing to review: {} in {scope}.", what_is_lacking(review));
    for note in &review.notes {
        report += &format!(" {}", markdown(&note.text));
    }
    report + "\n"
}

fn what_is_lacking(review: &Review) -> &'static str {
    if review.files.is_empty() {
        "no changes"
    } else {
        "the configuration excludes every source file"
    }
}

/// A marker that silences something, in one line.
pub fn marker_line(marker: &Override) -> String {
    format!(
        "{}: a marker silences {}: {}",
        marker_place(marker),
        marker_subject(marker),
        marker.text
    )
}

/// Where a marker is, as `path:line`.
pub fn marker_place(marker: &Override) -> String {
    format!("{}:{}", marker.path, marker.line)
}

/// The gate or the check that a marker silences, with a remark if the marker was not honoured.
pub fn marker_subject(marker: &Override) -> String {
    let subject = match marker.gate {
        Some(gate) => gate.to_string(),
        None => marker.check.clone(),
    };
    if marker.honoured {
        subject
    } else {
        format!("{subject}, not honoured")
    }
}

/// A rejected candidate's title, and why it was rejected.
pub fn rejection(rejected: &Rejected) -> String {
    format!("{}: {}", rejected.title, rejected.reason)
}

/// The size of the change and who looked at it, such as `3 files, +10 -2: 2 read, 1 skipped`.
pub fn coverage_line(review: &Review) -> String {
    let mut counts = Vec::new();
    for &kind in CoverageKind::VARIANTS {
        let count = review.files_with(kind).count();
        if count > 0 {
            counts.push(format!("{count} {kind}"));
        }
    }
    format!(
        "{}, +{} -{}: {}",
        counted(review.files.len(), "file"),
        review.lines_added(),
        review.lines_removed(),
        counts.join(", ")
    )
}

/// The partial and the skipped files, grouped by their reason.
pub fn coverage_gaps(review: &Review) -> Vec<CoverageGap<'_>> {
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for file in &review.files {
        if let Some(reason) = file.coverage.reason() {
            let group = groups.entry((file.coverage.kind(), reason)).or_default();
            group.push(&file.path);
        }
    }
    groups
        .into_iter()
        .map(|((kind, reason), paths)| CoverageGap {
            kind,
            reason,
            paths,
        })
        .collect()
}

/// Paths as Markdown code spans, parted by commas.
pub fn path_list(paths: &[impl AsRef<str>]) -> String {
    let spans: Vec<String> = paths.iter().map(|path| code(path.as_ref())).collect();
    spans.join(", ")
}

/// The model, the tier and what was spent, if a model was named.
pub fn model_line(review: &Review) -> Option<String> {
    let model = review.model.as_ref()?;
    Some(format!(
        "{model}, {} tier, {}",
        review.tier,
        spent(review.usage)
    ))
}

/// The requests, the stored answers and the tokens that a review used.
pub fn spent(usage: Usage) -> String {
    let mut line = counted(usage.requests as usize, "request");
    if usage.stored_replies > 0 {
        let answers = counted(usage.stored_replies as usize, "answer");
        line += &format!(", {answers} from the store");
    }
    if usage.input_tokens > 0 {
        line += &format!(
            ", {} tokens in ({} cached), {} out",
            usage.input_tokens, usage.cached_tokens, usage.output_tokens
        );
    }
    line
}
