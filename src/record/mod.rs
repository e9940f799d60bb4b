//! The review record, and the verdict that is computed from it. Nothing here does I/O or renders a report.
mod assessment;
mod attachments;
mod coverage;
mod criterion;
mod editor_loop;
mod evaluation;
mod finding;
mod note;
mod pull;
mod review;
mod round;
mod rules;
mod skill;
mod suggestions;
mod tier;
mod usage;
mod verdict;
mod waiting;

pub use self::assessment::{Aspect, Assessment, Mark};
pub use self::attachments::{Attachments, CheckDocs};
pub use self::coverage::{Coverage, FileRecord};
pub use self::criterion::{Criterion, CriterionStatus};
pub use self::editor_loop::{
    Brief, Decision, Handoff, ItemKind, LoopTurn, OpenItem, Point, Speaker,
};
pub use self::evaluation::{
    CaseScore, Evaluation, Matching, Remark, Removed, Reviewer, Skipped, Stage, Totals,
};
pub use self::finding::{AcceptedFinding, Rejected};
pub use self::note::{Note, Unverified};
pub use self::pull::{Anchor, ForgeKind, Posting, PullRecord};
pub use self::review::{GateStatus, Review, SCHEMA, Status};
pub use self::round::{Dismissal, Disposition, Earlier, Memory, Round, Seen};
pub use self::rules::RulesRecord;
pub use self::skill::{
    Capabilities, Examined, NumberedFinding, SKILLS_SCHEMA, Since, SkillReview, SkillsReview,
    SupportFile, Tokens,
};
pub use self::suggestions::Suggestions;
pub use self::tier::Tier;
pub use self::usage::Usage;
pub use self::verdict::{
    Contract, FailOn, INCOMPLETE, MergeClass, Playbook, RecommendationFacts, RulesScore,
    SkillConclusion, SkillFailOn, SkillVerdict, Tally, TallyExtras, TallyResult, Verdict,
    blocking_gate, conclude, incomplete_line, verdict,
};
pub use self::waiting::{PendingSeat, SeatEstimate, Waiting};
