//! The verdict and the score: pure functions of the accepted findings.

mod conclude;
mod contract;
mod fail_on;
mod findings_list;
mod recommendation;
mod rules_score;
mod skill;
mod tally;

pub use self::conclude::{conclude, verdict};
pub use self::contract::Contract;
pub use self::fail_on::FailOn;
pub use self::findings_list::{TallyExtras, TallyResult};
pub use self::recommendation::{Playbook, RecommendationFacts, blocking_gate};
pub use self::rules_score::RulesScore;
pub use self::skill::{SkillConclusion, SkillFailOn, SkillVerdict};
pub use self::tally::{INCOMPLETE, MergeClass, Tally, Verdict, incomplete_line};
