//! Errors that are known only by their words.
//!
//! Servers and agents agree on no error codes, so a message is searched for these phrases, which
//! are in lower case. A message in new words is not recognised, and is shown as a general failure.

/// Phrases that say that the prompt does not fit in the model's window.
pub(super) const OVERFLOW: &[&str] = &[
    // OpenAI, vLLM and OpenRouter
    "maximum context length",
    "context_length_exceeded",
    "exceeds the context window",
    "string_above_max_length",
    "maximum model length",
    // More than a whole minute's allowance, so no wait would help.
    "request too large",
    // Anthropic
    "prompt is too long",
    "input is too long",
    "exceed context limit",
    // Gemini
    "exceeds the maximum number of tokens",
    // llama.cpp and Ollama
    "exceed_context_size",
    "exceeds the available context size",
    "context size has been exceeded",
    "exceeds the context length",
    // Codex and opencode
    "ran out of room",
    "contextoverflow",
];

/// Phrases that say that the account has no money left. "Quota" alone is not one: Gemini says it of
/// a limit that passes within the minute.
pub(super) const CREDIT: &[&str] = &[
    "insufficient_quota",
    "insufficient credits",
    "billing_error",
    "billing_hard_limit",
    "credit balance",
    "credits are depleted",
    "api usage limits",
    "spend limit",
    "spending cap",
];

/// Phrases that say that the key is wrong. The status does not always tell: Gemini sends a 400.
pub(super) const BAD_KEY: &[&str] = &[
    "api_key_invalid",
    "invalid_api_key",
    "api key not valid",
    "pass a valid api key",
    "api key expired",
    "authentication_error",
];

/// Phrases that say that the server or the model cannot call tools.
pub(super) const NO_TOOLS: &[&str] = &[
    // vLLM
    "enable-auto-tool-choice",
    "tool-call-parser",
    // llama.cpp
    "requires --jinja",
    "unsupported param: tools",
    // Ollama
    "does not support tools",
    // OpenRouter
    "support tool use",
    // OpenAI's reasoning models, on Chat Completions
    "function tools with reasoning",
    "tools is not supported",
    "tools are not supported",
    "tool calling is not supported",
    "function calling is not enabled",
];

/// Phrases that say that an agent's usage limit is reached. An agent retries what passes quickly,
/// so a limit that it reports is one that lasts.
pub(super) const USAGE_LIMIT: &[&str] = &[
    "usage limit",
    "usage_limit",
    "hit your",
    "limit reached",
    "rate limit",
    "rate_limit",
    "out of extra usage",
    "too many requests",
    "quota",
    "resource_exhausted",
    "exhausted your",
];

/// Phrases that say that an agent is not logged in.
pub(super) const NO_LOGIN: &[&str] = &[
    "login",
    "log in",
    "logged in",
    "phrase in",
    "unauthorized",
    "authenticat",
    "auth method",
    "autherror",
    "api key",
];

/// Whether the text contains one of the phrases, in any letter case.
pub(super) fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// The start of someone's message, on one line. It is cut between words, since half a secret could
/// not be recognised and masked.
pub(super) fn excerpt(message: &str) -> String {
    const MAX_BYTES: usize = 500;
    let mut kept = Vec::new();
    let mut length = 0;
    for word in message.split_whitespace() {
        length += word.len() + 1;
        if length > MAX_BYTES {
            kept.push("…");
            break;
        }
        kept.push(word);
    }
    if kept.is_empty() {
        "no message".into()
    } else {
        kept.join(" ")
    }
}
