//! The input and output of a program that takes one prompt and remembers nothing.

use super::conversation::{Conversation, ConversationTurn};
use super::error::ModelError;
use super::prompt_text::EARLIER_REPLY;

/// A whole conversation as one prompt. Such a program is offered no tools, so there are no results.
pub(super) fn as_one_text(conversation: &Conversation) -> String {
    let mut text = format!("{}\n\n{}", conversation.instructions, conversation.shared);
    for turn in &conversation.turns {
        match turn {
            ConversationTurn::User(message) => text += &format!("{message}\n\n"),
            ConversationTurn::Assistant(answer) => {
                text += &format!("{EARLIER_REPLY}\n\n{}\n\n", answer.text);
            }
            ConversationTurn::ToolResults(_) => {}
        }
    }
    text
}

/// What a program printed, as text. `program` names it in the error.
pub(super) fn reply_text(output: Vec<u8>, program: &str) -> Result<String, ModelError> {
    String::from_utf8(output).map_err(|error| {
        ModelError::Other(format!(
            "{program} printed bytes that are not UTF-8 ({error}); make it print UTF-8"
        ))
    })
}
