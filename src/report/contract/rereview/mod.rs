//! The compact report of a later round: what became of the earlier findings, and what is new.

mod render;
mod validate;

pub use self::render::{compact_round, render};
pub use self::validate::VALIDATOR;
