//! What every job shares: getting seats answered, and carrying out what vetting asks for.
//!
//! The pipeline is a function of the change and the replies. Where a reply comes from, be it a
//! model, the store or an exchange folder, is behind [`ReplySource`].

mod backend;
mod dialogue;
mod exchange;
mod live;
mod source;

pub use self::backend::{ReplyBackend, SeatMode, SeatRun};
pub use self::exchange::{PublishedPrompt, answer_prompt};
pub use self::live::SeatContext;
pub use self::source::{ReplySource, SeatError, ask, typed};
