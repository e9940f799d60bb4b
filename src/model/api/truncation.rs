//! Notices a server that dropped part of the prompt without a word, as Ollama does.
//!
//! The server's own count of the prompt's tokens is compared with a low estimate of what was sent.
//! A cut goes unseen if the server gives no count, or if it kept over half of that estimate.

use crate::model::conversation::{Conversation, ConversationTurn};
use crate::model::error::ModelError;

/// No server's window is smaller than this many tokens.
const SMALLEST_WINDOW: u64 = 2000;
/// Even text that has a new run in each character is not counted more densely than this.
const MIN_CHARACTERS_PER_TOKEN: u64 = 3;

/// Fails if the server read far less than was sent. `counted` is the server's own figure for the
/// prompt, or zero if it gave none.
pub(super) fn check(conversation: &Conversation, counted: u64) -> Result<(), ModelError> {
    let sent = fewest_tokens(&conversation.instructions)
        + fewest_tokens(&conversation.shared)
        + conversation
            .turns
            .iter()
            .map(fewest_tokens_in_turn)
            .sum::<u64>();
    if sent > SMALLEST_WINDOW && counted > 0 && counted < sent / 2 {
        return Err(ModelError::Overflow(format!(
            "the server silently cut it: it read {counted} tokens of about {sent} or more"
        )));
    }
    Ok(())
}

fn fewest_tokens_in_turn(turn: &ConversationTurn) -> u64 {
    match turn {
        ConversationTurn::User(text) => fewest_tokens(text),
        ConversationTurn::ToolResults(results) => results
            .iter()
            .map(|result| fewest_tokens(&result.text))
            .sum(),
        // A server may rightly drop the thinking in earlier answers.
        ConversationTurn::Assistant(_) => 0,
    }
}

/// A low estimate of a text's tokens. White space is free and a run of letters or of punctuation
/// costs one token at most, since tokenisers pack indentation, rulers and long words tightly.
fn fewest_tokens(text: &str) -> u64 {
    let mut runs = 0;
    let mut characters = 0;
    for word in text.split_whitespace() {
        let mut was_alphanumeric = None;
        for character in word.chars() {
            let is_alphanumeric = Some(character.is_alphanumeric());
            if is_alphanumeric != was_alphanumeric {
                runs += 1;
            }
            was_alphanumeric = is_alphanumeric;
            characters += 1;
        }
    }
    runs.min(characters / MIN_CHARACTERS_PER_TOKEN)
}
