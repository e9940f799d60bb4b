//! Reads the objects of GitHub's API. Those of a workflow's event, and Gitea's, have the same shape.

use serde_json::Value;

use crate::code::change::{Lines, Side};
use crate::forge::interface::{Author, JobState, Pull, PullComment};
use crate::forge::wire::{job_state, line_number, text, text_or};

/// Reads a pull request.
pub(super) fn parse_pull(pull: &Value) -> Pull {
    let closed_base = if pull["state"] == "closed" {
        pull["merge_base"].as_str().or(pull["base"]["sha"].as_str())
    } else {
        None
    };
    Pull {
        url: text(&pull["html_url"]),
        title: text(&pull["title"]),
        description: text(&pull["body"]),
        head: text(&pull["head"]["sha"]),
        branch: text(&pull["head"]["ref"]),
        base_branch: text(&pull["base"]["ref"]),
        closed_base: closed_base.map(Into::into),
        clone_url: pull["base"]["repo"]["clone_url"].as_str().map(Into::into),
    }
}

/// Reads a review or a comment. An inline comment has its line under `line_key`.
pub(in crate::forge) fn parse_comment(comment: &Value, line_key: &str) -> PullComment {
    PullComment {
        author: Author {
            name: text(&comment["user"]["login"]),
            id: comment["user"]["id"].as_u64().unwrap_or_default(),
        },
        body: text(&comment["body"]),
        url: text(&comment["html_url"]),
        made_at: text_or(&comment["submitted_at"], &comment["created_at"]),
        path: comment["path"].as_str().map(Into::into),
        line: line_number(&comment[line_key]),
    }
}

/// Reads a commit status as a job's name and state.
pub(super) fn parse_status(status: &Value) -> (String, JobState) {
    let word = text_or(&status["state"], &status["status"]);
    (text(&status["context"]), job_state(&word))
}

/// Reads a check run as a job's name and state.
pub(super) fn parse_check_run(run: &Value) -> (String, JobState) {
    (text(&run["name"]), job_state(&text(&run["conclusion"])))
}

/// The lines that a file's patch covers on each side, read from its `@@ -1,2 +3,4 @@` headers.
pub(super) fn parse_hunks(patch: &str) -> Vec<(Side, Lines)> {
    let mut hunks = Vec::new();
    for header in patch.lines().filter_map(|line| line.strip_prefix("@@ ")) {
        for (side, range) in [Side::Base, Side::Head].into_iter().zip(header.split(' ')) {
            if let Some(lines) = parse_range(range) {
                hunks.push((side, lines));
            }
        }
    }
    hunks
}

/// Reads `+12,3` or `-12`. A range of no lines gives `None`.
fn parse_range(range: &str) -> Option<Lines> {
    let unsigned = range.get(1..)?;
    let (first, count) = unsigned.split_once(',').unwrap_or((unsigned, "1"));
    let first: u32 = first.parse().ok()?;
    let count: u32 = count.parse().ok()?;
    let last = first.checked_add(count.checked_sub(1)?)?;
    Some(Lines::new(first, last))
}
