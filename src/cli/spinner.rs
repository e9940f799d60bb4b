//! Progress on standard error: a spinner on a terminal, and a line for each seat elsewhere.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output;
use crate::code::text::printable;
use crate::process::Progress;

const TICK_INTERVAL: Duration = Duration::from_millis(100);

/// Shows what a run is doing, and clears itself when it is dropped.
pub(super) struct Spinner(ProgressBar);

impl Spinner {
    /// Starts spinning, if standard error is a terminal and there is no log on it.
    pub fn start() -> Self {
        // A spinner would draw over the log.
        if tracing::dispatcher::has_been_set() {
            return Self(ProgressBar::hidden());
        }
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        {
            bar.set_style(style);
            bar.enable_steady_tick(TICK_INTERVAL);
        }
        Self(bar)
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        tracing::debug!(target: "proofmark::stage", "done");
    }
}

impl Progress for Spinner {
    fn stage(&self, text: &str) {
        tracing::debug!(target: "proofmark::stage", "{text}");
        self.0.set_message(printable(text));
    }

    fn event(&self, text: &str) {
        if self.0.is_hidden() {
            output::log(&format!("proofmark: {}", printable(text)));
        } else {
            self.stage(text);
        }
    }
}
