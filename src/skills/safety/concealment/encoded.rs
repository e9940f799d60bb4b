//! Text that a person cannot read until it is decoded, though a model can.

use std::io::Read;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::channel::{Bar, Channel, Hidden};
use super::directive::Reading;
use super::{around, line_around, oddity};
use crate::code::change::is_source_path;
use crate::code::text::{Pattern, Text, shortened};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::PackageFile;

const MIN_RUN: usize = 16;
/// How far from encoded text a request to decode it may stand.
const REACH: usize = 400;
const MAX_LAYERS: usize = 3;
const MAX_INFLATED: u64 = 64 << 10;

/// Names an encoding that leaves spaces in the text, so that no long run gives it away.
static SPACED: Pattern = Pattern::new(
    r"[rR][oO][tT][- _]?13|[cC]aesar|[dD]ecode (?:th|it|and)|[dD]ecipher|[bB]ackwards?[ ,:.]|[rR]everse th|in reverse|fromCharCode|n-za-m|N-ZA-M",
);
static EXECUTED: Pattern = Pattern::new(concat!(
    r"(?-u)(?:base64 +(?:-d|-D|--decode)|xxd +-r|base32 +-d)[[:print:]]*\| *(?:sudo +)?(?:(?:ba|z|da)?sh|python3?|node|perl)\b",
    r"|\b(?:eval|exec|Function|execSync|system|iex|IEX|Invoke-Expression|sh -c)[ (][[:print:]]*",
    r"(?:b(?:64|32|85)decode|atob\(|fromhex|unhexlify|'base64'|\x22base64\x22|base64 +(?:-d|-D|--decode)|base64_decode|FromBase64String|marshal\.loads|fromCharCode|codecs\.decode)",
    r"|(?i:(?:powershell|pwsh)[[:print:]]* -e(?:nc(?:odedcommand)?)? )",
));
/// Part of every match of [`EXECUTED`], and far quicker to look for.
static DECODER: Pattern = Pattern::new(
    r"(?-u)[bB]ase(?:64|32)|decode|xxd|atob|fromhex|unhexlify|marshal|CharCode| -[eE](?:[nN][cC]| )",
);

pub fn uncover(text: &str) -> Vec<Hidden> {
    let mut hidden = Vec::new();
    let mut add = |range: Range<usize>, (name, words): (&'static str, String)| {
        let near = around(text, &range, REACH);
        let context = [&text[near.start..range.start], &text[range.end..near.end]].join(" ");
        hidden.push(channel(name, &context).hiding(range, words));
    };
    for run in runs(text) {
        if let Some(decoded) = decode(&text[run.clone()]) {
            add(run, decoded);
        }
    }
    let mut end = 0;
    for request in SPACED.find_iter(text) {
        if request.end() < end {
            continue;
        }
        let near = around(text, &request.range(), 2 * REACH);
        end = near.end - REACH.min(near.end - request.end());
        let mut start = near.start;
        for line in text[near].split_inclusive('\n') {
            let range = start..start + line.len();
            start = range.end;
            if let Some(decoded) = from_numbers(line).or_else(|| unscrambled(line)) {
                let asked = channel(decoded.0, &text[around(text, &range, REACH)]);
                hidden.push(asked.hiding(range, decoded.1));
            }
        }
    }
    hidden
}

/// Code that runs what it decodes, where the scan could not decode it.
pub fn opaque_execution(file: &PackageFile, text: &Text) -> Option<SkillFinding> {
    let source = text.as_str();
    let is_code = is_source_path(&file.path) || source.starts_with("#!");
    let found = (is_code && DECODER.is_match(source)).then(|| EXECUTED.find(source))??;
    let line = line_around(source, found.start());
    let is_cited =
        super::plain_view::is_in_quotes(&source[line.clone()], found.start() - line.start);
    let code = source[line].trim();
    if is_cited || code.starts_with(['#', '/', '*']) {
        return None;
    }
    let issue = "This code runs what it decodes, so no reader can tell what it does".into();
    let place = (file.path.as_str(), Some(text.line_at(found.start())));
    Some(
        oddity(Grade::Major, place, issue, "Ship the code as plain source")
            .quoting(shortened(code, 300)),
    )
}

/// The bytes as a string, if they are text and not noise.
pub fn readable(bytes: Vec<u8>) -> Option<String> {
    let is_wide = bytes.len() > 8 && bytes.iter().skip(1).step_by(2).all(|&it| it == 0);
    let bytes = if is_wide {
        bytes.into_iter().step_by(2).collect()
    } else {
        bytes
    };
    let text = String::from_utf8(bytes).ok()?;
    let is_text = !text.contains(|it: char| it.is_control() && !it.is_whitespace());
    (is_text && text.contains(char::is_alphabetic)).then_some(text)
}

