//! What a review may spend on its models, and how much a model can be given at once.

use std::num::NonZeroU64;
use std::time::Duration;

use super::layer::{ConfigLayer, strongest};
use super::models::Models;
use crate::model::Caps;

const DEFAULT_REQUESTS: u64 = 300;
const DEFAULT_TOKENS: u64 = 10_000_000;
const DEFAULT_SECONDS: u64 = 3600;
const DEFAULT_SEAT_SECONDS: u64 = 600;
const DEFAULT_REPLY_BYTES: u64 = 4 << 20;
const DEFAULT_JOBS: u64 = 4;
/// The window that is assumed when no model is named, as with an exchange folder.
const DEFAULT_WINDOW_TOKENS: u64 = 128_000;

// A setting above one of these is lowered to it.
const MAX_SECONDS: u64 = 7 * 24 * 3600;
const MAX_JOBS: u64 = 64;
const MAX_WINDOW_TOKENS: u64 = 1 << 24;

/// The bytes of code in a token, on the cautious side.
const BYTES_PER_TOKEN: u64 = 3;
/// However large the window, a seat that is given more than this reads it less well.
const MAX_PROMPT_TOKENS: u64 = 50_000;
/// The room in a prompt that is set aside for the instructions and the short lists.
const INSTRUCTION_BYTES: usize = 4000;
/// However small the window, a seat is given this much code.
const MIN_MATERIAL_BYTES: usize = 2000;

/// The limits on a run's use of its models.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// The most requests and tokens, for all seats together.
    pub caps: Caps,
    /// The time for all seats together.
    pub time: Duration,
    /// The time for one seat.
    pub seat_time: Duration,
    /// The size of the longest reply that is accepted.
    pub reply_bytes: u64,
    /// How many seats may be under way at once.
    pub jobs: usize,
    /// How many tokens the smallest of the models can hold.
    window: u64,
    /// Whether stored replies are reused. It is `false` under `--no-cache`.
    pub use_cache: bool,
}

impl Budget {
    /// The limits that the layers set, with defaults for the rest.
    pub(super) fn from_layers(layers: &[&ConfigLayer], models: Option<&Models>) -> Self {
        let number = |setting: fn(&ConfigLayer) -> Option<NonZeroU64>, default: u64| {
            strongest(layers, setting).map_or(default, NonZeroU64::get)
        };
        let seconds = number(|layer| layer.max_time, DEFAULT_SECONDS);
        let seat_seconds = number(|layer| layer.seat_timeout, DEFAULT_SEAT_SECONDS);
        let window = number(|layer| layer.context_window, smallest_window(models));
        Self {
            caps: Caps {
                requests: number(|layer| layer.max_requests, DEFAULT_REQUESTS),
                tokens: number(|layer| layer.max_tokens, DEFAULT_TOKENS),
            },
            time: Duration::from_secs(seconds.min(MAX_SECONDS)),
            seat_time: Duration::from_secs(seat_seconds.min(MAX_SECONDS)),
            reply_bytes: strongest(layers, |layer| layer.limits.reply_bytes)
                .unwrap_or(DEFAULT_REPLY_BYTES),
            jobs: number(|layer| layer.jobs, DEFAULT_JOBS).min(MAX_JOBS) as usize,
            window: window.min(MAX_WINDOW_TOKENS),
            use_cache: !strongest(layers, |layer| layer.no_cache).unwrap_or(false),
        }
    }

    /// The room for files in a prompt that starts with `shared_bytes`. A prompt takes three fifths
    /// of the window at most, and the rest is for look-ups and the reply.
    pub fn material_bytes(&self, shared_bytes: usize) -> usize {
        let prompt_bytes = bytes_for(self.window * 3 / 5);
        let room = prompt_bytes.saturating_sub(shared_bytes + INSTRUCTION_BYTES);
        room.max(MIN_MATERIAL_BYTES)
    }

    /// The room for the results of one seat's look-ups, which is a quarter of the window at most.
    pub fn lookup_bytes(&self) -> usize {
        bytes_for(self.window / 4)
    }
}

/// How many bytes of code a seat is given if it has room for this many tokens.
fn bytes_for(tokens: u64) -> usize {
    (tokens.min(MAX_PROMPT_TOKENS) * BYTES_PER_TOKEN) as usize
}

fn smallest_window(models: Option<&Models>) -> u64 {
    let Some(models) = models else {
        return DEFAULT_WINDOW_TOKENS;
    };
    let review = models.review.window();
    review
        .min(models.collect.window())
        .min(models.refute.window())
}
