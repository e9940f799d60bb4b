//! What a model may answer, as types.
//!
//! A reply's required fields are read strictly, and an invalid one is sent back to the model once.
//! Optional fields are read leniently: one that is malformed counts as absent.
//!
//! `proofmark schema` prints the doc comments of the types that derive `JsonSchema`. So notes on
//! those that are only for a reader of the source are plain comments.

mod claim;
mod collect;
mod eval;
mod extract;
mod fields;
mod prove;
mod reasoning;
mod refute;
mod remarks;
mod review;
mod seat_reply;
mod skill;

pub use self::claim::Claim;
pub use self::collect::{CollectReply, CollectorLead};
pub use self::eval::{BareReply, JudgeReply, LabelReply, ReviewComment};
pub use self::extract::object_in;
pub use self::prove::{ProposedProbe, ProveReply};
pub use self::refute::{RefuteReply, Ruling, RulingKind};
pub use self::remarks::{CriterionAnswer, Remarks};
pub use self::review::{ListsFiles, ReviewReply, claims_a_blocker};
pub use self::seat_reply::SeatReply;
pub use self::skill::{SkillReply, grades_as_severities};
