//! Counts what a review spends, and holds it to its caps.
//!
//! A request's real cost is known only from its reply. Until then an estimate from its size counts
//! towards the cap, so that seats which run at once cannot all slip under it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::ModelError;
use super::token_counts::TokenCounts;
use crate::code::text::counted;
use crate::record::Usage;

const BYTES_PER_TOKEN: u64 = 4;

/// The most that one review may spend.
#[derive(Debug, Clone, Copy)]
pub struct Caps {
    pub requests: u64,
    /// The cap on input and output tokens together.
    pub tokens: u64,
}

/// The running total of a review's requests and tokens, which all of its seats share.
#[derive(Debug)]
pub struct Meter {
    caps: Caps,
    spent: Mutex<MeterTotals>,
}

/// What has been spent so far.
#[derive(Debug, Default)]
struct MeterTotals {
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
    /// A meter on which nothing is spent yet.
    pub fn new(caps: Caps) -> Self {
        Self {
            caps,
            spent: Mutex::default(),
        }
    }

    /// The requests made so far, and the tokens that back ends have reported.
    pub fn usage(&self) -> Usage {
        self.lock().usage
    }

    /// Counts a request that sends `input`, or fails if that would pass a cap. Call it before each
    /// request, retries included.
    pub(super) fn admit(&self, input: &[u8]) -> Result<Ticket<'_>, ModelError> {
        let estimate = input.len() as u64 / BYTES_PER_TOKEN;
        let mut spent = self.lock();
        if spent.usage.requests >= self.caps.requests {
            let cap = counted(self.caps.requests as usize, "request");
            return Err(ModelError::Capped(cap, "--max-requests"));
        }
        if spent.tokens().saturating_add(estimate) > self.caps.tokens {
            let cap = counted(self.caps.tokens as usize, "token");
            return Err(ModelError::Capped(cap, "--max-tokens"));
        }
        spent.usage.requests += 1;
        spent.estimated += estimate;
        Ok(Ticket {
            meter: self,
            estimate,
        })
    }

    fn lock(&self) -> MutexGuard<'_, MeterTotals> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl MeterTotals {
    /// All the tokens that count towards the cap, reported or estimated.
    fn tokens(&self) -> u64 {
        self.usage
            .input_tokens
            .saturating_add(self.usage.output_tokens)
            .saturating_add(self.estimated)
    }
}

impl Ticket<'_> {
    /// Puts the reported cost in place of the estimate. If nothing was reported, the estimate goes
    /// on counting towards the cap.
    pub fn charge(self, cost: TokenCounts) {
        if cost == TokenCounts::default() {
            return;
        }
        let mut spent = self.meter.lock();
        spent.estimated -= self.estimate;
        let usage = &mut spent.usage;
        usage.input_tokens = usage.input_tokens.saturating_add(cost.input);
        usage.cached_tokens = usage.cached_tokens.saturating_add(cost.cached);
        usage.output_tokens = usage.output_tokens.saturating_add(cost.output);
    }

    /// Takes back the estimate, for a request that was turned away and so cost nothing.
    pub fn refund(self) {
        self.meter.lock().estimated -= self.estimate;
    }
}
