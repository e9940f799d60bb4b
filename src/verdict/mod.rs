//! The verdict and the score: pure functions of the accepted findings.

mod contract;
mod fail_on;
mod recommendation;
mod skill;
mod tally;

pub use contract::Contract;
pub use fail_on::FailOn;
pub use recommendation::{Grounds, Playbook, blocking_gate};
pub use skill::{SkillFailOn, SkillStanding, SkillVerdict};
pub use tally::{INCOMPLETE, MergeClass, Tally, Verdict, incomplete_line};