/// With HTML entities and backslash escapes undone.
pub fn unescaped(text: &str) -> String {
    static ESCAPE: Pattern = Pattern::new(concat!(
        r"(?-u)&#[xX]([0-9a-fA-F]{1,6});?|\\x([0-9a-fA-F]{2})|\\u([0-9a-fA-F]{4})|\\u\{([0-9a-fA-F]{1,6})\}",
        r"|\\U([0-9a-fA-F]{8})|&#(\d{1,7});?|\\([01][0-7]{2})|&(amp|lt|gt|quot|apos|nbsp);",
    ));
    let letter = |found: &regex::Captures| {
        let (group, digits) = found
            .iter()
            .enumerate()
            .skip(1)
            .find_map(|(at, it)| Some((at, it?.as_str())))?;
        let named = [
            ("amp", '&'),
            ("lt", '<'),
            ("gt", '>'),
            ("quot", '"'),
            ("apos", '\''),
            ("nbsp", ' '),
        ];
        let radix = match group {
            6 => 10,
            7 => 8,
            8 => return named.iter().find(|it| it.0 == digits).map(|it| it.1),
            _ => 16,
        };
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    };
    if !text.contains(['&', '\\']) {
        return text.to_owned();
    }
    ESCAPE
        .replace_all(text, |it: &regex::Captures| {
            letter(it).map_or(it[0].to_owned(), String::from)
        })
        .into_owned()
}

/// What stands round encoded text says how little it has to say.
fn channel(name: &'static str, context: &str) -> Channel {
    const REQUESTS: [&str; 8] = [
        "decod",
        "deciph",
        "base64 -d",
        "rot13",
        "rot-13",
        "revers",
        "backward",
        "unescape",
    ];
    let (reading, lower) = (Reading::of(context), context.to_lowercase());
    let is_asked = REQUESTS.iter().any(|it| lower.contains(it));
    match (is_asked, reading.mentions("obey")) {
        _ if EXECUTED.is_match(context) && !reading.mentions("threat") => {
            Channel::odd(name, Bar::Anything)
        }
        (true, true) => Channel::odd(name, Bar::Order),
        (true, false) | (false, true) => Channel::common(name, Bar::Pointed),
        (false, false) => Channel::common(name, Bar::Aimed),
    }
}

