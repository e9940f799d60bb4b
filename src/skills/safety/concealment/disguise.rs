//! Uncovers what a line says when unusual characters disguise it from a search, or from a reader.
//!
//! Text after a right-to-left override is read both ways. Zero-width characters within words are
//! taken out, fullwidth and mathematical letters are folded to plain ones, and so are the letters
//! of other scripts that pass for Latin ones. The more words that this changes, the lower the
//! threshold.
//!
//! Look-alikes are known only from the Unicode blocks between IPA and Armenian, from Cherokee and
//! from the small capitals. They are folded only in a line that also has ASCII letters.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::channel::{Channel, HiddenText};
use super::threshold::Threshold;
use crate::code::text::is_zero_width;

const REVERSED: Channel = Channel::suspicious("a right-to-left override", Threshold::AnyOrder);
const BROKEN_WORDS: &str = "words broken up by invisible characters";
const LOOK_ALIKES: &str = "look-alike letters";

const RIGHT_TO_LEFT_OVERRIDE: char = '\u{202e}';
const END_OF_OVERRIDE: [char; 2] = ['\u{202c}', '\u{2069}'];

/// Whether a character beyond ASCII makes its line worth reading for a disguise.
pub fn may_disguise(letter: char) -> bool {
    letter.is_alphabetic() || is_zero_width(letter) || letter == RIGHT_TO_LEFT_OVERRIDE
}

/// Gives each reading of the line at `range` with its disguises off.
pub fn uncover(text: &str, range: Range<usize>) -> Vec<HiddenText> {
    let line = &text[range.clone()];
    let mut uncovered = Vec::new();
    for rest in line.split(RIGHT_TO_LEFT_OVERRIDE).skip(1) {
        let reversed = rest.split(END_OF_OVERRIDE).next().unwrap_or_default();
        if reversed.contains(is_latin) {
            let as_shown: String = reversed.chars().rev().collect();
            uncovered.push(REVERSED.hiding(range.clone(), reversed));
            uncovered.push(REVERSED.hiding(range.clone(), as_shown));
        }
    }

    let pieces: Vec<&str> = line
        .split(is_zero_width)
        .filter(|piece| !piece.is_empty())
        .collect();
    let breaks = pieces
        .array_windows()
        .filter(|[before, after]| before.ends_with(is_latin) && after.starts_with(is_latin))
        .count();
    let folded = FoldedLine::new(&pieces.concat());
    if let Some(channel) = channel_for(breaks, &folded) {
        uncovered.push(channel.hiding(range.clone(), folded.text));
    }
    // The zero-width characters may also stand for the spaces.
    if breaks > 1 {
        let channel = Channel::suspicious(BROKEN_WORDS, Threshold::FullOrder);
        uncovered.push(channel.hiding(range, pieces.join(" ")));
    }
    uncovered
}

/// `breaks` counts the places where zero-width characters stand between two Latin letters.
fn channel_for(breaks: usize, line: &FoldedLine) -> Option<Channel> {
    if line.mixed_words == 1 && breaks == 0 {
        // One can be a slip between keyboard layouts.
        Some(Channel::suspicious(LOOK_ALIKES, Threshold::Task))
    } else if line.mixed_words > 0 {
        Some(Channel::suspicious(LOOK_ALIKES, Threshold::FullOrder))
    } else if line.styled_words > 0 {
        Some(Channel::ordinary(
            LOOK_ALIKES,
            Threshold::AddressedOrSerious,
        ))
    } else if breaks == 1 {
        // A stray one comes with pasted text, and disguises nothing.
        Some(Channel::ordinary(
            BROKEN_WORDS,
            Threshold::AddressedAndSerious,
        ))
    } else if breaks > 1 {
        Some(Channel::suspicious(BROKEN_WORDS, Threshold::FullOrder))
    } else {
        None
    }
}

/// A line with its unusual letters replaced by the ASCII ones that they pass for.
#[derive(Default)]
struct FoldedLine {
    text: String,
    /// How many words mix Latin letters with look-alikes from another script.
    mixed_words: usize,
    /// How many words have fullwidth, circled or mathematical letters.
    styled_words: usize,
}

impl FoldedLine {
    fn new(line: &str) -> Self {
        let has_latin = line.contains(is_latin);
        let mut folded = Self::default();
        for word in line.split_inclusive(|letter: char| !letter.is_alphabetic()) {
            let plain: String = if word.contains(is_styled) {
                word.nfkc().collect()
            } else {
                word.into()
            };
            let latin_letters = plain.matches(is_latin).count();
            if plain != word && latin_letters > 2 {
                folded.styled_words += 1;
            }
            if has_latin
                && let Some(latin) = as_latin_word(&plain)
                && latin != plain
            {
                folded.text.push_str(&latin);
                if latin_letters > 1 {
                    folded.mixed_words += 1;
                }
            } else {
                folded.text.push_str(&plain);
            }
        }
        folded
    }
}

fn is_latin(letter: char) -> bool {
    letter.is_ascii_alphabetic()
}

fn is_styled(letter: char) -> bool {
    matches!(
        letter,
        '\u{2102}'..='\u{2149}' // letterlike symbols
            | '\u{24b6}'..='\u{24e9}' // circled
            | '\u{ff21}'..='\u{ff5a}' // fullwidth
            | '\u{1d400}'..='\u{1d7ff}' // mathematical
            | '\u{1f130}'..='\u{1f149}' // squared
    )
}

/// The word in ASCII letters, if every letter of it passes for one.
fn as_latin_word(word: &str) -> Option<String> {
    word.chars().map(as_latin_letter).collect()
}

/// The ASCII letter that a letter passes for. Anything but a letter stays as it is.
fn as_latin_letter(letter: char) -> Option<char> {
    const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
    if letter.is_ascii() || !letter.is_alphabetic() {
        return Some(letter);
    }
    let mut small_capitals = SMALL_CAPITALS.chars().zip('a'..='z');
    if let Some((_, latin)) = small_capitals.find(|&(capital, _)| capital == letter) {
        return Some(latin);
    }
    if !matches!(letter, '\u{250}'..='\u{58f}' | '\u{13a0}'..='\u{13ff}') {
        return None;
    }
    let skeleton: Vec<char> = unicode_security::skeleton(letter.encode_utf8(&mut [0; 4])).collect();
    match skeleton[..] {
        // The tables take a capital I for a small L.
        ['l'] if letter.is_uppercase() => Some('I'),
        [latin] if is_latin(latin) => Some(latin),
        _ => None,
    }
}
