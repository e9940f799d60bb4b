//! The review of a pull request: finding it, reading what surrounds it, and posting to it.

mod anchors;
mod attempt;
mod backlog;
mod comments;
mod context;
mod criteria;
mod criteria_list;
mod dismiss_command;
mod open;
mod posting;

pub use self::backlog::{
    PullName, batch_key, close_backlog_entry, defer, not_yet_waiting, split_scope,
};
pub use self::context::PullContext;
pub use self::criteria::{RequirementsDocument, criteria_in, judge_criteria};
pub use self::open::{PullLookup, PullRequest, open_scope, require_clone};
pub use self::posting::post_stored;
