//! What each command does, apart from how it is asked and shown.
//!
//! The command line, the MCP server and the library each make a [`Session`], call a function here,
//! and present what it returns. None of them holds review logic.

mod apply;
mod backlog;
mod citations;
mod jobs;
mod plan;
mod session;
mod stored;
mod validate;

pub use self::apply::{AppliedFix, FixKind, ProbeFiles, apply_fixes};
pub use self::backlog::{add_to_backlog, close_in_backlog};
pub use self::jobs::{answer_seat, review, review_skills, run_loop};
pub use self::plan::write_plans;
pub use self::session::Session;
pub use self::stored::{
    StoredKind, dismiss, post, prepare_to_render, read_json, read_report, stored_review,
    undo_dismissal,
};
pub use self::validate::{CitationLookup, judge_report};
