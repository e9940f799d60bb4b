//! Stretches of ciphertext and public keys. They look as random as secrets, and are meant to be
//! committed.

use std::ops::Range;

use super::input::Input;
use super::slices::{
    MAX_GAP_BYTES, first_line, indent, prefix_while, skip, skip_white_space, word_until,
};

/// What stands before such a stretch: sops and Jasypt, Spring Cloud, Ansible, Travis and Pulumi,
/// dotenvx, Vault, ejson, Sealed Secrets, and PEM armour.
pub const KEYWORDS: [&str; 10] = [
    "enc[",
    "enc(",
    "{cipher}",
    "$ansible_vault",
    "secure",
    "encrypted:",
    "vault:v",
    "ej[1:",
    "encrypteddata",
    "-----begin ",
];

/// The longest header line before a stretch, such as `-----BEGIN CERTIFICATE-----`.
const MAX_HEADER_BYTES: usize = 80;
/// A shorter line of encoded data is the last of its stretch.
const MIN_WRAPPED_BYTES: usize = 40;

/// The stretch that `keyword` introduces. It may be empty.
pub fn after(input: Input, keyword: &str) -> Range<usize> {
    let rest = input.after(keyword);
    let stretch = match keyword.to_ascii_lowercase().as_str() {
        "enc[" | "ej[1:" => word_until(rest, usize::MAX, b"]"),
        "encrypteddata" => block_under(input, keyword),
        "-----begin " if first_line(rest).contains("PRIVATE") => &rest[..0],
        "-----begin " | "$ansible_vault" => {
            let header = prefix_while(rest, MAX_HEADER_BYTES, |byte| !b"\n\\\"".contains(&byte));
            encoded(input.after(header))
        }
        "secure" => match skip(rest, 1, b"\"'").strip_prefix(':') {
            Some(value) => encoded(value),
            None => &rest[..0],
        },
        "enc(" if keyword != "ENC(" => &rest[..0],
        _ => encoded(rest),
    };
    input.range_of(stretch)
}

/// The base64 or hexadecimal that `text` begins with, over as many lines as it is wrapped into.
fn encoded(text: &str) -> &str {
    let text = skip(text, MAX_GAP_BYTES, b" \t\n\"'|>-");
    let is_encoded = |byte: u8| byte.is_ascii_alphanumeric() || b"+/:_-".contains(&byte);
    let mut rest = text;
    loop {
        let line = prefix_while(rest, usize::MAX, is_encoded);
        rest = &rest[line.len()..];
        let next_line = skip_white_space(rest);
        if line.len() < MIN_WRAPPED_BYTES || next_line.len() == rest.len() {
            return &text[..text.len() - rest.len()];
        }
        rest = next_line;
    }
}

/// The lines that are indented under `key`.
fn block_under<'a>(input: Input<'a>, key: &str) -> &'a str {
    let column = indent(input.line_of(key));
    let rest = input.after(key);
    if !skip(rest, 1, b"\"").starts_with(':') {
        return &rest[..0];
    }
    let lines = input.lines_below(key);
    match lines
        .take_while(|line| line.is_empty() || indent(line) > column)
        .last()
    {
        Some(last) => &input.text[input.range_of(key).end..input.range_of(last).end],
        None => &rest[..0],
    }
}
