//! The skill contract: a verdict from READY to BLOCKED, and a score out of 10, over ten dimensions.

mod render;
#[cfg(test)]
mod sample;
mod template;
#[cfg(test)]
mod tests;
mod validate;
pub mod wording;

pub use self::render::{fix_removes_text, render};
pub use self::validate::{RECORD, REPORT};
#[cfg(test)]
pub use crate::report::format::SkillFormat;
