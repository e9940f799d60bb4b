//! Counts what a review spends.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::report::Usage;

/// Shared by all of a review's seats.
#[derive(Debug, Default)]
pub struct Meter(Mutex<Usage>);

impl Meter {
    pub fn usage(&self) -> Usage {
        *self.lock()
    }

    /// Call before each request, retries included.
    pub(super) fn count_request(&self) {
        self.lock().requests += 1;
    }

    pub(super) fn count_tokens(&self, input: u64, output: u64) {
        let mut usage = self.lock();
        usage.input_tokens = usage.input_tokens.saturating_add(input);
        usage.output_tokens = usage.output_tokens.saturating_add(output);
    }

    fn lock(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
