//! What a source of replies is, and what it works with.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::code::mask::Masker;
use crate::process::{Cancel, Progress};
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;

/// Something that answers seats.
pub trait ReplySource: Sync {
    /// The seat's reply: valid for its role, and masked.
    fn answer(&self, seat: &Seat) -> Result<Value, SeatError>;

    /// How many seats may be under way at once.
    fn jobs(&self) -> usize {
        1
    }

    /// Whether a reply is awaited. The prompts of a later stage cannot be worded without it.
    fn is_waiting(&self) -> bool {
        false
    }
}

/// Why a seat has no reply. The text is masked, and gives the cause and the next step.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SeatError {
    /// Its prompt goes to the exchange folder, and the run will wait for it.
    #[error("its reply is awaited")]
    Pending,
    /// The prompt is too long for the model. A smaller one may do.
    #[error("{0}")]
    Overflow(String),
    /// The model failed, or gave no valid reply.
    #[error("{0}")]
    Failed(String),
}

/// What the seats of one run may look at, and whom they report to.
pub struct SeatContext<'a> {
    pub masker: &'a Masker,
    /// The repository at the head, if there is one.
    pub toolbox: Option<Toolbox<'a>>,
    /// Names the whole tree, for the key of a reply whose look-ups cannot be seen.
    pub tree: String,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl<'a> SeatContext<'a> {
    /// The context of seats that have nothing but their prompts.
    pub fn without_repository(
        masker: &'a Masker,
        progress: &'a dyn Progress,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            masker,
            toolbox: None,
            tree: String::new(),
            progress,
            cancel,
        }
    }
}

/// Asks for a seat's reply, and reads it as its role's type.
pub fn ask<R: DeserializeOwned>(source: &dyn ReplySource, seat: &Seat) -> Result<R, SeatError> {
    typed(&source.answer(seat)?)
}

/// Reads a reply that was valid when it was given. Only a damaged store can make this fail.
pub(super) fn typed<R: DeserializeOwned>(reply: &Value) -> Result<R, SeatError> {
    R::deserialize(reply).map_err(|error| {
        SeatError::Failed(format!("its reply is invalid ({error}); try `--no-cache`"))
    })
}
