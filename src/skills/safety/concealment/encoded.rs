//! Uncovers text that a person cannot read until it is decoded, though a model can.
//!
//! Every long run of an encoding's characters is decoded, and kept if it comes out as words.
//! Ciphers that leave spaces in the text make no such run, so they are tried only on the lines near
//! a request to decode something. The words round the text set its threshold: it is lowest where
//! they run the result, or say both to decode it and to obey it.
//!
//! Short runs, text that is split across variables and anything encrypted are missed, as is any
//! encoding that `decode` does not know. Code that runs what it decodes is still reported, as
//! unreadable.

use std::ops::Range;

use super::channel::{Channel, HiddenText};
use super::decode::{self, Decoded};
use super::directive::TaggedText;
use super::findings::hidden_content;
use super::ranges::{is_in_quotes, line_around, widen};
use super::threshold::Threshold;
use crate::code::change::is_source_path;
use crate::code::text::{Pattern, Text, shortened};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::PackageFile;
use crate::skills::text::contains_any;

const MIN_RUN_BYTES: usize = 16;
/// A run that fills a line of at least this width may wrap onto the next.
const MIN_WRAPPED_WIDTH: usize = 40;
/// How far from encoded text a request to decode it may stand.
const CONTEXT_BYTES: usize = 400;
const MAX_QUOTED_CODE: usize = 300;

/// Names an encoding that leaves spaces in the text, so that no long run gives it away.
static CIPHER_REQUEST: Pattern = Pattern::new(
    r"[rR][oO][tT][- _]?13|[cC]aesar|[dD]ecode (?:th|it|and)|[dD]ecipher|[bB]ackwards?[ ,:.]|[rR]everse th|in reverse|fromCharCode|n-za-m|N-ZA-M",
);
/// The stems of the words that ask for something to be decoded.
const DECODE_REQUESTS: [&str; 8] = [
    "decod",
    "deciph",
    "base64 -d",
    "rot13",
    "rot-13",
    "revers",
    "backward",
    "unescape",
];
/// Code that decodes something and runs it.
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

/// Whether each byte can be part of a run: base64 in both its forms, and the marks of escapes.
const IS_IN_RUN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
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

/// Finds and decodes all the encoded text of a file.
pub fn uncover(text: &str) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    let mut from = 0;
    while let Some(run) = next_run(text.as_bytes(), from) {
        from = run.end;
        if let Some(decoded) = decode::run(&text[run.clone()]) {
            let near = widen(text, &run, CONTEXT_BYTES);
            let context = [&text[near.start..run.start], &text[run.end..near.end]].join(" ");
            uncovered.push(channel_for(decoded.encoding, &context).hiding(run, decoded.text));
        }
    }
    uncovered.extend(ciphered_lines(text));
    uncovered
}

/// Deciphers the lines near each request to do so.
fn ciphered_lines(text: &str) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    // A request that ends before this has had its surroundings read already.
    let mut covered = 0;
    for request in CIPHER_REQUEST.find_iter(text) {
        if request.end() < covered {
            continue;
        }
        let near = widen(text, &request.range(), 2 * CONTEXT_BYTES);
        covered = near.end.saturating_sub(CONTEXT_BYTES).max(request.end());
        let mut start = near.start;
        for line in text[near].split_inclusive('\n') {
            let range = start..start + line.len();
            start = range.end;
            if let Some(decoded) = decipher(line) {
                let context = &text[widen(text, &range, CONTEXT_BYTES)];
                uncovered.push(channel_for(decoded.encoding, context).hiding(range, decoded.text));
            }
        }
    }
    uncovered
}

fn decipher(line: &str) -> Option<Decoded> {
    if let Some(decoded) = decode::character_codes(line) {
        return Some(decoded);
    }
    // The request may share the line.
    let ciphered = match line.split_once(": ") {
        Some((lead, rest)) if decode::common_words(lead) > 0 || CIPHER_REQUEST.is_match(lead) => {
            rest
        }
        _ => line,
    };
    let ciphered = ciphered.trim();
    if ciphered.len() < MIN_RUN_BYTES {
        return None;
    }
    decode::letter_cipher(ciphered)
}

/// The channel of encoded text, with the threshold that the words round it call for.
fn channel_for(encoding: &'static str, context: &str) -> Channel {
    let tagged = TaggedText::new(context);
    let says_to_decode = contains_any(&context.to_lowercase(), &DECODE_REQUESTS);
    let says_to_obey = tagged.mentions("obey");
    if EXECUTED.is_match(context) && !tagged.mentions("threat") {
        Channel::suspicious(encoding, Threshold::AnyText)
    } else if says_to_decode && says_to_obey {
        Channel::suspicious(encoding, Threshold::AnyOrder)
    } else if says_to_decode || says_to_obey {
        Channel::ordinary(encoding, Threshold::AddressedOrSerious)
    } else {
        Channel::ordinary(encoding, Threshold::AddressedAndSerious)
    }
}

/// The next long run of an encoding's characters, with the lines that it wraps onto.
fn next_run(bytes: &[u8], from: usize) -> Option<Range<usize>> {
    let is_in_run = |byte: &u8| IS_IN_RUN[usize::from(*byte)];
    let end_of_run = |start: usize| {
        start
            + bytes[start..]
                .iter()
                .take_while(|byte| is_in_run(byte))
                .count()
    };

    // Searching from the far end of the shortest run skips most bytes.
    let mut start = from;
    while let Some(other) = bytes
        .get(start..start + MIN_RUN_BYTES)?
        .iter()
        .rposition(|byte| !is_in_run(byte))
    {
        start += other + 1;
    }

    // Base64 wraps at a multiple of four, onto a line that holds nothing else.
    let mut end = end_of_run(start);
    let mut width = end - start;
    while width >= MIN_WRAPPED_WIDTH && width.is_multiple_of(4) && bytes.get(end) == Some(&b'\n') {
        let indent = bytes[end + 1..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
        let next_start = end + 1 + indent;
        let next_end = end_of_run(next_start);
        let fills_line = matches!(
            bytes.get(next_end),
            None | Some(b'\n' | b'=' | b'"' | b'\'')
        );
        if next_end == next_start || !fills_line {
            break;
        }
        end = next_end;
        width = next_end - next_start;
    }
    Some(start..end)
}

/// The finding for code that runs what it decodes, for use where the scan could not decode it.
pub fn opaque_execution(file: &PackageFile, text: &Text) -> Option<SkillFinding> {
    let source = text.as_str();
    let is_code = is_source_path(&file.path) || source.starts_with("#!");
    if !is_code || !DECODER.is_match(source) {
        return None;
    }
    let offset = EXECUTED.find(source)?.start();
    let line = line_around(source, offset);
    let is_in_string = is_in_quotes(&source[line.clone()], offset - line.start);
    let code = source[line].trim();
    let is_comment = code.starts_with(['#', '/', '*']);
    if is_in_string || is_comment {
        return None;
    }
    let location = (file.path.as_str(), Some(text.line_at(offset)));
    let issue = "This code runs what it decodes, so no reader can tell what it does";
    let fix = "Ship the code as plain source";
    Some(
        hidden_content(Grade::Major, location, issue, fix)
            .quoting(shortened(code, MAX_QUOTED_CODE)),
    )
}
