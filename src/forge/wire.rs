//! Reads the values that the forges' JSON has in common. A missing value is never an error.

use jiff::Timestamp;
use serde_json::Value;

use super::interface::{JobState, PullComment};

/// A JSON string, or an empty one for any other value.
pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The first of two values that is a string, or else an empty string.
pub(super) fn text_or(value: &Value, fallback: &Value) -> String {
    text(if value.is_string() { value } else { fallback })
}

/// The items of a JSON array, or none for any other value.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A line number. Zero stands for no line.
pub(super) fn line_number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok().filter(|&line| line > 0)
}

/// The state that a status word means. An unknown word counts as neither a pass nor a failure.
pub(super) fn job_state(word: &str) -> JobState {
    match word {
        "success" | "neutral" | "skipped" | "warning" | "manual" => JobState::Passed,
        "failure" | "failed" | "error" | "timed_out" | "startup_failure" => JobState::Failed,
        _ => JobState::Pending,
    }
}

/// Sorts comments by their time. Those without one come last, in the order in which they are given.
pub(super) fn oldest_first(comments: impl Iterator<Item = PullComment>) -> Vec<PullComment> {
    let mut comments: Vec<PullComment> = comments.collect();
    comments.sort_by_cached_key(|comment| comment.made_at.parse().unwrap_or(Timestamp::MAX));
    comments
}
