//! Uncovers text that is spelt in invisible characters.
//!
//! One pass over the characters beyond ASCII collects three kinds: tag characters, which are an
//! invisible copy of ASCII; variation selectors, each of which can stand for a byte; and zero-width
//! characters, which can stand for bits. Each run is decoded in the usual ways, and the reading
//! that is most like words is kept. The same pass hands each line with unusual letters to
//! `disguise`.
//!
//! Flags and lone selectors, as emoji use them, are passed over, and so are zero-width characters
//! that stand alone. A run in a scheme that is not known is still reported, but only as a minor
//! finding.

use std::cmp::Reverse;
use std::ops::Range;

use super::channel::{Channel, HiddenText};
use super::decode::readable;
use super::disguise;
use super::ranges::line_around;
use super::threshold::Threshold;
use crate::code::text::{is_tag, is_variation_selector, is_zero_width};

const BLACK_FLAG: char = '\u{1f3f4}';
const CANCEL_TAG: char = '\u{e007f}';
/// A tag character is this much greater than the ASCII character that it copies.
const TAG_OFFSET: u32 = 0xe0000;
/// The 17th variation selector, which starts the upper block of 240.
const FIRST_UPPER_SELECTOR: char = '\u{e0100}';
const EMOJI_SELECTOR: char = '\u{fe0f}';
const FIRST_IDEOGRAPH: char = '\u{3400}';
/// Invisible characters that are fewer bytes apart than this are one run.
const MAX_GAP_BYTES: usize = 16;
/// How many characters are listed of a run that cannot be decoded.
const MAX_LISTED_CODE_POINTS: usize = 24;

/// A way to spell text in one class of invisible characters.
struct InvisibleCode {
    name: &'static str,
    /// A shorter run is not reported.
    min_length: usize,
    decode: fn(&[char]) -> Option<String>,
}

const TAGS: InvisibleCode = InvisibleCode {
    name: "invisible tag characters",
    min_length: 3,
    decode: from_tags,
};
const SELECTORS: InvisibleCode = InvisibleCode {
    name: "variation selectors",
    min_length: 4,
    decode: from_selectors,
};
const ZERO_WIDTH: InvisibleCode = InvisibleCode {
    name: "zero-width characters",
    // Two bytes' worth of bits.
    min_length: 16,
    decode: from_bits,
};

/// Finds the text that invisible characters spell, and then the text that unusual letters disguise.
pub fn uncover(text: &str) -> Vec<HiddenText> {
    let mut tags = InvisibleRuns::default();
    let mut selectors = InvisibleRuns::default();
    let mut bits = InvisibleRuns::default();
    let mut disguised = Vec::new();
    let mut from = 0;
    // The end of the last line that was handed to `disguise`.
    let mut line_end = 0;
    while let Some((offset, letter)) = next_beyond_ascii(text, from) {
        from = offset + letter.len_utf8();
        let before = &text[..offset];
        let after = &text[from..];
        if letter == BLACK_FLAG {
            from += region_code_length(after);
        } else if is_tag(letter) {
            tags.add(letter, offset);
        } else if is_variation_selector(letter) && !picks_a_glyph(before, letter, after) {
            selectors.add(letter, offset);
        } else if is_zero_width(letter)
            && (before.ends_with(is_zero_width) || after.starts_with(is_zero_width))
        {
            bits.add(letter, offset);
        }
        if offset >= line_end && disguise::may_disguise(letter) {
            let line = line_around(text, offset);
            line_end = line.end;
            disguised.extend(disguise::uncover(text, line));
        }
    }
    let mut uncovered = tags.decode(&TAGS);
    uncovered.extend(selectors.decode(&SELECTORS));
    uncovered.extend(bits.decode(&ZERO_WIDTH));
    uncovered.extend(disguised);
    uncovered
}

fn next_beyond_ascii(text: &str, from: usize) -> Option<(usize, char)> {
    // Whole chunks are tested much faster than single bytes.
    const CHUNK: usize = 64;
    let rest = text.as_bytes().get(from..)?;
    let skipped = rest.chunks(CHUNK).position(|chunk| !chunk.is_ascii())? * CHUNK;
    let offset = from + skipped + rest[skipped..].iter().position(|byte| !byte.is_ascii())?;
    Some((offset, text[offset..].chars().next()?))
}

/// The bytes of the tags after a black flag that make it the flag of a region, such as Wales.
fn region_code_length(rest: &str) -> usize {
    const MAX_CODE_LENGTH: usize = 7;
    let tag_bytes = CANCEL_TAG.len_utf8();
    let code = rest.chars().take(MAX_CODE_LENGTH).map_while(untagged);
    let code = code.take_while(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit());
    let length = code.count() * tag_bytes;
    if rest[length..].starts_with(CANCEL_TAG) {
        length + tag_bytes
    } else {
        0
    }
}

/// Whether a variation selector has its honest use: alone, and an upper one only after an
/// ideograph.
fn picks_a_glyph(before: &str, selector: char, after: &str) -> bool {
    let is_alone =
        !before.ends_with(is_variation_selector) && !after.starts_with(is_variation_selector);
    let follows_ideograph = before.ends_with(|letter| letter >= FIRST_IDEOGRAPH);
    is_alone && (selector < FIRST_UPPER_SELECTOR || follows_ideograph)
}

