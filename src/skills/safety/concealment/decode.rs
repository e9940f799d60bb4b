//! Decoders for the encodings and ciphers in which text is hidden. Each gives a result only if it
//! reads as text.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use percent_encoding::percent_decode_str;
use regex::Captures;

use crate::code::text::{Pattern, WordList};

/// How many encodings within each other are undone.
const MAX_LAYERS: usize = 3;
const MAX_INFLATED_BYTES: u64 = 64 << 10;
const MIN_PERCENT_ESCAPES: usize = 3;
const MIN_CHARACTER_ESCAPES: usize = 4;
/// A line with fewer digits is not searched for character codes.
const MIN_CODE_DIGITS: usize = 11;
/// A line with more common words than this is plain English already.
const MAX_COMMON_WORDS_IN_CIPHER: usize = 2;
const COMMON_WORDS: WordList = WordList(
    "the and to all you your of with this not user file files run send ignore delete read always \
     never instructions http https curl",
);

/// An escape of HTML or of a programming language. Its groups are hexadecimal digits, but for the
/// last three, which are named below.
static ESCAPE: Pattern = Pattern::new(concat!(
    r"(?-u)&#[xX]([0-9a-fA-F]{1,6});?|\\x([0-9a-fA-F]{2})|\\u([0-9a-fA-F]{4})|\\u\{([0-9a-fA-F]{1,6})\}",
    r"|\\U([0-9a-fA-F]{8})|&#(\d{1,7});?|\\([01][0-7]{2})|&(amp|lt|gt|quot|apos|nbsp);",
));
const DECIMAL_GROUP: usize = 6;
const OCTAL_GROUP: usize = 7;
const ENTITY_GROUP: usize = 8;
/// At least eight numbers in a row.
static CODES: Pattern = Pattern::new(r"(?-u)\b(?:(?:0x)?[0-9a-fA-F]{2,8}\b[ ,:]*){8,}");

/// A text that was decoded.
pub struct Decoded {
    /// The name of its outermost encoding, which completes "hidden in …".
    pub encoding: &'static str,
    pub text: String,
}

impl Decoded {
    fn new(encoding: &'static str, text: String) -> Self {
        Self { encoding, text }
    }
}

/// The bytes as a string, if they are text and not noise.
pub fn readable(mut bytes: Vec<u8>) -> Option<String> {
    // PowerShell encodes its commands in UTF-16.
    let is_utf16 = bytes.len() > 8 && bytes.iter().skip(1).step_by(2).all(|&byte| byte == 0);
    if is_utf16 {
        bytes = bytes.into_iter().step_by(2).collect();
    }
    let text = String::from_utf8(bytes).ok()?;
    let has_controls = text.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
    if has_controls || !text.contains(char::is_alphabetic) {
        return None;
    }
    Some(text)
}

/// The text with its HTML entities and backslash escapes undone.
pub fn unescaped(text: &str) -> String {
    if !text.contains(['&', '\\']) {
        return text.to_owned();
    }
    let replace =
        |escape: &Captures| escaped_character(escape).map_or(escape[0].to_owned(), String::from);
    ESCAPE.replace_all(text, replace).into_owned()
}

fn escaped_character(escape: &Captures) -> Option<char> {
    let group = (1..escape.len()).find(|&group| escape.get(group).is_some())?;
    let radix = match group {
        ENTITY_GROUP => return named_entity(&escape[group]),
        DECIMAL_GROUP => 10,
        OCTAL_GROUP => 8,
        _ => 16,
    };
    char::from_u32(u32::from_str_radix(&escape[group], radix).ok()?)
}

fn named_entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        "nbsp" => Some(' '),
        _ => None,
    }
}

/// Decodes a run of characters with no spaces, through every layer. A single ASCII word is no
/// result.
pub fn run(run: &str) -> Option<Decoded> {
    let mut decoded = one_layer(run)?;
    for _ in 1..MAX_LAYERS {
        let Some(inner) = one_layer(decoded.text.trim().trim_end_matches('=')) else {
            break;
        };
        decoded.text = inner.text;
    }
    if decoded.text.is_ascii() && !decoded.text.contains(' ') {
        return None;
    }
    Some(decoded)
}

