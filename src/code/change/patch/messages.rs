//! The commit messages of a mailed series or of a log.

use super::mail;
use super::read::{starts_with_id, without_colour};

/// Each message, after its commit's id or, if it has none, its number.
pub fn all_in(patch: &[u8]) -> Vec<(String, String)> {
    let mut messages = Vec::new();
    for (separator, message) in mail::messages(patch) {
        let id = separator
            .split(' ')
            .take(2)
            .find(|word| starts_with_id(word));
        let commit = id.map_or_else(|| (messages.len() + 1).to_string(), str::to_owned);
        messages.push((commit, message));
    }
    if messages.is_empty() {
        return in_log(&String::from_utf8_lossy(&without_colour(patch)));
    }
    messages
}

/// `git log` indents a message or, with `--oneline`, puts its subject after the id.
fn in_log(log: &str) -> Vec<(String, String)> {
    let mut messages: Vec<(String, String)> = Vec::new();
    let mut is_in_diff = false;
    for line in log.lines() {
        let heading = line.strip_prefix("commit ").unwrap_or(line);
        if starts_with_id(heading) {
            let (id, rest) = heading.split_once(' ').unwrap_or((heading, ""));
            let subject = if heading == line {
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
