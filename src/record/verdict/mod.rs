//! The verdict and the score, which are pure functions of the accepted findings.
//!
//! [`conclude`] is the entry point. It gathers the facts of a review, and `formula` picks the
//! contract's arithmetic: `tally` for `pr`, `rules_score` for `rules`, and `recommendation` for
//! `staff` and `security`. A skill has its own verdict, in `skill`. Whether a review fails the run
//! is a separate question, which the user settles with [`FailOn`].

mod conclude;
mod fail_on;
mod findings_list;
mod formula;
mod recommendation;
mod result;
mod rules_score;
mod skill;
mod tally;
mod vocabulary;

pub use self::conclude::{MAX_FILES, SplitReason, conclude};
pub use self::fail_on::{FailOn, SkillFailOn};
pub use self::findings_list::{TallyExtras, TallyResult};
pub use self::recommendation::{Playbook, RecommendationFacts, blocking_gate};
pub use self::result::ReviewResult;
pub use self::skill::{SkillConclusion, SkillVerdict};
pub use self::tally::{MergeClass, Tally};
pub use self::vocabulary::{INCOMPLETE, Verdict, incomplete_line};