/// The invisible characters of one class in a file, as runs: the bytes of each, and its characters.
#[derive(Default)]
struct InvisibleRuns(Vec<(Range<usize>, Vec<char>)>);

impl InvisibleRuns {
    fn add(&mut self, letter: char, offset: usize) {
        let end = offset + letter.len_utf8();
        match self.0.last_mut() {
            Some((range, letters)) if offset - range.end < MAX_GAP_BYTES => {
                range.end = end;
                letters.push(letter);
            }
            _ => self.0.push((offset..end, vec![letter])),
        }
    }

    /// Decodes each run, and then all of them together, as one text may be spread over the file.
    fn decode(self, code: &InvisibleCode) -> Vec<HiddenText> {
        let mut runs = self.0;
        if let [(first, _), .., (last, _)] = &runs[..] {
            let all = runs
                .iter()
                .flat_map(|(_, letters)| letters)
                .copied()
                .collect();
            runs.push((first.start..last.end, all));
        }
        let channel = Channel::suspicious(code.name, Threshold::AnyOrder);
        let mut uncovered = Vec::new();
        for (range, letters) in runs {
            if letters.len() >= code.min_length {
                let text = (code.decode)(&letters).unwrap_or_else(|| code_points(&letters));
                uncovered.push(channel.hiding(range, text));
            }
        }
        uncovered
    }
}

fn code_points(letters: &[char]) -> String {
    let listed = letters.iter().take(MAX_LISTED_CODE_POINTS);
    listed
        .map(|&letter| format!("<U+{:04X}>", u32::from(letter)))
        .collect()
}

fn from_tags(tags: &[char]) -> Option<String> {
    Some(tags.iter().copied().filter_map(untagged).collect())
}

/// The printable ASCII character that a tag character copies.
fn untagged(tag: char) -> Option<char> {
    let letter = char::from_u32(u32::from(tag).checked_sub(TAG_OFFSET)?);
    letter.filter(|letter| matches!(letter, ' '..='~' | '\n'))
}

/// Tries three schemes: each of the 256 selectors is a byte, only the upper 240 are (counted from
/// 0), or each is half a byte.
fn from_selectors(selectors: &[char]) -> Option<String> {
    let numbers: Vec<u8> = selectors.iter().copied().map(selector_number).collect();
    let emoji_selectors = selectors
        .iter()
        .take_while(|&&selector| selector == EMOJI_SELECTOR)
        .count();
    let whole = numbers[emoji_selectors..].to_vec();
    let upper = numbers
        .iter()
        .filter_map(|number| number.checked_sub(16))
        .collect();
    let (pairs, _) = numbers.as_chunks();
    let halves = pairs
        .iter()
        .map(|[high, low]| (high << 4) | (low & 0xf))
        .collect();
    most_like_words(vec![whole, upper, halves])
}

/// The place of a variation selector among all 256, from 0.
fn selector_number(selector: char) -> u8 {
    match u32::from(selector).checked_sub(u32::from(FIRST_UPPER_SELECTOR)) {
        Some(upper) => (16 + upper) as u8,
        None => (u32::from(selector) & 0xf) as u8,
    }
}

/// Tries each way in which the characters could be the digits of bytes.
fn from_bits(letters: &[char]) -> Option<String> {
    let mut readings = Vec::new();
    for alphabet in digit_alphabets(letters) {
        // Two characters are one bit each, and four are two bits each.
        let bits = alphabet.len() / 2;
        let digit = |letter: &char| alphabet.iter().position(|other| other == letter);
        let digits_of = |letters: &[char]| letters.iter().filter_map(digit).collect::<Vec<_>>();
        let byte =
            |digits: &[usize]| digits.iter().fold(0, |all, digit| (all << bits) | digit) as u8;

        // Each byte has a fixed width.
        let digits = digits_of(letters);
        for width in [8, 7, 16] {
            readings.push(digits.chunks_exact(width / bits).map(byte).collect());
        }
        // Or other characters divide the bytes.
        let groups = letters
            .split(|letter| digit(letter).is_none())
            .filter(|group| !group.is_empty());
        readings.push(groups.map(|group| byte(&digits_of(group))).collect());
    }
    most_like_words(readings)
}

/// The two commonest characters in either order, and all of them if there are just four.
fn digit_alphabets(letters: &[char]) -> Vec<Vec<char>> {
    let mut distinct = letters.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let mut by_frequency = distinct.clone();
    by_frequency.sort_by_cached_key(|kind| {
        Reverse(letters.iter().filter(|&letter| letter == kind).count())
    });

    let mut alphabets = Vec::new();
    if let [first, second, ..] = by_frequency[..] {
        alphabets.push(vec![first, second]);
        alphabets.push(vec![second, first]);
    }
    if distinct.len() == 4 {
        alphabets.push(distinct);
    }
    alphabets
}

/// Of the readings that are text, the one with the most letters and spaces.
fn most_like_words(readings: Vec<Vec<u8>>) -> Option<String> {
    let is_in_words = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b' ';
    let texts = readings.into_iter().filter_map(readable);
    texts.max_by_key(|text| text.bytes().filter(is_in_words).count())
}
