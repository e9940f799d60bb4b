//! Recognises secrets and masks them: values only, never the code around them.
//!
//! A secret is known by its own form (`formats`, `key_block`) or by where it stands: after a name
//! (`assignment`, `below`, `setting`), in another field of a record (`record`, `manifest`, `table`), or
//! in an address, a command or a call. `scan` runs those rules, `judge` weighs what they find, and
//! `unnamed` catches what looks like a secret anywhere else. Nothing is parsed, so the rules also
//! work on a hunk, a commit message or a model's reply. A plain word that no name points to, and a
//! value that code puts together, are not recognised.

mod address;
mod assignment;
mod below;
mod call;
mod ciphertext;
mod command;
mod formats;
mod input;
mod judge;
mod key_block;
mod learning;
mod literal;
mod manifest;
mod masker;
mod name;
mod record;
mod scan;
mod setting;
mod table;
#[cfg(test)]
mod tests;
mod unnamed;
mod value;
mod withheld;

pub use self::key_block::KIND as PRIVATE_KEY;
pub use self::learning::SecretValues;
pub use self::masker::Masker;
pub use self::withheld::{Secrecy, defines_secrets, is_withheld};

use std::ops::Range;

use self::input::{Syntax, prefix_while};
use crate::code::finding::Confidence;
use crate::code::text::is_listed;

/// A secret's value in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// The value only. For a private key, from the first line of its body to the last.
    pub range: Range<usize>,
    /// What it is, such as `GitHub token`.
    pub kind: &'static str,
    /// `None` for a value worth masking but not reporting: an example, a test key, a weak password.
    pub confidence: Option<Confidence>,
}

impl Secret {
    /// The same secret, masked but not reported.
    fn quiet(self) -> Self {
        Self {
            confidence: None,
            ..self
        }
    }
}

/// The secrets in a file, or in a fragment of one, sorted and disjoint.
pub fn find_secrets(path: &str, text: &str) -> Vec<Secret> {
    let found = scan::scan(text, Syntax::of(path));
    let blocks = found
        .key_blocks
        .iter()
        .filter_map(key_block::KeyBlock::whole);
    disjoint(blocks.chain(found.values).collect())
}

/// Whether a mask stands in `text` where a secret was.
pub fn holds_mask(text: &str) -> bool {
    text.match_indices(MASK_OPENING)
        .any(|(at, _)| mask_length(&text[at..]).is_some())
}

/// Joins secrets that overlap, under the name of the surest, so that no part of either is left.
fn disjoint(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.confidence > kept.confidence {
                (kept.kind, kept.confidence) = (next.kind, next.confidence);
            }
        }
        overlaps
    });
    secrets
}

/// How every mask begins. The kind and `]` follow.
const MASK_OPENING: &str = "[masked:";

/// The length of the mask that `text` begins with.
fn mask_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(MASK_OPENING)?;
    let kind = prefix_while(rest, 40, |byte| byte != b']');
    let is_known = is_listed("password token secret value comment", kind)
        || [
            address::HEADER_KIND,
            address::TELEGRAM_KIND,
            key_block::KIND,
        ]
        .contains(&kind)
        || formats::FORMATS.iter().any(|format| format.kind == kind);
    let is_ours = is_known && rest[kind.len()..].starts_with(']');
    is_ours.then_some(MASK_OPENING.len() + kind.len() + 1)
}

/// Whether a word can begin at `offset`. An escape such as `\n` or `%3D` ends the word before it.
fn starts_word(text: &str, offset: usize) -> bool {
    match &text.as_bytes()[..offset] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'3', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
