//! Everything that a model is told.

mod rules;

pub use self::rules::RulesBriefing;
