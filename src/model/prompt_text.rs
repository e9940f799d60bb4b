//! Every sentence that a back end adds to a prompt. The rest of what a model is told is in
//! `seats/prompts`.

/// Stands before a model's own earlier reply, when a conversation is sent as one text.
pub(super) const EARLIER_REPLY: &str = "You replied:";

/// Opens an agent's input. Only the start of an input can be a `/command`, so the prompt cannot.
pub(super) const AGENT_OPENING: &str = "Your task follows.";

/// Tells Gemini CLI's model that `@` was escaped, so that no `@path` is read as a file to attach.
pub(super) const GEMINI_ESCAPE_NOTICE: &str =
    "A backslash was put before each at sign in it. That is no part of the code.";

/// The argument that makes Gemini CLI headless. It is put after the standard input.
pub(super) const GEMINI_CLOSING: &str = "Do the task above.";
