//! The commands that Claude Code runs while it loads a prompt.
//!
//! It looks for them in the raw text, so they run in a comment or a code block too. That is why the
//! Markdown parser is not used here.

use memchr::memchr_iter;

/// Each `` !`command` `` and each `!` fence, with the offset at which its command starts.
pub(super) fn commands(text: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    // Where the last command ended.
    let mut end = 0;
    for mark in memchr_iter(b'!', text.as_bytes()) {
        if mark < end {
            continue;
        }
        let before = &text[..mark];
        let after = &text[mark + 1..];
        let command;
        if before.ends_with("```") {
            // A fence that is never closed runs to the end of the text.
            command = after.split_once("```").map_or(after, |(body, _)| body);
            end = mark + "!".len() + command.len();
        } else if let Some(span) = after.strip_prefix('`')
            && before.chars().next_back().is_none_or(is_space)
        {
            let Some((body, _)) = span.split_once('`') else {
                break;
            };
            command = body;
            end = mark + "!`".len() + command.len();
        } else {
            continue;
        }
        if !command.trim().is_empty() {
            found.push((end - command.trim_start().len(), command.trim()));
        }
    }
    found
}

/// Whether JavaScript's `\s` matches the character.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}