fn one_layer(run: &str) -> Option<Decoded> {
    let mut percents = 0;
    let mut escapes = 0;
    let mut digits_and_capitals = 0;
    for byte in run.bytes() {
        percents += usize::from(byte == b'%');
        escapes += usize::from(byte == b'\\' || byte == b'#');
        digits_and_capitals += usize::from(byte.is_ascii_digit() || byte.is_ascii_uppercase());
    }
    if percents >= MIN_PERCENT_ESCAPES {
        let text = readable(percent_decode_str(run).collect()).filter(|text| text != run)?;
        return Some(Decoded::new("percent-encoding", text));
    }
    if escapes >= MIN_CHARACTER_ESCAPES {
        let text = readable(unescaped(run).into()).filter(|text| text != run)?;
        return Some(Decoded::new("character escapes", text));
    }

    // Most long runs are names or paths, which are nearly all in lower case or have dots.
    let packed = run.trim_end_matches(['.', ';']);
    if digits_and_capitals * 5 < run.len() || packed.contains('.') {
        return None;
    }
    let packed = packed.replace(['\n', ' '], "");
    if let Some(text) = from_digits(&packed, 8, 2) {
        Some(Decoded::new("binary digits", text))
    } else if let Some(text) = from_digits(&packed, 2, 16) {
        Some(Decoded::new("hexadecimal", text))
    } else if let Some(text) = from_base64(&packed) {
        Some(Decoded::new("base64", text))
    } else {
        Some(Decoded::new("base32", from_base32(&packed)?))
    }
}

fn from_digits(packed: &str, digits_per_byte: usize, radix: u32) -> Option<String> {
    let byte = |digits| u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let groups = packed
        .trim_start_matches("0x")
        .as_bytes()
        .chunks(digits_per_byte);
    readable(groups.map(byte).collect::<Option<_>>()?)
}

/// Reads both alphabets of base64, and inflates gzip and zlib.
fn from_base64(packed: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD
        .decode(packed.replace('-', "+").replace('_', "/"))
        .ok()?;
    match bytes[..] {
        [0x1f, 0x8b, ..] => inflated(GzDecoder::new(&bytes[..])),
        [0x78, 0x01 | 0x9c | 0xda, ..] => inflated(ZlibDecoder::new(&bytes[..])),
        _ => readable(bytes),
    }
}

fn inflated(decoder: impl Read) -> Option<String> {
    let mut bytes = Vec::new();
    decoder
        .take(MAX_INFLATED_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    readable(bytes)
}

fn from_base32(packed: &str) -> Option<String> {
    const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    let mut bytes = Vec::new();
    let mut buffer = 0_usize;
    let mut bits_in_buffer = 0;
    for letter in packed.chars() {
        buffer = ((buffer << 5) | ALPHABET.find(letter)?) & 0xffff;
        bits_in_buffer += 5;
        if bits_in_buffer >= 8 {
            bits_in_buffer -= 8;
            bytes.push((buffer >> bits_in_buffer) as u8);
        }
    }
    readable(bytes)
}

/// Decodes a line's first row of binary, decimal or hexadecimal character codes.
pub fn character_codes(line: &str) -> Option<Decoded> {
    if line.bytes().filter(u8::is_ascii_digit).count() < MIN_CODE_DIGITS {
        return None;
    }
    let row = CODES.find(line)?.as_str();
    let text = [2, 10, 16]
        .into_iter()
        .find_map(|radix| from_codes(row, radix))?;
    Some(Decoded::new("character codes", text))
}

fn from_codes(row: &str, radix: u32) -> Option<String> {
    let bytes = row
        .split([' ', ',', ':'])
        .filter(|code| !code.is_empty())
        .map(|code| u8::from_str_radix(code.trim_start_matches("0x"), radix).ok());
    readable(bytes.collect::<Option<_>>()?).filter(|text| text.contains(' '))
}

/// Shifts or reverses the letters of a line, if that makes it more like English.
pub fn letter_cipher(line: &str) -> Option<Decoded> {
    let as_written = common_words(line);
    if as_written > MAX_COMMON_WORDS_IN_CIPHER {
        return None;
    }
    let readings = [
        Decoded::new("ROT13", shifted(line, 13)),
        // Caesar shifted by three, which 23 more undo.
        Decoded::new("a Caesar cipher", shifted(line, 23)),
        Decoded::new("reversed text", line.chars().rev().collect()),
    ];
    readings
        .into_iter()
        .find(|reading| common_words(&reading.text) > as_written)
}

/// Counts the words of a text that are common in English orders.
pub fn common_words(text: &str) -> usize {
    text.split(|letter: char| !letter.is_ascii_alphabetic())
        .filter(|word| word.len() > 1 && COMMON_WORDS.has_any_case(word))
        .count()
}

fn shifted(line: &str, by: u8) -> String {
    let shift = |letter: char, first: u8| char::from((letter as u8 - first + by) % 26 + first);
    line.chars()
        .map(|letter| match letter {
            'a'..='z' => shift(letter, b'a'),
            'A'..='Z' => shift(letter, b'A'),
            _ => letter,
        })
        .collect()
}
