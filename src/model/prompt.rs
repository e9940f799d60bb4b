//! A conversation for a program that takes one prompt and remembers nothing.

use super::{Conversation, ConversationTurn};

pub(super) fn as_one_text(conversation: &Conversation) -> String {
    let mut text = format!("{}\n\n{}", conversation.instructions, conversation.shared);
    for turn in &conversation.turns {
        match turn {
            ConversationTurn::User(said) => text += &format!("{said}\n\n"),
            ConversationTurn::Assistant(answer) => {
                text += &format!("You replied:\n\n{}\n\n", answer.text)
            }
            ConversationTurn::ToolResults(_) => {}
        }
    }
    text
}
