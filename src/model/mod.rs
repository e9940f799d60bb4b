//! The back ends that answer seats. Wire formats stay inside this folder.

mod api;
mod chat;
mod command;
mod http;
mod meter;
mod spec;
mod status;

use std::time::Instant;

pub use meter::Meter;
pub use spec::ModelSpec;

use crate::process::Cancel;

/// Something that turns a conversation into its next message.
pub trait Model: Sync {
    fn ask(&self, conversation: &Conversation, call: &Call) -> Result<String, Failure>;

    /// The key in use, so that it can be masked wherever a server echoes it.
    fn key(&self) -> Option<&str> {
        None
    }
}

/// All that a model is told. It is already masked.
#[derive(Debug, Clone)]
pub struct Conversation {
    pub role: &'static str,
    pub instructions: String,
    pub turns: Vec<Turn>,
}

#[derive(Debug, Clone)]
pub enum Turn {
    User(String),
    Assistant(String),
}

/// The bounds of one seat's calls.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub deadline: Instant,
    pub reply_bytes: u64,
    pub meter: &'a Meter,
    pub cancel: &'a Cancel,
}

/// Why there is no answer. Each message gives the cause and the next step.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Key(String),
    #[error("the account's quota or credit is used up ({0}); top it up, or name another model")]
    Credit(String),
    #[error(
        "the prompt is too long for the model ({0}); review fewer paths, or use a larger model"
    )]
    Overflow(String),
    #[error("the reply was cut off at the model's output limit; review fewer paths")]
    CutOff,
    #[error("the model refused to answer ({0}); try another model")]
    Refused(String),
    #[error("no reply came in time; raise `--seat-timeout`")]
    TimedOut,
    #[error("the reply is over {0}; check the model, or raise `limits.reply_bytes`")]
    TooLong(String),
    #[error("{0}")]
    Other(String),
}
