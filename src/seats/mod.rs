//! A seat is one read-only job for a model: a prompt in, one JSON reply out. This folder says what
//! is asked and what counts as an answer; `pipeline` does the asking.

mod extract;
mod fields;
mod review;

pub use review::{ReviewReply, requote_seat, review_seat};

use serde::de::DeserializeOwned;

/// A prompt, and who it is for.
#[derive(Debug, Clone)]
pub struct Seat {
    /// Unique within a review.
    pub name: String,
    pub instructions: String,
    pub material: String,
}

/// What a role's reply must be.
pub trait Reply: DeserializeOwned {
    /// The value of `PROOFMARK_SEAT_ROLE`.
    const ROLE: &'static str;
    /// The required keys, by which the reply is told from other JSON in the message.
    const KEYS: &'static [&'static str];

    /// Finds the reply in a message tolerantly, and validates it strictly. The error is worded for
    /// the model to act on.
    fn parse(message: &str) -> Result<Self, String> {
        serde_json::from_str(extract::object(message, Self::KEYS)?)
            .map_err(|error| error.to_string())
    }
}
