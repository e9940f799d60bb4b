//! Where replies come from: a model, the store or an exchange folder.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::seats::seat::Seat;

/// A source of replies.
pub trait ReplySource: Sync {
    /// A valid, masked reply.
    fn answer(&self, seat: &Seat) -> Result<Value, SeatError>;

    /// How many seats may be under way at once.
    fn jobs(&self) -> usize {
        1
    }

    /// Whether a reply is awaited, without which no later stage can be worded.
    fn is_waiting(&self) -> bool {
        false
    }
}

/// Why a seat has no reply. The text is masked, and gives the cause and the next step.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SeatError {
    #[error("its reply is awaited")]
    Pending,
    /// A smaller prompt may do.
    #[error("{0}")]
    Overflow(String),
    #[error("{0}")]
    Failed(String),
}

/// The seat's reply, as its role's type.
pub fn ask<R: DeserializeOwned>(seating: &dyn ReplySource, seat: &Seat) -> Result<R, SeatError> {
    typed(&seating.answer(seat)?)
}

pub fn typed<R: DeserializeOwned>(reply: &Value) -> Result<R, SeatError> {
    R::deserialize(reply).map_err(|error| {
        SeatError::Failed(format!("its reply is invalid ({error}); try `--no-cache`"))
    })
}
