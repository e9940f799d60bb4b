//! The `rules` contract: a score out of 5 against the repository's rules, in a report of five parts.

mod render;
#[cfg(test)]
mod tests;
mod validate;
mod wording;

pub use self::validate::VALIDATOR;
pub use self::wording::RulesWording;
