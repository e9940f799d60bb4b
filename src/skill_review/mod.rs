//! The review of skills, plugins and marketplaces, from their folders to the record.
//!
//! [`run`] finds the packages on the disk, has `skills` check each, has seats judge what no check can,
//! and puts together one review for each skill.

mod ask;
mod assemble;
mod check;
mod disk;
mod model_files;
mod run;
mod seat_finding;
mod since;

pub use self::assemble::NO_MODEL;
pub use self::run::{SkillOutcome, SkillRequest, run};
#[cfg(test)]
pub use self::seat_finding::skill_finding;
