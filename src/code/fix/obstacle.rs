//! What can stand in the way of a fix.

/// Why a fix cannot be made. The message completes a sentence about the fix.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "the file is withheld, a link or edited since, or its head is not at hand, as with `--diff`"
    )]
    NoBytes,
    #[error("it names no lines of the file at the head")]
    NoLines,
    #[error("git cannot patch the lines of a file in UTF-16 or with CR line ends")]
    NotLines,
    #[error("it changes nothing")]
    NoChange,
    #[error("it overlaps that of {0}")]
    Overlap(String),
    #[error("the patch would show a secret")]
    Secret,
    #[error("it holds a mask in place of a secret")]
    Mask,
    #[error("it holds a control or invisible character")]
    Invisible,
    #[error("the file's encoding may lack one of its characters")]
    Encoding,
    #[error("the lines that it replaces hold bytes that would not be written back as they are")]
    Lossy,
    #[error("it is not a unified diff with `---`, `+++` and `@@` lines")]
    NotAPatch,
    #[error("the record quotes only the start of the lines that it replaces")]
    NotQuoted,
    #[error("it deletes or renames {0}")]
    Removes(String),
    #[error("{0} is not a file that it may edit")]
    NotEditable(String),
    #[error("it edits only tests, and those must stay as they are")]
    OnlyTests,
    #[error("this line of a hunk starts with none of ` `, `-` and `+`: {0}")]
    NoMargin(String),
    #[error("it adds {0}, which is there already")]
    Exists(String),
    #[error("{0} does not have the lines that it replaces")]
    NotFound(String),
    #[error("{0} has the lines that it replaces more than once")]
    Ambiguous(String),
    #[error("{0} has it already")]
    AlreadyMade(String),
}
