//! Gets seats answered.
//!
//! A review is a function of the change and the replies. Where a reply comes from is behind
//! [`ReplySource`]: `live` asks a model unless the store has the reply, and `exchange` reads it from
//! a folder. [`SeatRunner`] holds the one that a run uses, and `tasks` asks many seats at once.

mod backend;
mod dialogue;
mod exchange;
mod live;
mod open_models;
mod published;
mod seat_runner;
mod source;
mod stored;
mod tasks;

pub use self::backend::{ReplyBackend, SeatMode};
pub use self::published::{PublishedPrompt, answer_prompt};
pub use self::seat_runner::{SeatRun, SeatRunner, Spent};
pub use self::source::{ReplySource, SeatContext, SeatError, ask};
pub use self::tasks::{AnsweredTask, ask_tasks, read_files};
