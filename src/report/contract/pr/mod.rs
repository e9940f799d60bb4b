//! The `pr` contract: a verdict of ship it, needs fixes or blocked, and a score out of 100.
//!
//! Besides its report, it has a chat display, a JSON envelope, an archive and fix plans.

pub mod archive;
mod chat;
pub mod envelope;
mod lines;
mod names;
pub mod plan;
mod render;
mod template;
mod validate;
mod wording;

pub use self::validate::{ARCHIVE, BODY, CHAT, ENVELOPE, EVIDENCE, FINDINGS};
pub use self::wording::PrWording;
