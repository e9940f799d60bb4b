//! Notices a server that dropped part of the prompt without a word, as Ollama does.

use crate::model::{Conversation, ConversationTurn, ModelError};

/// No server's window is smaller than this.
const SMALLEST_WINDOW: u64 = 2000;

/// `counted` is the server's own figure for the prompt, or zero if it gave none.
pub(super) fn check(conversation: &Conversation, counted: u64) -> Result<(), ModelError> {
    let turn = |turn: &ConversationTurn| match turn {
        ConversationTurn::User(text) => fewest_tokens(text),
        ConversationTurn::ToolResults(results) => {
            results.iter().map(|it| fewest_tokens(&it.text)).sum()
        }
        // A server may rightly drop the thinking in earlier answers.
        ConversationTurn::Assistant(_) => 0,
    };
    let sent = fewest_tokens(&conversation.instructions)
        + fewest_tokens(&conversation.shared)
        + conversation.turns.iter().map(turn).sum::<u64>();
    if sent > SMALLEST_WINDOW && (1..sent / 2).contains(&counted) {
        return Err(ModelError::Overflow(format!(
            "the server silently cut it: it read {counted} tokens of about {sent} or more"
        )));
    }
    Ok(())
}

/// A low estimate. White space is free and a run of letters or of punctuation costs one token at
/// most, since tokenisers pack indentation, rulers and long words tightly.
fn fewest_tokens(text: &str) -> u64 {
    let (mut runs, mut characters, mut before) = (0, 0, None);
    for character in text.chars() {
        let kind = (!character.is_whitespace()).then(|| character.is_alphanumeric());
        characters += u64::from(kind.is_some());
        runs += u64::from(kind.is_some() && kind != before);
        before = kind;
    }
    runs.min(characters / 3)
}
