//! The back ends that answer seats. Wire formats stay inside this folder.

mod agent;
mod api;
mod available;
mod command;
mod error_patterns;
mod json;
mod meter;
mod prompt;
mod spec;
mod tokens;

pub use self::available::{AvailableModel, available_models};
pub use self::meter::{Caps, Meter};
pub use self::spec::ModelSpec;

use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use crate::process::Cancel;

/// Something that turns a conversation into its next message.
pub trait Model: Sync {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError>;

    /// The credentials in use, so that they can be masked wherever a reply echoes them.
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }
}

/// How a model can look at code beyond its prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CodeAccess {
    /// Through `Conversation::tools`, so every look-up is seen.
    Tools,
    /// By reading `Call::export`.
    Export,
    /// By its own means, if at all.
    Unknown,
}

/// All that a model is told. It is already masked.
#[derive(Debug, Clone)]
pub struct Conversation {
    pub role: &'static str,
    pub instructions: String,
    /// The start of the first user turn, which other seats send too: worth a provider's cache.
    pub shared: String,
    pub turns: Vec<ConversationTurn>,
    pub tools: Vec<Tool>,
}

#[derive(Debug, Clone)]
pub enum ConversationTurn {
    User(String),
    Assistant(ModelMessage),
    /// One for each call of the turn before.
    ToolResults(Vec<ToolResult>),
}

/// A model's message.
#[derive(Debug, Clone, Default)]
pub struct ModelMessage {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The turn in its wire form, to be replayed unchanged, since it may carry signed reasoning.
    pub verbatim: Option<Value>,
}

#[derive(Debug, Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema.
    pub parameters: Value,
}

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// Null if they were not JSON.
    pub arguments: Value,
}

#[derive(Debug, Clone)]
pub struct ToolResult {
    pub id: String,
    pub text: String,
}

/// The bounds of one seat's calls.
#[derive(Debug, Clone, Copy)]
pub struct CallLimits<'a> {
    pub deadline: Instant,
    pub reply_bytes: u64,
    /// A masked copy of the code, for a model whose access is [`CodeAccess::Export`].
    pub export: Option<&'a Path>,
    pub meter: &'a Meter,
    pub cancel: &'a Cancel,
}

/// Why there is no answer. Each message gives the cause and the next step.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("{0}")]
    Key(String),
    /// The back end is missing, or cannot be confined or pointed at the user's server.
    #[error("{0}")]
    Setup(String),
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
    #[error("the agent's usage limit is reached ({0}); wait until it resets")]
    UsageLimit(String),
    #[error("the review reached its cap of {0}; raise `{1}`")]
    Capped(String, &'static str),
    #[error("{0}")]
    Other(String),
}

impl ModelError {
    /// Whether every other seat of this model would fail in the same way.
    pub fn stops_the_model(&self) -> bool {
        matches!(
            self,
            Self::Key(_)
                | Self::Setup(_)
                | Self::Credit(_)
                | Self::UsageLimit(_)
                | Self::Capped(..)
        )
    }
}

/// What a program printed, as text. `program` names it in the failure.
fn reply_text(output: Vec<u8>, program: &str) -> Result<String, ModelError> {
    String::from_utf8(output).map_err(|error| {
        ModelError::Other(format!(
            "{program} printed bytes that are not UTF-8 ({error}); make it print UTF-8"
        ))
    })
}
