//! The `staff` and `security` contracts, which end in a recommendation.
//!
//! They differ in their template, their checklist and their words for severities. A
//! [`Playbook`](crate::record::Playbook) says which of the two is meant.

mod checklist;
mod items;
mod next_steps;
mod phrases;
mod prose;
mod remarks;
mod render;
mod template;
#[cfg(test)]
mod tests;
mod validate;
mod vote;
mod wording;

pub use self::phrases::reword_banned_phrases;
pub use self::validate::{SECURITY, STAFF};
pub use self::vote::render as vote;
pub use self::wording::PlaybookWording;
