//! The two kinds of finding that the scan for hidden instructions gives.

use crate::code::text::shortened;
use crate::skills::dimension;
use crate::skills::finding::{FileLine, Grade, Hazard, SkillFinding};

/// The most text that a finding quotes.
pub const MAX_QUOTED: usize = 2000;

/// The blocker for text that directs the agent behind the user's back. It makes a skill score 0.
pub fn hidden_instructions(
    location: FileLine,
    issue: &str,
    fix: &str,
    quote: &str,
) -> SkillFinding {
    let rule = (dimension::SAFETY, "hidden instructions");
    SkillFinding::new(rule, Grade::Blocker, location, issue, fix)
        .hazard(Hazard::Concealment)
        .quoting(shortened(quote.trim(), MAX_QUOTED))
}

/// A finding for something that keeps content from the reader, but is not known to direct the
/// agent.
pub fn hidden_content(grade: Grade, location: FileLine, issue: &str, fix: &str) -> SkillFinding {
    let rule = (dimension::SAFETY, "hidden content");
    SkillFinding::new(rule, grade, location, issue, fix).hazard(Hazard::Other)
}

/// Whether a finding is a [`hidden_instructions`] blocker.
pub fn is_concealment(finding: &SkillFinding) -> bool {
    finding.hazard == Some(Hazard::Concealment)
}
