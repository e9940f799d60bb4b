//! The interface of a back end: an API, a coding agent or a seat command.

use std::path::Path;
use std::time::Instant;

use super::conversation::{Conversation, ModelMessage};
use super::error::ModelError;
use super::meter::Meter;
use crate::process::Cancel;

/// Something that turns a conversation into its next message.
pub trait Model: Sync {
    /// Sends the whole conversation, and returns the next message.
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
    /// It calls `Conversation::tools`, so every look-up is seen.
    Tools,
    /// It reads the files in `CallLimits::export`.
    Export,
    /// It uses its own means, if it has any.
    Unknown,
}

/// The bounds of one seat's calls.
#[derive(Debug, Clone, Copy)]
pub struct CallLimits<'a> {
    pub deadline: Instant,
    /// The size of the largest reply that is accepted.
    pub reply_bytes: u64,
    /// A masked copy of the code, for a model whose access is [`CodeAccess::Export`].
    pub export: Option<&'a Path>,
    pub meter: &'a Meter,
    pub cancel: &'a Cancel,
}
