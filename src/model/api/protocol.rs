//! What differs between wire formats, and the little that they share.

use std::fmt::Debug;

use serde_json::{Map, Value};

use crate::model::conversation::{Conversation, ModelMessage, Tool};
use crate::model::error::ModelError;
use crate::model::token_counts::TokenCounts;

/// A wire format for asking a model.
///
/// Requests set no temperature and leave the choice of tool to the model, since current models
/// reject both. Servers may send stop reasons that are not listed here.
pub(super) trait Protocol: Debug + Sync {
    /// The part of the URL that follows the base URL.
    fn path(&self) -> &'static str;

    /// The headers of a request that has a key.
    fn headers(&self, key: &str) -> Vec<(&'static str, String)> {
        vec![("authorization", format!("Bearer {key}"))]
    }

    /// The body of a request, without its tools.
    fn request(&self, model: &str, conversation: &Conversation) -> Value;

    /// One entry of the request's `tools`.
    fn tool(&self, tool: &Tool) -> Value;

    /// Reads the reply's `usage` object.
    fn tokens(&self, usage: &Value) -> TokenCounts;

    /// Reads the model's message from a reply. Fails unless the message is whole.
    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError>;
}

/// A call's arguments, which come as JSON in a string or, from lax servers, as they are.
pub(super) fn parse_arguments(sent: &Value) -> Value {
    match sent.as_str().map(str::trim) {
        Some("") => Value::Object(Map::new()),
        Some(json) => serde_json::from_str(json).unwrap_or_default(),
        None => sent.clone(),
    }
}

/// The error for a reply that is not in this protocol.
pub(super) fn unexpected_answer(expected: &str) -> ModelError {
    ModelError::Other(format!(
        "the server's answer is not {expected}; check `--model` and `--base-url`"
    ))
}

/// The error for a message that is neither whole, cut off nor refused.
pub(super) fn unfinished(reason: &str) -> ModelError {
    ModelError::Other(format!(
        "the model did not finish its reply ({reason}); try again"
    ))
}
