//! What a request cost, as a back end tells it.

use std::iter::Sum;

use serde_json::Value;

use super::json::Lenient;
use super::meter::Ticket;

/// A count that was left out is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Tokens {
    /// Includes `cached`.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

impl Tokens {
    /// Anthropic alone leaves what it caches out of `input_tokens`.
    pub fn of_anthropic(usage: &Value) -> Self {
        let read = "cache_read_input_tokens";
        Self {
            input: usage.total(&["input_tokens", "cache_creation_input_tokens", read]),
            cached: usage[read].count(),
            output: usage["output_tokens"].count(),
        }
    }

    /// If nothing was told, the ticket's estimate goes on counting towards the cap.
    pub fn charge(self, ticket: Ticket) {
        if self != Self::default() {
            ticket.settle(self.input, self.cached, self.output);
        }
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            input: sum.input.saturating_add(more.input),
            cached: sum.cached.saturating_add(more.cached),
            output: sum.output.saturating_add(more.output),
        })
    }
}
