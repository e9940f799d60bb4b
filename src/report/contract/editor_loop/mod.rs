//! What the Editor–Reviewer loop says: to the Editor, to the user, and in its report.

mod render;
mod validate;

pub use self::render::{LoopReport, ReportTopic};
pub use self::validate::VALIDATOR;

use crate::code::text::{printable, visible};
use crate::record::{Decision, Handoff};

impl Handoff {
    /// The result or the question, and the report's path.
    pub fn text(&self) -> String {
        let word = self.decision.map_or("ACTIVE", Decision::word);
        let mut text = match (self.decision, &self.remaining) {
            (Some(Decision::NeedsUser | Decision::Blocked), Some(remaining)) => {
                format!("{word}: {}\n", printable(remaining))
            }
            _ => format!("{word}: {}\n", printable(&self.outcome)),
        };
        text.extend(
            self.next
                .iter()
                .map(|next| format!("  next: {}\n", visible(next))),
        );
        text.extend(
            self.report
                .iter()
                .map(|path| format!("report: {}\n", visible(path))),
        );
        text
    }
}
