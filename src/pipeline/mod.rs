//! What every job shares: getting seats answered, and carrying out what vetting asks for.
//!
//! The pipeline is a function of the change and the replies. Where a reply comes from, be it a
//! model, the store or an exchange folder, is behind [`Seating`].

mod dialogue;
mod exchange;
mod input;
mod live;
mod placing;
mod progress;
mod refutation;
mod sitting;
mod vetting;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use exchange::{Published, answer_prompt};
pub use input::{Since, input_name, read_bytes, read_document, read_text};
pub use live::Surroundings;
pub use progress::{Progress, Silent};
pub use refutation::Refutation;
pub use sitting::{Answerer, Mode, Sitting};
pub use vetting::{Cleared, Removal, Vetted, Vetting};

use crate::seats::Seat;

/// A source of replies.
pub trait Seating: Sync {
    /// A valid, masked reply.
    fn answer(&self, seat: &Seat) -> Result<Value, Miss>;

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
pub enum Miss {
    #[error("its reply is awaited")]
    Pending,
    /// A smaller prompt may do.
    #[error("{0}")]
    Overflow(String),
    #[error("{0}")]
    Failed(String),
}

/// The seat's reply, as its role's type.
pub fn ask<R: DeserializeOwned>(seating: &dyn Seating, seat: &Seat) -> Result<R, Miss> {
    typed(&seating.answer(seat)?)
}

pub fn typed<R: DeserializeOwned>(reply: &Value) -> Result<R, Miss> {
    R::deserialize(reply)
        .map_err(|error| Miss::Failed(format!("its reply is invalid ({error}); try `--no-cache`")))
}
