//! A secret that was found in a text.

use std::ops::Range;

use crate::code::finding::Confidence;

/// How the mask that replaces a secret begins. The secret's kind and `]` follow.
pub const MASK_OPENING: &str = "[masked:";

/// A secret's value in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// The bytes of the value only. For a private key, from the first line of its body to the last.
    pub range: Range<usize>,
    /// What it is, such as `GitHub token`.
    pub kind: &'static str,
    /// How sure a finding about it would be. `None` for a value worth masking but not reporting:
    /// an example, a test key, a weak password.
    pub confidence: Option<Confidence>,
}

impl Secret {
    /// The same secret, masked but not reported.
    pub(super) fn unreported(self) -> Self {
        Self {
            confidence: None,
            ..self
        }
    }
}

/// The [`Secret::confidence`] of a value that is reported only if it seems real.
pub fn reported_if(is_real: bool, confidence: Confidence) -> Option<Confidence> {
    if is_real { Some(confidence) } else { None }
}

/// Sorts secrets, and joins those that overlap under the kind of the surest, so that no part of
/// either is left.
pub fn disjoint(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.confidence > kept.confidence {
                kept.kind = next.kind;
                kept.confidence = next.confidence;
            }
        }
        overlaps
    });
    secrets
}
