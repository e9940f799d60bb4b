//! The `rules` contract: its part of the record, its score and its five-part report.

mod render;
#[cfg(test)]
mod tests;
mod validate;

pub use self::render::render;
pub use self::validate::VALIDATOR;
