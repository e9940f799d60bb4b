//! The commands that Claude Code runs while it loads a prompt.
//!
//! It looks for them in the raw text, so they run in a comment or a code block too.

use memchr::memchr_iter;

/// Each `` !`command` `` and each `!` fence, with the offset at which its command starts.
pub(super) fn commands(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut read) = (Vec::new(), 0);
    for at in memchr_iter(b'!', text.as_bytes()) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let (start, closer) = if before.ends_with("```") {
            (at + 1, "```")
        } else if after.starts_with('`') && before.chars().next_back().is_none_or(is_space) {
            (at + 2, "`")
        } else {
            continue;
        };
        if at < read {
            continue;
        }
        let rest = &text[start..];
        let command = match rest.split_once(closer) {
            Some((command, _)) => command,
            None if closer == "`" => break,
            None => rest,
        };
        read = start + command.len();
        if !command.trim().is_empty() {
            found.push((read - command.trim_start().len(), command.trim()));
        }
    }
    found
}

/// As JavaScript's `\s` has it.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}
