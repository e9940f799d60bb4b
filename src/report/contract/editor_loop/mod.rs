//! What the Editor–Reviewer loop says to the user, and the report that it leaves.

mod render;
mod validate;

pub use self::render::{LoopReport, ReportTopic};
pub use self::validate::VALIDATOR;

use crate::code::text::{printable, visible};
use crate::record::{Decision, Handoff};

impl Handoff {
    /// The handoff for a terminal: the result or the question, what to run next, and the report's path.
    pub fn text(&self) -> String {
        let word = self.decision.map_or("ACTIVE", Decision::word);
        let message = match (self.decision, &self.remaining) {
            (Some(Decision::NeedsUser | Decision::Blocked), Some(remaining)) => remaining,
            _ => &self.outcome,
        };
        let mut text = format!("{word}: {}\n", printable(message));
        if let Some(command) = &self.next {
            text += &format!("  next: {}\n", visible(command));
        }
        if let Some(path) = &self.report {
            text += &format!("report: {}\n", visible(path));
        }
        text
    }
}
