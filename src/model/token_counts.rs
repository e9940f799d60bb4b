//! What a request cost, as a back end tells it.

use std::iter::Sum;

use serde_json::Value;

use super::json::LenientJson;

/// The tokens that one request used. A count that the back end left out is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct TokenCounts {
    /// All input tokens, with the cached ones.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

impl TokenCounts {
    /// Reads Anthropic's `usage` object. Anthropic alone leaves what it caches out of
    /// `input_tokens`.
    pub fn from_anthropic(usage: &Value) -> Self {
        let read = "cache_read_input_tokens";
        Self {
            input: usage.total(&["input_tokens", "cache_creation_input_tokens", read]),
            cached: usage[read].count(),
            output: usage["output_tokens"].count(),
        }
    }
}

impl Sum for TokenCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            input: sum.input.saturating_add(more.input),
            cached: sum.cached.saturating_add(more.cached),
            output: sum.output.saturating_add(more.output),
        })
    }
}
