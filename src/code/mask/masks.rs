//! Writes masks such as `[masked:password]`, and recognises them in text that is already masked.

use std::ops::Range;

use super::secret::{MASK_OPENING, Secret};
use super::slices::prefix_while;
use super::{address, formats, key_block};
use crate::code::text::WordList;

/// Whether a mask stands in `text` where a secret was.
pub fn holds_mask(text: &str) -> bool {
    masks_in(text).next().is_some()
}

/// The length of the mask that `text` begins with. Only our own kinds count, so that a secret
/// cannot hide by being written as a mask.
pub fn mask_length(text: &str) -> Option<usize> {
    const MAX_KIND_BYTES: usize = 40;
    let rest = text.strip_prefix(MASK_OPENING)?;
    let kind = prefix_while(rest, MAX_KIND_BYTES, |byte| byte != b']');
    if !is_known_kind(kind) || !rest[kind.len()..].starts_with(']') {
        return None;
    }
    Some(MASK_OPENING.len() + kind.len() + "]".len())
}

/// Drops the secrets that lie within a mask, as a learnt value may.
pub fn outside_masks(text: &str, mut secrets: Vec<Secret>) -> Vec<Secret> {
    if secrets.is_empty() {
        return secrets;
    }
    let masks: Vec<Range<usize>> = masks_in(text).collect();
    secrets.retain(|Secret { range, .. }| {
        let next = masks.partition_point(|mask| mask.end < range.end);
        masks.get(next).is_none_or(|mask| mask.start > range.start)
    });
    secrets
}

/// The text with a mask in place of each secret. The secrets must be sorted and disjoint.
pub fn with_masks(text: &str, secrets: &[Secret]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Secret { range, kind, .. } in secrets {
        masked.extend([&text[copied..range.start], MASK_OPENING, kind, "]"]);
        copied = range.end;
    }
    masked + &text[copied..]
}

fn masks_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let openings = text.match_indices(MASK_OPENING);
    openings.filter_map(|(at, _)| Some(at..at + mask_length(&text[at..])?))
}

fn is_known_kind(kind: &str) -> bool {
    const GENERAL_KINDS: WordList = WordList("password token secret value comment");
    GENERAL_KINDS.has_any_case(kind)
        || [
            address::HEADER_KIND,
            address::TELEGRAM_KIND,
            key_block::KIND,
        ]
        .contains(&kind)
        || formats::FORMATS.iter().any(|format| format.kind == kind)
}
