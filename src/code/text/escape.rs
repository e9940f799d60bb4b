//! Keeps text from a change or a model from acting as anything but text.

use serde::Serialize;

/// One line that cannot move a terminal's cursor, reorder itself or start a CI log command.
pub fn printable(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    visible(&lines.join(" "))
}

/// Spells out every character that acts or hides, line ends included. For paths and code.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) && character != '\t' {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    // CI runners obey these two anywhere in a line.
    shown.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
}

/// Indented JSON, with the characters that act on a terminal written as escapes.
pub fn json(value: &impl Serialize) -> String {
    // Our types have only string keys, which is all that could fail.
    let plain = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut text = String::with_capacity(plain.len() + 1);
    for character in plain.chars() {
        if is_active(character) && character != '\n' || character == '#' && text.ends_with('#') {
            text.extend(
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            text.push(character);
        }
    }
    text + "\n"
}

/// Prose for one line of Markdown. Code spans stay; nothing else can format, link, embed or mention.
pub fn markdown(text: &str) -> String {
    prose_and_code(text, plain_markdown, code)
}

/// One line, whose code spans and the prose around them are each escaped in their own way.
pub fn prose_and_code(text: &str, prose: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let text = printable(text);
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len().is_multiple_of(2) || text.contains("``") {
        return prose(&text);
    }
    let part = |(at, part): (usize, &&str)| if at % 2 == 0 { prose(part) } else { code(part) };
    parts.iter().enumerate().map(part).collect()
}

/// A Markdown code span that its text cannot close.
pub fn code(text: &str) -> String {
    let text = visible(text);
    let ticks = "`".repeat(longest_backticks(&text) + 1);
    let pad = if text.is_empty() || text.starts_with('`') || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// A fenced Markdown block that its lines cannot close.
pub fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Markdown with no markup at all, for text that is already printable.
pub fn plain_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let mut previous = ' ';
    while let Some(character) = characters.next() {
        let before_word = characters.peek().is_some_and(|next| next.is_alphanumeric());
        match character {
            '_' if previous.is_alphanumeric() && before_word => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '@' if before_word || characters.peek() == Some(&'_') => escaped.push_str("@&#8203;"),
            other => escaped.push(other),
        }
        previous = character;
    }
    escaped
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

/// Controls, direction overrides, and characters with no width.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}'
            | '\u{ad}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' | '\u{ffa0}')
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            markdown("![x](u) <img> @bob\n# `a<b` snake_case _x_"),
            r"!\[x\](u) &lt;img&gt; @&#8203;bob \# `a<b` snake_case \_x\_"
        );
        assert_eq!(markdown("one ` tick <b>"), r"one \` tick &lt;b&gt;");
        assert_eq!(code("a`b"), "``a`b``");
        assert_eq!(
            printable("\x1b[2Jx\u{202e}\n::error::y"),
            r"\u{1b}[2Jx\u{202e} ::error::y"
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn json_reads_back_and_is_inert(text in "[#\\[a\n\u{1b}\u{9b}\u{202e}\u{e0041}\"\\\\]{0,12}") {
            let written = json(&text);
            prop_assert!(!written.trim_end().chars().any(is_active) && !written.contains("##["));
            prop_assert_eq!(serde_json::from_str::<String>(&written).unwrap(), text);
        }
    }
}
