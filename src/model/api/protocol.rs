//! What differs between wire formats, and the little that they share.

use std::fmt::Debug;

use serde_json::Value;

use crate::model::tokens::Tokens;
use crate::model::{Conversation, ModelError, ModelMessage, Tool};

/// Requests set no temperature and leave the choice of tool to the model: current models reject
/// both. Readers treat each list of stop reasons as open.
pub(super) trait Protocol: Debug + Sync {
    /// What follows the base URL.
    fn path(&self) -> &'static str;

    fn headers(&self, key: &str) -> Vec<(&'static str, String)> {
        vec![("authorization", format!("Bearer {key}"))]
    }

    /// The body, but for its tools.
    fn request(&self, model: &str, conversation: &Conversation) -> Value;

    fn tool(&self, tool: &Tool) -> Value;

    fn tokens(&self, usage: &Value) -> Tokens;

    fn answer(&self, body: &Value) -> Result<ModelMessage, ModelError>;
}

/// A call's arguments, which come as JSON in a string or, from lax servers, as they are.
pub(super) fn arguments(sent: &Value) -> Value {
    match sent.as_str().map(str::trim) {
        Some("") => Value::Object(Default::default()),
        Some(json) => serde_json::from_str(json).unwrap_or_default(),
        None => sent.clone(),
    }
}

pub(super) fn not_a(kind: &str) -> ModelError {
    ModelError::Other(format!(
        "the server's answer is not {kind}; check `--model` and `--base-url`"
    ))
}

/// For a message that is neither whole, cut off nor refused.
pub(super) fn unfinished(reason: &str) -> ModelError {
    ModelError::Other(format!(
        "the model did not finish its reply ({reason}); try again"
    ))
}
