//! Sentences that more than one format uses.

use std::collections::BTreeMap;

use crate::code::finding::Override;
use crate::code::text::{counted, markdown};
use crate::record::{Review, Status, Usage};

/// What must stand right under the verdict.
pub(super) fn status_line(review: &Review) -> Option<String> {
    match review.status {
        Status::Complete | Status::Empty => None,
        Status::ChecksOnly => {
            Some("checks-only: no model was named, so only the built-in checks ran".into())
        }
        Status::Incomplete => {
            Some("incomplete: part of this review did not happen, so it is not a pass; see what is unverified".into())
        }
    }
}

/// Why there is nothing to review.
pub(super) fn why_empty(review: &Review) -> &'static str {
    if review.files.is_empty() {
        "no changes in this scope"
    } else {
        "the configuration excludes every source file in this scope"
    }
}

/// What every contract's Markdown may say of a review with nothing in it. The notes may say why.
pub(super) fn nothing_to_review(review: &Review) -> String {
    let why = why_empty(review).trim_end_matches("this scope");
    let notes: String = review
        .notes
        .iter()
        .map(|note| format!(" {}", markdown(&note.text)))
        .collect();
    format!(
        "Nothing to review: {why}{}.{notes}\n",
        markdown(&review.scope.to_string())
    )
}

/// A marker that silences something, in one line.
pub(super) fn marker_line(marker: &Override) -> String {
    let Override {
        path, line, text, ..
    } = marker;
    format!(
        "{path}:{line}: a marker silences {}: {text}",
        override_subject(marker)
    )
}

/// `3 files, +10 -2: 2 read, 1 skipped`.
pub(super) fn coverage_line(review: &Review) -> String {
    let count = |name: &str| {
        review
            .files
            .iter()
            .filter(|file| file.coverage.name() == name)
            .count()
    };
    let counts = ["read", "checked", "partial", "skipped"].map(|name| (count(name), name));
    let counts: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    let added: usize = review.files.iter().map(|file| file.added).sum();
    let removed: usize = review.files.iter().map(|file| file.removed).sum();
    format!(
        "{}, +{added} -{removed}: {}",
        counted(review.files.len(), "file"),
        counts.join(", ")
    )
}

/// The partial and skipped paths, under each coverage and reason.
pub(super) fn shortfalls(review: &Review) -> BTreeMap<(&str, &str), Vec<&str>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in &review.files {
        if let Some(reason) = file.coverage.reason() {
            groups
                .entry((file.coverage.name(), reason))
                .or_default()
                .push(file.path.as_str());
        }
    }
    groups
}

/// The model, the tier, and what was spent.
pub(super) fn model_line(review: &Review) -> Option<String> {
    Some(format!(
        "{}, {} tier, {}",
        review.model.as_ref()?,
        review.tier,
        spent(review.usage)
    ))
}

/// The requests, the stored answers and the tokens.
pub(super) fn spent(usage: Usage) -> String {
    let mut line = counted(usage.requests as usize, "request");
    if usage.stored_replies > 0 {
        line += &format!(
            ", {} from the store",
            counted(usage.stored_replies as usize, "answer")
        );
    }
    if usage.input_tokens > 0 {
        line += &format!(
            ", {} tokens in ({} cached), {} out",
            usage.input_tokens, usage.cached_tokens, usage.output_tokens
        );
    }
    line
}

/// `G1`, or the check's id, and whether the marker held.
pub(super) fn override_subject(marker: &Override) -> String {
    let subject = marker
        .gate
        .map_or(marker.check.clone(), |gate| format!("{gate:?}"));
    if marker.honoured {
        subject
    } else {
        format!("{subject}, not honoured")
    }
}
