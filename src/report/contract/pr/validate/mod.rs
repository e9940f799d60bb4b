//! The validators of the `pr` contract's documents.
//!
//! There is one for each kind: the posted `body`, the `chat` display with its `output_shape`, the
//! `archive`, the `envelope` and a document of `findings`. Each reads what the document states and
//! what it lists, and `arithmetic` holds the one against the other.

mod archive;
mod arithmetic;
mod body;
mod chat;
mod envelope;
mod finding_block;
mod findings;
mod fix_plan;
mod output_shape;
#[cfg(test)]
mod tests;
mod text;
mod verdict_section;

pub use self::archive::{ARCHIVE, EVIDENCE};
pub use self::body::BODY;
pub use self::chat::CHAT;
pub use self::envelope::ENVELOPE;
pub use self::findings::FINDINGS;