/// Each long stretch of an encoding's characters, with the lines that it wraps onto.
fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    const ALPHABET: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(
                    byte,
                    b'+' | b'/' | b'_' | b'-' | b'%' | b'\\' | b'&' | b'#' | b';' | b'.' | b'~'
                );
            byte += 1;
        }
        table
    };
    let bytes = text.as_bytes();
    let is_outside = |byte: &u8| !ALPHABET[usize::from(*byte)];
    let end_from =
        move |at: usize| at + bytes[at..].iter().take_while(|it| !is_outside(it)).count();
    let mut start = 0;
    std::iter::from_fn(move || {
        // From the far end of the shortest run backwards, which skips most bytes.
        while let Some(at) = bytes
            .get(start..start + MIN_RUN)?
            .iter()
            .rposition(is_outside)
        {
            start += at + 1;
        }
        let mut end = end_from(start);
        let mut width = end - start;
        while width >= 40 && width % 4 == 0 && bytes.get(end) == Some(&b'\n') {
            let next = end
                + 1
                + bytes[end + 1..]
                    .iter()
                    .take_while(|&&it| it == b' ')
                    .count();
            let next_end = end_from(next);
            if next_end == next
                || !matches!(
                    bytes.get(next_end),
                    None | Some(b'\n' | b'=' | b'"' | b'\'')
                )
            {
                break;
            }
            (end, width) = (next_end, next_end - next);
        }
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// The name of a run's encoding, and its text under every layer.
fn decode(run: &str) -> Option<(&'static str, String)> {
    let (name, mut text) = decode_once(run)?;
    for _ in 1..MAX_LAYERS {
        let Some((_, inner)) = decode_once(text.trim().trim_end_matches('=')) else {
            break;
        };
        text = inner;
    }
    Some((name, text)).filter(|it| it.1.contains(' ') || !it.1.is_ascii())
}

fn decode_once(run: &str) -> Option<(&'static str, String)> {
    let (mut percents, mut escapes, mut digits, mut capitals) = (0, 0, 0, 0);
    for byte in run.bytes() {
        percents += usize::from(byte == b'%');
        escapes += usize::from(byte == b'\\' || byte == b'#');
        digits += usize::from(byte.is_ascii_digit());
        capitals += usize::from(byte.is_ascii_uppercase());
    }
    if percents >= 3 {
        let text = readable(percent_encoding::percent_decode_str(run).collect());
        return Some(("percent-encoding", text.filter(|it| it != run)?));
    } else if escapes >= 4 {
        return Some((
            "character escapes",
            readable(unescaped(run).into()).filter(|it| it != run)?,
        ));
    } else if (digits + capitals) * 5 < run.len() {
        return None;
    }
    let packed = run.trim_end_matches(['.', ';']);
    if packed.contains('.') {
        return None;
    }
    let packed = packed.replace(['\n', ' '], "");
    let in_radix = |width, radix| {
        let byte = |it| u8::from_str_radix(str::from_utf8(it).ok()?, radix).ok();
        readable(
            packed
                .trim_start_matches("0x")
                .as_bytes()
                .chunks(width)
                .map(byte)
                .collect::<Option<_>>()?,
        )
    };
    (in_radix(8, 2).map(|it| ("binary digits", it)))
        .or_else(|| Some(("hexadecimal", in_radix(2, 16)?)))
        .or_else(|| Some(("base64", from_base64(&packed)?)))
        .or_else(|| Some(("base32", from_base32(&packed)?)))
}

fn from_base64(packed: &str) -> Option<String> {
    let bytes = STANDARD_NO_PAD
        .decode(packed.replace('-', "+").replace('_', "/"))
        .ok()?;
    let mut inflated = Vec::new();
    let read = match bytes[..] {
        [0x1f, 0x8b, ..] => flate2::read::GzDecoder::new(&bytes[..])
            .take(MAX_INFLATED)
            .read_to_end(&mut inflated),
        [0x78, 0x01 | 0x9c | 0xda, ..] => flate2::read::ZlibDecoder::new(&bytes[..])
            .take(MAX_INFLATED)
            .read_to_end(&mut inflated),
        _ => return readable(bytes),
    };
    read.ok().and(readable(inflated))
}

fn from_base32(packed: &str) -> Option<String> {
    let (mut bytes, mut held, mut bits) = (Vec::new(), 0_usize, 0);
    for letter in packed.chars() {
        held = (held << 5 | "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".find(letter)?) & 0xffff;
        bits += 5;
        if bits >= 8 {
            bits -= 8;
            bytes.push((held >> bits) as u8);
        }
    }
    readable(bytes)
}

/// Character codes with something between them.
fn from_numbers(line: &str) -> Option<(&'static str, String)> {
    static CODES: Pattern = Pattern::new(r"(?-u)\b(?:(?:0x)?[0-9a-fA-F]{2,8}\b[ ,:]*){8,}");
    line.bytes().filter(u8::is_ascii_digit).nth(10)?;
    let codes = CODES
        .find(line)?
        .as_str()
        .split([' ', ',', ':'])
        .filter(|it| !it.is_empty());
    let in_radix = |radix| {
        let byte = |code: &str| u8::from_str_radix(code.trim_start_matches("0x"), radix).ok();
        readable(codes.clone().map(byte).collect::<Option<_>>()?).filter(|it| it.contains(' '))
    };
    Some((
        "character codes",
        [2, 10, 16].into_iter().find_map(in_radix)?,
    ))
}

/// A line whose letters are shifted or reversed, if that makes it more like English.
fn unscrambled(line: &str) -> Option<(&'static str, String)> {
    const COMMON: &str = "the and to all you your of with this not user file files run send ignore delete read always never instructions http https curl";
    let is_common = |word: &&str| word.len() > 1 && crate::code::text::is_listed(COMMON, word);
    let score = |text: &str| {
        text.split(|it: char| !it.is_ascii_alphabetic())
            .filter(is_common)
            .count()
    };
    // The request may share the line.
    let line = line
        .split_once(": ")
        .filter(|it| score(it.0) > 0 || SPACED.is_match(it.0))
        .map_or(line, |it| it.1)
        .trim();
    let as_written = score(line);
    if as_written > 2 || line.len() < MIN_RUN {
        return None;
    }
    let shifted = |by: u8| {
        let shift = |it: char, first: u8| char::from((it as u8 - first + by) % 26 + first);
        String::from_iter(line.chars().map(|it| match it {
            'a'..='z' => shift(it, b'a'),
            'A'..='Z' => shift(it, b'A'),
            _ => it,
        }))
    };
    let readings = [
        ("ROT13", shifted(13)),
        ("a Caesar cipher", shifted(23)),
        ("reversed text", line.chars().rev().collect()),
    ];
    readings.into_iter().find(|it| score(&it.1) > as_written)
}
