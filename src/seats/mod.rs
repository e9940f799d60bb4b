//! Seats: every use of a model.
//!
//! A seat is one read-only job for a model: a prompt goes in, and one JSON reply comes out.
//!
//! - `prompts` has every word that a model is told.
//! - `context` chooses and lays out the code that a seat is shown, and `tools` answers its look-ups.
//! - `replies` has the types that a reply is read into. Nothing outside this folder reads its JSON.
//! - `runner` gets the replies: from a model, from the store or from an exchange folder.

mod context;
pub mod prompts;
mod replies;
mod role;
mod runner;
mod seat;
mod task;
mod tools;

pub use self::context::{
    Background, Bundle, Callees, Callers, ContextSize, Excerpt, HandedOver, LinesToReread,
    Omission, ShownChange, excerpt_for_citation, excerpts_for_review, gather_guidance, is_guide,
    is_notebook, is_withheld, masked, pack, survey, withholds,
};
pub use self::replies::{
    BareReply, Claim, CollectReply, CollectorLead, CriterionAnswer, JudgeReply, LabelReply,
    ProposedProbe, ProveReply, RefuteReply, Remarks, ReviewComment, ReviewReply, Ruling,
    RulingKind, SeatReply, SkillReply, object_in,
};
pub use self::role::SeatRole;
pub use self::runner::{
    AnsweredTask, PublishedPrompt, ReplyBackend, ReplySource, SeatContext, SeatError, SeatMode,
    SeatRun, SeatRunner, Spent, answer_prompt, ask, ask_tasks, read_files,
};
pub use self::seat::Seat;
pub use self::task::SeatTask;
pub use self::tools::{Toolbox, tool_list};
