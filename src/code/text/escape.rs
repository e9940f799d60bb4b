//! Escapes text from a change or a model, so that it cannot act on a terminal or a CI log.

use serde::Serialize;

use super::unicode::{
    ARABIC_LETTER_MARK, is_bidi_control, is_joiner, is_special_purpose, is_zero_width,
};

/// Makes text into one line that cannot move a terminal's cursor, reorder itself or start a CI
/// log command.
pub fn printable(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    visible(&lines.join(" "))
}

/// Spells out every character that acts or hides, line ends included. It suits paths and code.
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

/// Writes a value as indented JSON, with escapes for the characters that act on a terminal.
pub fn json(value: &impl Serialize) -> String {
    // Our types have only string keys, which is all that could fail.
    let plain = serde_json::to_string_pretty(value).unwrap_or_default();
    let mut text = String::with_capacity(plain.len() + 1);
    for character in plain.chars() {
        let acts_on_terminal = is_active(character) && character != '\n';
        let may_start_log_command = character == '#' && text.ends_with('#');
        if acts_on_terminal || may_start_log_command {
            for unit in character.encode_utf16(&mut [0; 2]) {
                text.push_str(&format!("\\u{unit:04x}"));
            }
        } else {
            text.push(character);
        }
    }
    text + "\n"
}

/// Whether a character acts on a display or hides in it: a control, a direction override or a
/// character with no width. Joiners are not counted, as ordinary text needs them.
pub fn is_active(character: char) -> bool {
    const LINE_SEPARATOR: char = '\u{2028}';
    const PARAGRAPH_SEPARATOR: char = '\u{2029}';
    const RESERVED_AS_INVISIBLE: char = '\u{2065}';
    character.is_control()
        || is_bidi_control(character)
        || (is_zero_width(character) && !is_joiner(character))
        || is_special_purpose(character)
        || matches!(
            character,
            ARABIC_LETTER_MARK | LINE_SEPARATOR | PARAGRAPH_SEPARATOR | RESERVED_AS_INVISIBLE
        )
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn controls_are_spelt_out() {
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
