//! The commit messages of a mailed series or of a log.

use super::entry::{commit_label, starts_with_commit_id};
use super::mail;
use super::read::without_colour;

/// Finds each commit's message. Gives it after the commit's id or, if there is none, its number.
pub fn all_in(patch: &[u8]) -> Vec<(String, String)> {
    let mut messages = Vec::new();
    for (separator, message) in mail::messages(patch) {
        let commit = commit_label(&separator, messages.len() + 1);
        messages.push((commit, message));
    }
    if messages.is_empty() {
        return in_log(&String::from_utf8_lossy(&without_colour(patch)));
    }
    messages
}

/// Finds the messages in the output of `git log`, which indents a message or, with `--oneline`,
/// puts its subject after the id.
fn in_log(log: &str) -> Vec<(String, String)> {
    let mut messages: Vec<(String, String)> = Vec::new();
    let mut is_in_diff = false;
    for line in log.lines() {
        let heading = line.strip_prefix("commit ").unwrap_or(line);
        if starts_with_commit_id(heading) {
            let (id, rest) = heading.split_once(' ').unwrap_or((heading, ""));
            let is_one_line = heading == line;
            let subject = if is_one_line {
                format!("{rest}\n")
            } else {
                String::new()
            };
            messages.push((id.to_owned(), subject));
            is_in_diff = false;
        } else if line.starts_with("diff ") {
            is_in_diff = true;
        } else if !is_in_diff
            && let Some(text) = line.strip_prefix("    ")
            && let Some((_, message)) = messages.last_mut()
        {
            message.extend([text, "\n"]);
        }
    }
    messages
}
