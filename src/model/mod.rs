//! The back ends that answer seats. Wire formats stay inside this folder.
//!
//! A [`ModelSpec`] is the user's choice, and opens as a [`Model`]: an HTTP API (`api`), a coding
//! agent's command line (`agent`), or any other program (`command`).

mod agent;
mod api;
mod available;
mod backend;
mod command;
mod conversation;
mod error;
mod error_patterns;
mod json;
mod meter;
mod program_io;
mod prompt_text;
mod spec;
mod token_counts;

pub use self::available::{AvailableModel, available_models};
pub use self::backend::{CallLimits, CodeAccess, Model};
pub use self::conversation::{
    Conversation, ConversationTurn, ModelMessage, Tool, ToolCall, ToolResult,
};
pub use self::error::ModelError;
pub use self::meter::{Caps, Meter};
pub use self::spec::ModelSpec;
