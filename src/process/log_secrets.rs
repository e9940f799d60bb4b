//! The secrets that are masked in the log.
//!
//! A process has one log, so it has one masker for it. Whatever learns secrets hands them over here.

use std::sync::{LazyLock, PoisonError, RwLock};

use crate::code::mask::Masker;

static LOG_MASKER: LazyLock<RwLock<Masker>> = LazyLock::new(RwLock::default);

/// Masks the secrets that `masker` knows in every later line of the log, if there is a log.
pub fn keep_out_of_log(masker: &Masker) {
    if tracing::dispatcher::has_been_set() {
        let mut log_masker = LOG_MASKER.write().unwrap_or_else(PoisonError::into_inner);
        log_masker.learn_from(masker);
    }
}

/// A line of the log, with its secrets masked.
pub fn masked_log_line(line: &str) -> String {
    let masker = LOG_MASKER.read().unwrap_or_else(PoisonError::into_inner);
    masker.mask(line).into_owned()
}
