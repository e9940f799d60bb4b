//! Values that no structure ties to a secret's name, but that look like nothing else.
//!
//! This rule runs after all the others. What it catches is masked and never reported.

use super::input::Input;
use super::judge::{Tie, judge};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{contains_any, first_bytes, first_line, last_bytes, last_two_lines};
use super::value;

/// A shorter word cannot be told from a name.
const MIN_WORD_BYTES: usize = 8;
/// Longer runs are data, such as an image or a certificate.
const MAX_WORD_BYTES: usize = 128;
/// Encoded data is wrapped into lines of at least this length.
const MIN_WRAPPED_BYTES: usize = 60;
/// The most white space and comment marks between two lines of wrapped data.
const MAX_MARGIN_BYTES: usize = 40;
/// Words that suggest a login.
const CUES: &str = "pass assword pwd secret token key cred auth login logon user admin root \
    account access connect ftp wifi cookie community jwt hmac sign crypt";

/// Every word of the text that is a random token or a strong password.
pub fn anywhere(input: Input) -> Vec<Secret> {
    let bytes = input.text.as_bytes();
    let mut secrets = Vec::new();
    // The short last line of wrapped data is data too, so remember where the last full one ended.
    let mut end_of_wrapped_line = None;
    let mut start = 0;
    while start < bytes.len() {
        // The `n` of `\n` belongs to the escape.
        if start > 0 && bytes[start - 1] == b'\\' && b"nrt".contains(&bytes[start]) {
            start += 1;
        }
        // Most words are short. Looking back from where a long one would end passes over several.
        let shortest = bytes.get(start..start + MIN_WORD_BYTES).unwrap_or_default();
        if let Some(gap) = shortest.iter().rposition(|&byte| !is_in_word(byte)) {
            start += gap + 1;
            continue;
        }
        let mut end = start + shortest.len();
        while end < bytes.len() && is_in_word(bytes[end]) {
            end += 1;
        }
        if end - start >= MIN_WORD_BYTES {
            let word = &input.text[start..end];
            let is_wrapped = end_of_wrapped_line.is_some_and(|previous_end| {
                start - previous_end < MAX_MARGIN_BYTES
                    && is_margin(&input.text[previous_end..start])
            });
            if word.len() >= MIN_WRAPPED_BYTES && is_margin(input.line_before(word)) {
                end_of_wrapped_line = Some(end);
            } else if !is_wrapped
                && word.len() <= MAX_WORD_BYTES
                && let Some(secret) = judge_word(input, word.trim_end_matches('.'))
            {
                secrets.push(secret);
            }
        }
        start = end + 1;
    }
    secrets
}

/// Whether there is only white space and the marks of a comment.
fn is_margin(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_whitespace() || b"#*/".contains(&byte))
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9')
        || matches!(
            byte,
            b'_' | b'-' | b'+' | b'/' | b'.' | b'!' | b'@' | b'#' | b'$' | b'%'
        )
}

/// The secret that a word is, going by its looks and by the words around it.
fn judge_word(input: Input, word: &str) -> Option<Secret> {
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digit && (word.len() < 20 || word.contains(['_', '.'])) {
        return None;
    }
    let name = if value::is_scrambled(word) {
        NameKind::Secret
    } else {
        NameKind::Password
    };
    let secret = judge(input, word, name, Tie::Near)?;
    let is_masked = input.syntax.holds_secrets()
        || (!is_something_else(input, word) && (needs_no_cue(word) || has_cue(input, word)));
    if is_masked { Some(secret) } else { None }
}

/// Whether a word that could be a secret is more likely an id, a name or something to review.
fn is_something_else(input: Input, word: &str) -> bool {
    if value::is_uuid(word) {
        return !contains_any(input.line_before(word), "token key secret pass");
    }
    // `FK_707b033c2d0653f75` is too short for a key, and `CopyFiles@2` has a version.
    let digits = word.rsplit('_').next().unwrap_or(word);
    let is_id = digits.len() < 32 && value::is_hex(digits);
    let has_version = word
        .rsplit_once('@')
        .is_some_and(|(_, version)| version.len() <= 2);
    let is_name = word.len() < 24 && value::is_scrambled(word) && value::has_long_word(word);
    is_id
        || has_version
        || is_name
        || word.starts_with("pk_")
        || last_bytes(input.before(word), 50).contains("BEGIN PUBLIC KEY-----")
        || value::decoded_text(word).is_some()
}

/// Whether a word is masked even with no talk of a login near it. Hexadecimal is usually a hash,
/// a word with a year a product, and `Bug#682` a ticket.
fn needs_no_cue(word: &str) -> bool {
    let has_both_cases = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    if !has_both_cases || value::is_example(word) {
        return false;
    }
    if !value::is_scrambled(word) {
        let is_ticket = word
            .rsplit_once('#')
            .is_some_and(|(_, rest)| rest.parse::<u32>().is_ok());
        return value::cannot_be_code(word) && !is_ticket && !word.contains('.');
    }
    let is_long =
        word.len() >= 20 || (value::class_count(word) == 3 && !word.contains(['_', '-', '/']));
    is_long && !value::is_hex(word.trim_start_matches("0x"))
}

/// Whether its line, or the end of the one above, speaks of a login.
fn has_cue(input: Input, word: &str) -> bool {
    const BYTES_BEFORE: usize = 100;
    const BYTES_AFTER: usize = 40;
    let before = last_two_lines(last_bytes(input.before(word), BYTES_BEFORE));
    let after = first_line(first_bytes(input.after(word), BYTES_AFTER));
    contains_any(before, CUES) || contains_any(after, CUES)
}
