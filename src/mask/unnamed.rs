//! Values that no structure ties to a secret's name, but that look like nothing else.
//!
//! This is the net under the other rules. What it catches is masked and never reported.

use super::input::{Input, Syntax, first_bytes, first_line, has_any, last_bytes};
use super::judge::{Tie, judge};
use super::name::Name;
use super::{Secret, value};

/// Longer runs are data, such as an image or a certificate.
const LONGEST: usize = 128;
/// Encoded data is wrapped into lines of at least this length.
const WRAPPED_LINE: usize = 60;
/// Words that suggest a login.
const CUES: &str = "pass pwd secret token key cred auth login logon user admin root account \
    connect ftp community jwt hmac sign crypt";

/// Every word of the text that is a random token or a strong password.
pub fn anywhere(input: Input) -> Vec<Secret> {
    let bytes = input.text.as_bytes();
    let mut secrets = Vec::new();
    let mut end_of_wrapped_line = None;
    let mut start = 0;
    while start < bytes.len() {
        // The `n` of `\n` belongs to the escape.
        if start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]) {
            start += 1;
        }
        let mut end = start;
        while end < bytes.len() && is_in_word(bytes[end]) {
            end += 1;
        }
        if end - start >= 8 {
            let word = &input.text[start..end];
            let is_wrapped = end_of_wrapped_line.is_some_and(|previous_end| {
                start - previous_end < 40 && input.text[previous_end..start].trim().is_empty()
            });
            if word.len() >= WRAPPED_LINE && input.line_before(word).trim().is_empty() {
                end_of_wrapped_line = Some(end);
            } else if !is_wrapped && word.len() <= LONGEST {
                secrets.extend(judge_word(input, word.trim_end_matches('.')));
            }
        }
        start = end + 1;
    }
    secrets
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9')
        || matches!(byte, b'_' | b'-' | b'+' | b'/' | b'.' | b'!' | b'@' | b'#' | b'$' | b'%')
}

fn judge_word(input: Input, word: &str) -> Option<Secret> {
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digit && (word.len() < 24 || word.contains(['_', '.'])) {
        return None;
    }
    let name = if value::is_scrambled(word) { Name::Secret } else { Name::Password };
    let secret = judge(input, word, name, Tie::Near)?;
    // Encoded text may be something to review, and a publishable key is meant to be seen.
    let is_harmless = value::decoded_text(word).is_some() || word.starts_with("pk_") || is_id(word);
    let is_masked = input.syntax == Syntax::Secrets
        || (!is_harmless && (needs_no_cue(word) || has_cue(input, word)));
    if is_masked { Some(secret) } else { None }
}

/// Hexadecimal that is too short for a key, perhaps after a prefix: `FK_707b033c2d0653f75`.
fn is_id(word: &str) -> bool {
    let digits = word.rsplit('_').next().unwrap_or(word);
    digits.len() < 32 && value::is_hex(digits)
}

/// Hexadecimal is usually a hash, and a word with a year is usually a product.
fn needs_no_cue(word: &str) -> bool {
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_token = word.len() >= 20 && !value::is_hex(word.trim_start_matches("0x"));
    has_both_cases
        && !value::is_example(word)
        && (value::cannot_be_code(word) || (is_token && value::is_scrambled(word)))
}

/// Whether its line, or the end of the one above, speaks of a login.
fn has_cue(input: Input, word: &str) -> bool {
    let before = last_bytes(input.before(word), 100);
    let two_lines = before.rmatch_indices('\n').nth(1).map_or(before, |(at, _)| &before[at..]);
    has_any(two_lines, CUES) || has_any(first_line(first_bytes(input.after(word), 40)), CUES)
}
