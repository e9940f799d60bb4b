//! A conversation for a program that takes one prompt and remembers nothing.

use super::{Conversation, Turn};

pub(super) fn as_one_text(conversation: &Conversation) -> String {
    let mut text = format!("{}\n\n{}", conversation.instructions, conversation.shared);
    for turn in &conversation.turns {
        match turn {
            Turn::User(said) => text += &format!("{said}\n\n"),
            Turn::Assistant(answer) => text += &format!("You replied:\n\n{}\n\n", answer.text),
            Turn::ToolResults(_) => {}
        }
    }
    text
}
