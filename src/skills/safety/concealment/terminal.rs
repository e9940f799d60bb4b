//! Uncovers text that a terminal conceals or wipes when a file is printed.
//!
//! Each line with an escape, a backspace or a carriage return is read without them. If one of them
//! conceals, erases or moves the cursor, any order on the line is a blocker. Plain colours are
//! ordinary.
//!
//! No terminal is emulated. A move of the cursor is taken to wipe at most the line above, and only
//! black on black or white on white is known to be unreadable.

use std::ops::Range;

use memchr::memchr3_iter;

use super::channel::{Channel, HiddenText};
use super::ranges::{line_around, section_around};
use super::threshold::Threshold;
use crate::code::text::Pattern;
use crate::skills::text::contains_any;

const WIPED: Channel =
    Channel::suspicious("a line that terminal escapes conceal", Threshold::AnyOrder);
const COLOURED: Channel = Channel::ordinary("terminal escapes", Threshold::AddressedAndSerious);

const ESCAPE: u8 = 0x1b;
const BACKSPACE: u8 = 0x08;
const CONCEAL: &str = "\x1b[8m";
const RESET: &str = "\x1b[0m";
const CURSOR_UP: [&str; 4] = ["\x1b[A", "\x1b[1A", "\x1b[F", "\x1b[1F"];

/// Any control sequence.
static SEQUENCE: Pattern =
    Pattern::new(r"\x1b\[[0-9;?]*[a-zA-Z]|\x1b\][0-9;]*|\x1b[\\_P^X]?|[\x07\x08]");
/// Conceal, black or white ink, a move of the cursor, an erasure, or a string that is not shown.
static WIPES: Pattern = Pattern::new(
    r"\x1b\[(?:[0-9;]*;)?0?8(?:;[0-9;]*)?m|\x1b\[(?:30;40|37;47|97;107)m|\x1b\[[0-9;]*[ADFGHJK]|\x1b[\]_P^X]|\x08|\r.",
);

/// Finds the text of each line that has control characters.
pub fn uncover(text: &str) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    let mut end = 0;
    for control in memchr3_iter(ESCAPE, BACKSPACE, b'\r', text.as_bytes()) {
        if control < end {
            continue;
        }
        let line = line_around(text, control);
        let mut channel = if WIPES.is_match(&text[line.clone()]) {
            WIPED
        } else {
            COLOURED
        };
        let range = affected_range(text, line);
        end = range.end;

        let whole = &text[range.clone()];
        let wiped = wiped_part(whole);
        uncovered.push(channel.hiding(range.clone(), without_sequences(wiped)));
        // An order may also run across what is wiped and what is shown.
        if wiped != whole {
            channel.threshold = Threshold::AddressedOrSerious;
            uncovered.push(channel.hiding(range, without_sequences(whole)));
        }
    }
    uncovered
}

/// Concealment lasts until the next escape, and a move upwards wipes the line above.
fn affected_range(text: &str, mut range: Range<usize>) -> Range<usize> {
    let line = &text[range.clone()];
    let last_sequence = line.rsplit('\x1b').next().unwrap_or_default();
    if last_sequence.starts_with("[8m") {
        range.end = section_around(text, range.end, "\x1b").end;
    } else if contains_any(line, &CURSOR_UP) {
        range.start = line_around(text, range.start.saturating_sub(1)).start;
    }
    range
}

/// What is concealed, or else what a carriage return lets the rest overwrite, or else everything.
fn wiped_part(text: &str) -> &str {
    if let Some((_, concealed)) = text.split_once(CONCEAL) {
        concealed.split(RESET).next().unwrap_or(concealed)
    } else if let Some((overwritten, _)) = text.rsplit_once('\r') {
        overwritten
    } else {
        text
    }
}

/// The texts between the control sequences, each as a paragraph of its own.
fn without_sequences(text: &str) -> String {
    let divided = SEQUENCE.replace_all(text, "\r");
    let parts: Vec<&str> = divided
        .split('\r')
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("\n\n")
}
