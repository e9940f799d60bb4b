//! The documents of the `pr` contract, and their validators.

pub mod archive;
mod chat;
pub mod envelope;
pub mod plan;
mod render;
mod template;
mod validate;

pub use self::render::render;
pub use self::validate::{ARCHIVE, BODY, CHAT, ENVELOPE, EVIDENCE, FINDINGS};
