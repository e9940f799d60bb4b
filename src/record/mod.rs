//! The review record, and the verdict that is computed from it.
//!
//! [`Review`] is the record of a code review and [`SkillsReview`] that of a skill review. Start at
//! [`conclude`] for the verdict. Nothing here does I/O or renders a report.
//!
//! `proofmark schema` prints the name and the doc comments of each type that derives `JsonSchema`,
//! so they are part of the interface. A remark that is only for maintainers is a plain comment.

mod assessment;
mod attachments;
mod contract;
mod coverage;
mod criterion;
mod editor_loop;
mod estimate;
mod evaluation;
mod finding;
mod note;
mod pull;
mod review;
mod round;
mod rules;
mod skill;
mod tier;
mod usage;
mod verdict;
mod waiting;

pub use self::assessment::{Aspect, Assessment, Mark};
pub use self::attachments::{Attachments, CheckDocs, Suggestions};
pub use self::contract::Contract;
pub use self::coverage::{Coverage, CoverageKind, Extent, FileRecord};
pub use self::criterion::{Criterion, CriterionStatus};
pub use self::editor_loop::{
    Brief, Decision, Handoff, ItemKind, LoopTurn, OpenItem, Point, Speaker,
};
pub use self::estimate::{Mean, Share};
pub use self::evaluation::{
    CaseScore, EvalReviewer, Evaluation, Matching, Remark, Removed, Skipped, Stage,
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
pub use self::tier::Tier;
pub use self::usage::Usage;
pub use self::verdict::{
    FailOn, INCOMPLETE, MAX_FILES, MergeClass, Playbook, RecommendationFacts, ReviewResult,
    SkillConclusion, SkillFailOn, SkillVerdict, SplitReason, Tally, TallyExtras, TallyResult,
    Verdict, blocking_gate, conclude, incomplete_line,
};
pub use self::waiting::{PendingSeat, SeatEstimate, Waiting};
