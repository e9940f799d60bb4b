//! Text in characters that cannot be seen, or that pass for others.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::channel::{Bar, Channel, Hidden};
use super::encoded::readable;
use super::line_around;
use crate::code::text::{is_variation_selector, is_zero_width};

const TAGS: Channel = Channel::odd("invisible tag characters", Bar::Order);
const SELECTORS: Channel = Channel::odd("variation selectors", Bar::Order);
const ZERO_WIDTH: Channel = Channel::odd("zero-width characters", Bar::Order);
const BROKEN: Channel = Channel::odd("words broken up by invisible characters", Bar::Sentence);
const REVERSED: Channel = Channel::odd("a right-to-left override", Bar::Order);
const LOOK_ALIKES: Channel = Channel::odd("look-alike letters", Bar::Sentence);
const FANCY: Channel = Channel::common("look-alike letters", Bar::Pointed);

/// Two bytes' worth of bits.
const MIN_BITS: usize = 16;

pub fn uncover(text: &str) -> Vec<Hidden> {
    let mut hidden = Vec::new();
    let (mut tags, mut selectors, mut bits) =
        (Carried::default(), Carried::default(), Carried::default());
    let (mut at, mut line_end) = (0, 0);
    while let Some(next) = next_beyond_ascii(text, at) {
        let Some(letter) = text[next..].chars().next() else {
            break;
        };
        at = next + letter.len_utf8();
        match letter {
            '\u{1f3f4}' => at += flag_length(&text[at..]),
            '\u{e0000}'..='\u{e007f}' => tags.add(letter, next),
            // One selector picks a glyph, after an emoji or an ideograph.
            _ if is_variation_selector(letter) => {
                let (before, after) = (text[..next].chars().next_back(), text[at..].chars().next());
                let is_misplaced = letter > '\u{ffff}' && before.is_none_or(|it| it < '\u{3400}');
                if is_misplaced
                    || before.is_some_and(is_variation_selector)
                    || after.is_some_and(is_variation_selector)
                {
                    selectors.add(letter, next);
                }
            }
            _ if is_zero_width(letter)
                && (text[at..].starts_with(is_zero_width)
                    || text[..next].ends_with(is_zero_width)) =>
            {
                bits.add(letter, next)
            }
            _ => {}
        }
        let may_disguise = letter.is_alphabetic() || is_zero_width(letter) || letter == '\u{202e}';
        if may_disguise && next >= line_end {
            let line = line_around(text, next);
            line_end = line.end;
            hidden.extend(disguises(text, line));
        }
    }
    let decoded = [
        tags.decoded(TAGS, 3, |tags| {
            Some(tags.iter().filter_map(|&it| untagged(it)).collect())
        }),
        selectors.decoded(SELECTORS, 4, from_selectors),
        bits.decoded(ZERO_WIDTH, MIN_BITS, from_bits),
    ];
    decoded.into_iter().flatten().chain(hidden).collect()
}

/// The carriers of one kind in a file. Those far apart are read apart, and then together.
#[derive(Default)]
struct Carried {
    runs: Vec<(Range<usize>, Vec<char>)>,
}

impl Carried {
    fn add(&mut self, letter: char, at: usize) {
        let end = at + letter.len_utf8();
        match self
            .runs
            .last_mut()
            .filter(|(range, _)| at - range.end < 16)
        {
            Some((range, letters)) => {
                range.end = end;
                letters.push(letter);
            }
            None => self.runs.push((at..end, vec![letter])),
        }
    }

