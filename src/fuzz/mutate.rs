//! Damages a valid input in a few small ways.

use std::ops::Range;

/// What tends to break a parser: syntax, extreme numbers, and characters of awkward width or case.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "\n", "\r", "\r\n", "\n\n", "\t", " ", "\0", "\\", "\"", "'", "`", "```", "~~~", "|", "#", "*",
    "-", "---", "+", "@@", ":", ",", ".", "/", "../", "!/", "=", "&", ";", "%", "$", "${", "$(",
    "(", ")", "[", "]", "{", "}", "<", ">", "<!--", "-->", "&#x", "\\u", "\\3", "null", "[]", "{}",
    "é", "…", "—", "·", "😀", "İ", "ß", "K", "٣", "\u{a0}", "\u{301}", "\u{200b}", "\u{2028}",
    "\u{202e}", "\u{feff}", "\u{e0041}", "\x1b[31m",
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "-1", "255", "256", "65536", "2147483648", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615", "18446744073709551616", "1e999", "0.5",
];

/// Its number alone decides what it does, so a crash can be made again.
pub struct Mutator(u64);

impl Mutator {
    pub fn new(number: u64) -> Self {
        Self(number)
    }

    /// `seed` with one to four mutations. `others` are what it may splice in.
    pub fn mutated(&mut self, seed: &str, others: &[&str]) -> Vec<u8> {
        let mut bytes = seed.as_bytes().to_vec();
        for _ in 0..=self.below(4) {
            let (range, replacement) = self.edit(&bytes, others);
            bytes.splice(range, replacement);
        }
        bytes
    }

    fn edit(&mut self, bytes: &[u8], others: &[&str]) -> (Range<usize>, Vec<u8>) {
        let piece = self.piece(bytes);
        let before = piece.start..piece.start;
        match self.below(16) {
            0 => (
                piece.start..bytes.len().min(piece.start + 1),
                vec![self.below(256) as u8],
            ),
            1 => (piece.start..bytes.len(), Vec::new()),
            2..=3 => (piece, Vec::new()),
            4 => (before, bytes[piece].repeat(1 + self.below(8))),
            5..=7 => (before, self.one_of(TOKENS).into()),
            8..=9 => (piece, self.one_of(TOKENS).into()),
            10..=12 => {
                let digit = (piece.start..bytes.len()).find(|&at| bytes[at].is_ascii_digit());
                let number = digit.map_or(before, |at| run_at(bytes, at, u8::is_ascii_digit));
                (number, self.one_of(NUMBERS).into())
            }
            _ => {
                let other = self.one_of(others).as_bytes();
                let place = if self.below(2) == 0 { before } else { piece };
                (place, other[self.piece(other)].to_vec())
            }
        }
    }

    /// A few bytes, a word, a quoted text or a line.
    fn piece(&mut self, bytes: &[u8]) -> Range<usize> {
        let at = self.below(bytes.len() + 1);
        match self.below(4) {
            0 => at..bytes.len().min(at + self.below(12)),
            1 => run_at(bytes, at, u8::is_ascii_alphanumeric),
            2 => run_at(bytes, at, |byte| !b"\"`|\n".contains(byte)),
            _ => {
                let line = run_at(bytes, at, |&byte| byte != b'\n');
                line.start..bytes.len().min(line.end + 1)
            }
        }
    }

    fn one_of<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.below(texts.len())]
    }

    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }
}

/// The bytes round `at` that are all `wanted`.
fn run_at(bytes: &[u8], at: usize, wanted: impl Fn(&u8) -> bool) -> Range<usize> {
    let before = bytes[..at]
        .iter()
        .rev()
        .take_while(|byte| wanted(byte))
        .count();
    at - before..at + bytes[at..].iter().take_while(|byte| wanted(byte)).count()
}
