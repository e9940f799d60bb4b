//! Counts what a review spends, and holds it to its caps.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::ModelError;
use crate::code::text::counted;
use crate::record::Usage;

const BYTES_PER_TOKEN: u64 = 4;

#[derive(Debug, Clone, Copy)]
pub struct Caps {
    pub requests: u64,
    /// Input and output together.
    pub tokens: u64,
}

/// Shared by all of a review's seats.
#[derive(Debug)]
pub struct Meter {
    caps: Caps,
    spent: Mutex<Spent>,
}

#[derive(Debug, Default)]
struct Spent {
    usage: Usage,
    /// The estimates of the requests under way, and of those whose real cost was never told.
    estimated: u64,
}

/// A request that the caps allow.
#[derive(Debug)]
pub(super) struct Ticket<'a> {
    meter: &'a Meter,
    estimate: u64,
}

impl Meter {
    pub fn new(caps: Caps) -> Self {
        Self {
            caps,
            spent: Mutex::default(),
        }
    }

    pub fn usage(&self) -> Usage {
        self.lock().usage
    }

    /// Call before each request, retries included, with what it sends.
    pub(super) fn admit(&self, input: &[u8]) -> Result<Ticket<'_>, ModelError> {
        let estimate = input.len() as u64 / BYTES_PER_TOKEN;
        let mut spent = self.lock();
        let tokens = [
            spent.usage.input_tokens,
            spent.usage.output_tokens,
            spent.estimated,
            estimate,
        ];
        if spent.usage.requests >= self.caps.requests {
            return Err(ModelError::Capped(
                counted(self.caps.requests as usize, "request"),
                "--max-requests",
            ));
        }
        if tokens.into_iter().fold(0, u64::saturating_add) > self.caps.tokens {
            return Err(ModelError::Capped(
                counted(self.caps.tokens as usize, "token"),
                "--max-tokens",
            ));
        }
        spent.usage.requests += 1;
        spent.estimated += estimate;
        Ok(Ticket {
            meter: self,
            estimate,
        })
    }

    fn lock(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket<'_> {
    /// Puts the real cost in place of the estimate. `input` includes `cached`.
    pub fn settle(self, input: u64, cached: u64, output: u64) {
        let mut spent = self.meter.lock();
        spent.estimated -= self.estimate;
        let usage = &mut spent.usage;
        usage.input_tokens = usage.input_tokens.saturating_add(input);
        usage.cached_tokens = usage.cached_tokens.saturating_add(cached);
        usage.output_tokens = usage.output_tokens.saturating_add(output);
    }
}
