//! What a model is told after its prompt: during a conversation, or under an exchange file.

use std::path::Path;

use super::instructions::EDITOR;
use crate::seats::context::BASE_FOLDER;

/// The answer to a tool call once a seat has used up its look-ups.
pub const NO_MORE_LOOKUPS: &str = "No more look-ups can be made. Reply with the JSON object now.";

/// Tells an agent what it was started in.
pub const WORKING_FOLDER: &str = "\nYour working folder holds the code under review. ";

/// Parts an exchange file's prompt from the directions for whoever answers it.
pub const DIRECTIONS_START: &str = "\n---\n\nHow to answer: ";

/// Asks for an invalid reply again.
pub fn repair(problem: &str) -> String {
    format!(
        "That reply cannot be used: {problem}. Send the whole JSON object again, and nothing else."
    )
}

/// Tells whoever reads an export where the code from before the change is.
pub fn where_the_base_is() -> String {
    format!("The changed files as they were before the change are in `{BASE_FOLDER}/` there.\n")
}

/// The end of an exchange file: where the reply goes, and where the exported code is.
pub fn exchange_directions(reply: &Path, code: Option<&Path>) -> String {
    let mut text = format!(
        "{DIRECTIONS_START}write the JSON object, and nothing else, to {}\n",
        reply.display()
    );
    if let Some(code) = code {
        text += &format!(
            "The code under review, with its secrets masked, is in {}. Read there, and nowhere \
             else; run nothing.\n",
            code.display()
        );
        text += &where_the_base_is();
    }
    text + "If this file was moved, so were those: they lie beside it.\n"
}

/// The prompt of a loop's Editor in an exchange folder. `items` is their JSON.
pub fn editor_prompt(items: &str, reply: &str) -> String {
    format!("{EDITOR}\n{items}\nWrite the JSON object to {reply}\n")
}
