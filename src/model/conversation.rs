//! What a model is told and what it answers, in terms that are the same for every back end.

use serde_json::Value;

/// All that a model is told. It is already masked.
#[derive(Debug, Clone)]
pub struct Conversation {
    /// The seat's role, which a seat command gets in `PROOFMARK_SEAT_ROLE`.
    pub role: &'static str,
    /// The system prompt.
    pub instructions: String,
    /// The start of the first user turn. Other seats send it too, so it is worth a provider's
    /// cache.
    pub shared: String,
    pub turns: Vec<ConversationTurn>,
    /// The tools that the model may call.
    pub tools: Vec<Tool>,
}

/// One step of a conversation.
#[derive(Debug, Clone)]
pub enum ConversationTurn {
    User(String),
    Assistant(ModelMessage),
    /// One result for each call of the turn before.
    ToolResults(Vec<ToolResult>),
}

/// A model's message: some text, some tool calls, or both.
#[derive(Debug, Clone, Default)]
pub struct ModelMessage {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The turn in its wire form, to be replayed unchanged, since it may carry signed reasoning.
    pub verbatim: Option<Value>,
}

/// A function that a model may call.
#[derive(Debug, Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// A model's request to run a tool.
#[derive(Debug, Clone)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// The arguments, or null if they were not JSON.
    pub arguments: Value,
}

/// What a tool returned.
#[derive(Debug, Clone)]
pub struct ToolResult {
    /// The id of the call that it answers.
    pub id: String,
    pub text: String,
}