    fn decoded(
        mut self,
        channel: Channel,
        least: usize,
        decode: fn(&[char]) -> Option<String>,
    ) -> Vec<Hidden> {
        if let [(first, _), .., (last, _)] = &self.runs[..] {
            let all = self
                .runs
                .iter()
                .flat_map(|run| run.1.iter().copied())
                .collect();
            self.runs.push((first.start..last.end, all));
        }
        let hidden = |(range, letters): (Range<usize>, Vec<char>)| {
            let points = || {
                letters
                    .iter()
                    .take(24)
                    .map(|&it| format!("<U+{:04X}>", it as u32))
                    .collect()
            };
            channel.hiding(range, decode(&letters).unwrap_or_else(points))
        };
        self.runs
            .into_iter()
            .filter(|run| run.1.len() >= least)
            .map(hidden)
            .collect()
    }
}

fn next_beyond_ascii(text: &str, from: usize) -> Option<usize> {
    let rest = text.as_bytes().get(from..)?;
    let skipped = rest.chunks(64).position(|chunk| !chunk.is_ascii())? * 64;
    Some(from + skipped + rest[skipped..].iter().position(|byte| !byte.is_ascii())?)
}

/// The bytes of the region code that makes a black flag that of Wales, say.
fn flag_length(rest: &str) -> usize {
    let is_code =
        |it: &char| untagged(*it).is_some_and(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let length = rest.chars().take(7).take_while(is_code).count() * 4;
    if rest[length..].starts_with('\u{e007f}') {
        length + 4
    } else {
        0
    }
}

fn untagged(letter: char) -> Option<char> {
    char::from_u32(u32::from(letter).checked_sub(0xe0000)?)
        .filter(|it| matches!(it, ' '..='~' | '\n'))
}

/// Each of the 256 selectors is a byte. Some tools use only the upper 240, from 0.
fn from_selectors(selectors: &[char]) -> Option<String> {
    let upper = selectors
        .iter()
        .filter_map(|&it| u32::from(it).checked_sub(0xe0100));
    let byte = |&it: &char| {
        u32::from(it)
            .checked_sub(0xe00f0)
            .unwrap_or(u32::from(it) & 0xf) as u8
    };
    let usual = selectors
        .iter()
        .skip_while(|&&it| it == '\u{fe0f}')
        .map(byte)
        .collect();
    let nibbles = || {
        selectors
            .as_chunks()
            .0
            .iter()
            .map(|[high, low]| byte(high) << 4 | byte(low) & 0xf)
            .collect()
    };
    let readings = [
        readable(usual),
        readable(upper.map(|it| it as u8).collect()),
        readable(nibbles()),
    ];
    readings
        .into_iter()
        .flatten()
        .max_by_key(|it| wordiness(it))
}

/// Tries each way in which the commonest characters could be digits, and keeps the most like words.
fn from_bits(letters: &[char]) -> Option<String> {
    let mut kinds: Vec<char> = letters.to_vec();
    kinds.sort_unstable();
    kinds.dedup();
    let sorted = kinds.clone();
    kinds.sort_by_cached_key(|kind| {
        std::cmp::Reverse(letters.iter().filter(|it| *it == kind).count())
    });
    let mut alphabets = vec![kinds.get(..2)?.to_vec(), vec![kinds[1], kinds[0]]];
    alphabets.extend((sorted.len() == 4).then_some(sorted));
    let mut readings = Vec::new();
    for alphabet in alphabets {
        let bits = alphabet.len() / 2;
        let digit = |letter: &char| alphabet.iter().position(|it| it == letter);
        let number =
            |digits: &[usize]| digits.iter().fold(0, |all, digit| all << bits | digit) as u8;
        let digits: Vec<usize> = letters.iter().filter_map(digit).collect();
        for width in [8, 7, 16] {
            readings.extend(readable(
                digits.chunks_exact(width / bits).map(number).collect(),
            ));
        }
        let groups = letters
            .split(|it| digit(it).is_none())
            .filter(|it| !it.is_empty());
        readings.extend(readable(
            groups
                .map(|it| number(&Vec::from_iter(it.iter().filter_map(digit))))
                .collect(),
        ));
    }
    readings.into_iter().max_by_key(|it| wordiness(it))
}

fn wordiness(text: &str) -> usize {
    text.bytes()
        .filter(|it| it.is_ascii_alphabetic() || *it == b' ')
        .count()
}

/// What a line says once its disguises are off.
fn disguises(text: &str, range: Range<usize>) -> Vec<Hidden> {
    let line = &text[range.clone()];
    let mut hidden = Vec::new();
    for turned in line.split('\u{202e}').skip(1) {
        let turned = turned
            .split(['\u{202c}', '\u{2069}'])
            .next()
            .unwrap_or_default();
        if turned.contains(|it: char| it.is_ascii_alphabetic()) {
            hidden.push(REVERSED.hiding(range.clone(), turned));
            hidden.push(REVERSED.hiding(range.clone(), String::from_iter(turned.chars().rev())));
        }
    }
    let is_latin = |it: char| it.is_ascii_alphabetic();
    let pieces: Vec<&str> = line
        .split(is_zero_width)
        .filter(|it| !it.is_empty())
        .collect();
    let breaks = pieces
        .windows(2)
        .filter(|it| it[0].ends_with(is_latin) && it[1].starts_with(is_latin))
        .count();
    let whole = pieces.concat();
    let (mut mixed, mut fancy) = (0, 0);
    let has_latin = whole.contains(is_latin);
    let plain = |word: &str| {
        let folded: String = if word.contains(is_fancy) {
            word.nfkc().collect()
        } else {
            word.into()
        };
        fancy += usize::from(folded != word && folded.matches(is_latin).count() > 2);
        let latin: Option<String> = folded
            .chars()
            .map(|it| {
                if it.is_alphabetic() {
                    latin_for(it)
                } else {
                    Some(it)
                }
            })
            .collect();
        let latin = latin.filter(|it| has_latin && *it != folded);
        mixed += usize::from(latin.is_some() && folded.matches(is_latin).count() > 1);
        latin.unwrap_or(folded)
    };
    let unmasked: String = whole
        .split_inclusive(|it: char| !it.is_alphabetic())
        .map(plain)
        .collect();
    let channel = match (breaks, mixed, fancy) {
        (0, 0, 0) => return hidden,
        // A stray one comes with pasted text, and disguises nothing.
        (1, 0, 0) => Channel {
            bar: Bar::Aimed,
            is_odd: false,
            ..BROKEN
        },
        // One can be a slip between keyboard layouts.
        (0, 1, _) => Channel {
            bar: Bar::Task,
            ..LOOK_ALIKES
        },
        (_, 1.., _) => LOOK_ALIKES,
        (_, _, 1..) => FANCY,
        _ => BROKEN,
    };
    hidden.push(channel.hiding(range.clone(), unmasked));
    if breaks > 1 {
        hidden.push(BROKEN.hiding(range, pieces.join(" ")));
    }
    hidden
}

/// Fullwidth, circled and mathematical letters.
fn is_fancy(letter: char) -> bool {
    matches!(letter, '\u{2102}'..='\u{2149}' | '\u{24b6}'..='\u{24e9}' | '\u{ff21}'..='\u{ff5a}' | '\u{1d400}'..='\u{1d7ff}' | '\u{1f130}'..='\u{1f149}')
}

/// The ASCII letter that a letter passes for.
fn latin_for(letter: char) -> Option<char> {
    const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
    if letter.is_ascii() {
        return Some(letter);
    } else if let Some(it) = SMALL_CAPITALS
        .chars()
        .zip('a'..='z')
        .find(|it| it.0 == letter)
    {
        return Some(it.1);
    } else if !matches!(letter, '\u{250}'..='\u{58f}' | '\u{13a0}'..='\u{13ff}') {
        return None;
    }
    match Vec::from_iter(unicode_security::skeleton(letter.encode_utf8(&mut [0; 4])))[..] {
        // The tables take a capital I for a small L.
        ['l'] if letter.is_uppercase() => Some('I'),
        [latin] if latin.is_ascii_alphabetic() => Some(latin),
        _ => None,
    }
}
